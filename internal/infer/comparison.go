package infer

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

// A Comparison is the condition X Op Y. X is an input, a field of one, or the length of either.
// Y is another such term or a constant; for nil it is a term with the operation Zero.
type Comparison struct {
	X  *b.Term
	Op token.Token
	Y  *b.Term
}

var negatedOperators = map[token.Token]token.Token{
	token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR, token.EQL: token.NEQ, token.NEQ: token.EQL,
}

// Negate returns the comparison that holds where c does not.
func (c Comparison) Negate() Comparison { return Comparison{c.X, negatedOperators[c.Op], c.Y} }

// Format returns c as Go source, with the given names for the inputs.
func (c Comparison) Format(inputs []string) string {
	if c.Y.Op == b.Zero {
		return fmt.Sprint(c.X.Format(inputs), " ", c.Op, " nil")
	}
	return fmt.Sprint(c.X.Format(inputs), " ", c.Op, " ", c.Y.Format(inputs))
}

func (c Comparison) isEqual(other Comparison) bool {
	return c.X.Is(other.X) && c.Op == other.Op && c.Y.Is(other.Y)
}

// IsOrder reports whether c is one of <, <=, > and >=.
func (c Comparison) IsOrder() bool { return c.Op != token.EQL && c.Op != token.NEQ }

// Step returns the step that makes the order comparison c hold. It is exact
// unless Y is no constant, or is an open bound on a float.
func (c Comparison) Step() (step b.Step, exact bool) {
	bound := c.findLastValue()
	exact = bound != nil && bound.Op == b.Const
	if bound == nil {
		bound = c.Y
	}
	step = b.Step{Verb: b.Within, Subject: c.X, Params: []*b.Term{nil, bound}}
	if c.Op == token.GTR || c.Op == token.GEQ {
		step.Params = []*b.Term{bound, nil}
	}
	return step, exact
}

// findLastValue returns the value of X that satisfies c and is closest to Y, or nil if there is none.
func (c Comparison) findLastValue() *b.Term {
	switch {
	case !c.X.Type.Number() || c.Op == token.NEQ:
		return nil
	case c.Op != token.LSS && c.Op != token.GTR:
		return c.Y
	case !c.X.Type.Integer():
		return nil
	case c.Op == token.GTR:
		return b.Plus(c.Y, b.Int(1))
	}
	return b.Plus(c.Y, b.Int(-1))
}

const operandPattern = `(len\(\w+\)|length of \w+|-?\d+(?:\.\d+)?\b|\w+)`

var (
	leadingOperand = regexp.MustCompile(`^(?:the \w+ \w+ of |the value of |that of |the |exactly )?` + operandPattern)
	// What follows an operand may make it another value: "2^n", "5 minutes", "x.Len()".
	operandContinuation = regexp.MustCompile(`^(?:\s*(?:[-+*/^%]|<<|,\d)|[\w('\[]|\.\w|\s+(?i:ms|\w*seconds?|minutes?|hours?|days?|[kmg]i?b|percent|times|bits)\b)`)
	lengthUnit          = regexp.MustCompile(`^ (?:bytes?|elements?|items?|values?|entry|entries|characters?)\b(?: long| in length)?`)
	predicateFiller     = regexp.MustCompile(`^(?:(?:an?|strictly|number|value|integer|also|either) )*`)
	rangePredicate      = regexp.MustCompile(`^(?:between|from|(?:with)?in(?: the)?(?: half-open| closed)?(?: range| interval)?(?: of| from)?) ([\[(]?)` +
		operandPattern + `(?: and | to | through |, ?| ?\.\.+ ?|-)` + operandPattern + `(\)|\]?,? \(?exclusive\)?)?\]?(?:,? \(?inclusive\)?)?`)
	outsidePredicate = regexp.MustCompile(`^(?:outside|out) (?:of )?`)
	unaryPredicate   = regexp.MustCompile(`^(non-?)?(empty|nil|zero)\b`)
	signWords        = strings.NewReplacer("non-negative", ">= 0", "nonnegative", ">= 0", "non-positive", "<= 0",
		"positive or zero", ">= 0", "zero or positive", ">= 0", "negative or zero", "<= 0", "zero or negative", "<= 0",
		"zero or less", "<= 0", "zero or more", ">= 0", "positive", "> 0", "negative", "< 0")
	numberWords = map[string]string{"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4", "eight": "8"}
)

// operatorPhrases are the ways to name a comparison, each before those that it starts with.
var operatorPhrases = []struct {
	phrase *regexp.Regexp
	op     token.Token
}{
	{regexp.MustCompile(`^(?:>=|≥|at least|no (?:less|smaller|fewer|shorter) than|(?:greater|larger)(?: than)? or equal to) ?`), token.GEQ},
	{regexp.MustCompile(`^(?:<=|≤|at most|no (?:more|greater|larger|longer) than|(?:less|smaller)(?: than)? or equal to) ?`), token.LEQ},
	{regexp.MustCompile(`^(?:>|(?:greater|larger|bigger|more|later|longer) than|above|after|exceeds?) ?`), token.GTR},
	{regexp.MustCompile(`^(?:<|(?:less|smaller|lower|earlier|fewer|shorter) than|below|before) ?`), token.LSS},
	{regexp.MustCompile(`^(?:!=|≠) ?`), token.NEQ},
	{regexp.MustCompile(`^(?:==? ?|equal to |equals? |)`), token.EQL},
}

