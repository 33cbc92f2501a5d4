package infer

import (
	"go/types"
	"regexp"
	"strconv"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	callbackRange   = &Rule{"callback-range", "a sentence gives the range of the integer that a function argument returns"}
	documentedLimit = &Rule{"documented-limit", "a sentence says that an input has at most so many digits, bytes or elements"}
	defaultedCount  = &Rule{"defaulted-count", "a count for which 0 selects a default, and whose sign is never tested, is not negative"}

	callbackResultPhrase = regexp.MustCompile(`(\w+)(?: function| callback)? (?:returns|(?:must|should) return) (?:an? \w+ )?((?:in|within|between|from) .*)`)
	// lastBelowPhrase matches the end of "from 0 to n-1".
	lastBelowPhrase = regexp.MustCompile(` ?- ?1\b\]?`)
	limitPhrase     = regexp.MustCompile(`^(?:The )?(\w+) (?:has|holds|contains|is) (?:at most|no more than|up to) (\d+) (digits|bytes|elements|items|entries)\b`)
	zeroDefault     = regexp.MustCompile(`(?i)\b(?:0|zero) (?:means|selects|uses|stands for)\b|\b(?:if|when) (?:\w+ is )?(?:0|zero)\b.*\b(?:default|used?|uses)\b`)
	negativeTopic   = newTopic(`negative|less|below|non-?positive|not positive`)
)

// A CallbackRange bounds the result of the function that is passed as an input.
type CallbackRange struct {
	Evidence
	Input int
	// Low and High are of type int, and inclusive.
	Low, High *b.Term
}

// FindCallbackRanges reads "selectBin returns an index in [0, BinCount)".
func FindCallbackRanges(c *Callable) []CallbackRange {
	var ranges []CallbackRange
	for i, t := range c.InputTypes {
		signature, ok := t.Underlying().(*types.Signature)
		if !ok || signature.Results().Len() != 1 || !gotype.IsInteger(signature.Results().At(0).Type()) || c.ReturnsError() {
			continue
		}
		for sentence, original := range listSentences(c.Func) {
			m := callbackResultPhrase.FindStringSubmatch(sentence)
			if m == nil || m[1] != c.Inputs[i].Name() {
				continue
			}
			parser := docParser{fn: c.Func, inputs: nameInputs(c.Func)}
			bounds, _, rest := parser.parsePredicate(b.Opaque(b.IntType), lastBelowPhrase.ReplaceAllString(m[2], " exclusive"))
			if len(bounds) == 2 && bounds[0].Y.Type == b.IntType && bounds[1].Y.Type == b.IntType && strings.Trim(rest, ". ") == "" {
				ranges = append(ranges, CallbackRange{callbackRange.Quote(c.Object.Pos(), original), i, bounds[0].findLastValue(), bounds[1].findLastValue()})
			}
		}
	}
	return ranges
}

// An InputLimit is the documented maximum size of an input, beyond which an index may be out of range.
type InputLimit struct {
	Evidence
	Input, Maximum int
	// CountsDigits is set if Maximum is for the digits of a text, and not for a length.
	CountsDigits bool
}

// FindInputLimits reads "The text has at most 9 digits". A function that can reject its input has none.
func FindInputLimits(c *Callable) []InputLimit {
	if c.canRejectInput() || !strings.ContainsAny(c.Doc, "0123456789") {
		return nil
	}
	var limits []InputLimit
	for sentence, original := range listSentences(c.Func) {
		m := limitPhrase.FindStringSubmatch(sentence)
		if m == nil {
			continue
		}
		input := c.findInput(m[1])
		maximum, err := strconv.Atoi(m[2])
		if input < 0 || err != nil {
			continue
		}
		countsDigits := m[3] == "digits" && b.IsText(c.InputTypes[input])
		if countsDigits || b.TypeOf(c.InputTypes[input]).Sequence() {
			limits = append(limits, InputLimit{documentedLimit.Quote(c.Object.Pos(), original), input, maximum, countsDigits})
		}
	}
	return limits
}

// constrainDefaultedCounts reads "parallelism is the number of goroutines; 0 means the default".
func (p *preconditionFinder) constrainDefaultedCounts() {
	c := p.callable
	if !strings.Contains(c.Doc, "0") && !strings.Contains(c.Doc, "ero") {
		return
	}
	for sentence, original := range listSentences(c.Func) {
		name, _, isCount := strings.Cut(sentence, " is the number of ")
		input := c.findInput(strings.TrimPrefix(name, "The "))
		if !isCount || input < 0 || !zeroDefault.MatchString(strings.Join(strings.Fields(c.Doc), " ")) || negativeTopic.matches(c.Doc) {
			continue
		}
		if x := c.InputTerms()[input]; x.Type.Kind == b.SignedKind && p.scope.CanSet(x) && !p.isSignTested(x) {
			p.addRange(defaultedCount.Quote(c.Object.Pos(), original), x, b.Int(0), nil)
		}
	}
}