// parsePredicate reads what x is from the start of text, as in "at least 2" or "not empty". It
// returns the comparisons that then all hold, or if negated, do not all hold. There are none if
// it understood nothing. Words for signs must have been replaced by signWords.
func (p *docParser) parsePredicate(x *b.Term, text string) (all []Comparison, negated bool, rest string) {
	text, negated = strings.CutPrefix(text, "not ")
	text = text[len(predicateFiller.FindString(text)):]
	if outside := outsidePredicate.FindString(text); outside != "" {
		text = "in " + text[len(outside):]
		negated = !negated
	}
	if m := rangePredicate.FindStringSubmatch(text); m != nil {
		low := Comparison{x, token.GEQ, p.resolveOperand(m[2], x.Type)}
		high := Comparison{x, token.LEQ, p.resolveOperand(m[3], x.Type)}
		if m[1] == "(" {
			low.Op = token.GTR
		}
		if m[4] != "" {
			high.Op = token.LSS
		}
		rest = text[len(m[0]):]
		if low.Y == nil || high.Y == nil || !x.Type.Number() || operandContinuation.MatchString(rest) {
			return nil, false, text
		}
		return []Comparison{low, high}, negated, rest
	}
	if m := unaryPredicate.FindStringSubmatch(text); m != nil {
		negated = negated != (m[1] != "")
		rest = text[len(m[0]):]
		switch hasLength := x.Type.Sequence() || x.Type.Kind == b.MapKind; {
		case m[2] == "empty" && hasLength:
			return []Comparison{{b.Length(x), token.LEQ, b.Int(0)}}, negated, rest
		case m[2] == "nil" && x.Type.Kind == b.SliceKind: // an empty slice fails as a nil one does
			return []Comparison{{b.Length(x), token.LEQ, b.Int(0)}}, negated, rest
		case m[2] == "nil" && !x.Type.Number():
			return []Comparison{{x, token.EQL, b.New(b.Zero, x.Type)}}, negated, rest
		case m[2] == "zero" && x.Type.Number():
			return []Comparison{{x, token.EQL, b.ZeroOf(x.Type)}}, negated, rest
		}
		return nil, false, text
	}
	c, rest := p.parseOperator(x, text)
	if c.Y == nil {
		return nil, false, text
	}
	return []Comparison{c}, negated, rest
}

// parseOperator reads an operator and its right operand. Y is nil in the result if that failed.
func (p *docParser) parseOperator(x *b.Term, text string) (c Comparison, rest string) {
	phrase := ""
	for _, operator := range operatorPhrases {
		if match := operator.phrase.FindStringIndex(text); match != nil {
			c.Op = operator.op
			phrase = text[:match[1]]
			break
		}
	}
	m := leadingOperand.FindStringSubmatch(text[len(phrase):])
	if m == nil {
		return c, text
	}
	rest = text[len(phrase)+len(m[0]):]
	unit := lengthUnit.FindString(rest)
	rest = rest[len(unit):]
	ofLength := x.Type.Sequence() && (unit != "" || strings.Contains(phrase, "shorter") || strings.Contains(phrase, "longer"))
	if ofLength {
		x = b.Length(x)
	}
	y := p.resolveOperand(m[1], x.Type)
	if y != nil && ofLength && y.Type.Sequence() {
		y = b.Length(y)
	}
	if y == nil || y.Is(x) || x.Type.Sequence() || x.Type.Number() != y.Type.Number() || operandContinuation.MatchString(rest) {
		return c, text
	}
	return Comparison{x, c.Op, y}, rest
}

var lengthWords = strings.NewReplacer("len(", "", "length of ", "", ")", "")

// resolveOperand returns the input, the length or the constant of type typ that name stands for, or nil.
func (p *docParser) resolveOperand(name string, typ b.Type) *b.Term {
	if x := p.inputs[name]; x != nil {
		return x
	}
	if x := p.inputs[lengthWords.Replace(name)]; x != nil && x.Type.Sequence() {
		return b.Length(x)
	}
	if name == "nil" && !typ.Number() {
		return b.New(b.Zero, typ)
	}
	if digits, ok := numberWords[name]; ok {
		name = digits
	}
	value := constant.MakeUnknown()
	if declared, ok := p.fn.Object.Pkg().Scope().Lookup(name).(*types.Const); ok && b.IsBasic(declared.Type(), types.IsInteger|types.IsFloat) {
		value = declared.Val()
	} else if !strings.HasPrefix(name, "0x") {
		value = constant.MakeFromLiteral(name, token.FLOAT, 0)
	}
	if value.Kind() == constant.Unknown || !typ.Fits(b.Constant(b.FloatType, value)) {
		return nil
	}
	if c := b.Constant(typ, value); c.Op == b.Const {
		return c
	}
	return nil
}
