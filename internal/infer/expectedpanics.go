package infer

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

// An ExpectedPanic describes panics that are no failure, since the input broke a contract.
type ExpectedPanic struct {
	Evidence
	// When lists conditions on the inputs. If there are any, every panic
	// is expected where one of them holds, and none elsewhere.
	When []Comparison
	// Patterns describe the panics by message and function, for
	// where When is empty or a generator cannot evaluate it.
	Patterns []b.PanicPattern
}

// runtimeErrorWords maps the words of a condition to the run-time errors that it can cause.
var runtimeErrorWords = []struct {
	words   *regexp.Regexp
	message string
}{
	{regexp.MustCompile(`(?i)[<>]|\b(?:range|bounds|index|indices|empty|short|small|long|large|big|len|fit|enough|room|negative|positive|size|` +
		`at least|at most|(?:in)?valid|less|greater|fewer|more than|exceed|between \S+ and|full\b|capacity|dimension|square)`), b.OutOfRange},
	{regexp.MustCompile(`(?i)zero|(?:^|[^<=] |[^>]= )0\b|divi|positive|empty`), b.ByZero},
	{regexp.MustCompile(`(?i)\bnil\b|empty|initiali`), b.NilPointer},
}

var (
	// untestedCondition matches what no generated test does, and what depends on the host or the build and on no input.
	untestedCondition = regexp.MustCompile(`(?i)concurren|goroutine|\bpanic|\bdoes\W*$|out of (?:memory|disk)|\bentropy\b|` +
		`\b(?:operating system|platforms?|architectures?|race detector|build tags?|(?:debug|race) builds?)\b`)
	// unconstrainedPhrase matches words that allow every value, and so suggest no run-time error.
	unconstrainedPhrase = regexp.MustCompile(`(?i)\b(?:any|arbitrary|unknown) (?:size|length|capacity)\b`)
	outOfRangePhrase    = regexp.MustCompile(`(?i)out.of.(?:range|bounds)|\b(?:in|within) (?:range|bounds)\W*$|valid index`)
	emptyPhrase         = regexp.MustCompile(`(?i)^(?:(?:the )?(\w+) is )?(?:an? )?(not |non-?)?empty(?: (\w+))?$`)
	integerNoun         = regexp.MustCompile(`(?i)^(?:the |an )?(?:index|position|offset|out.of.\w+ index)\b`)
)

// ExpectPanics returns the panics that statement s allows the function f. A function
// that returns an error must say that it panics; for others a precondition will do.
func ExpectPanics(f *b.Func, s Statement) []ExpectedPanic {
	if !s.Panics && returnsError(f) {
		return nil
	}
	var explicit []b.PanicPattern
	for _, p := range f.Summary.Panics {
		if !isAssertion(p) {
			explicit = append(explicit, p.Pattern())
		}
	}
	exact := ExpectedPanic{Evidence: s.Evidence}
	vague := ExpectedPanic{Evidence: s.Evidence}
	for _, condition := range s.Violations {
		when := findComparisons(f, condition)
		if when == nil && untestedCondition.MatchString(condition.Text) {
			continue
		}
		expected := &vague
		if when != nil {
			expected = &exact
		}
		for _, c := range when {
			if !slices.ContainsFunc(expected.When, c.isEqual) {
				expected.When = append(expected.When, c)
			}
		}
		expected.Patterns = appendPatterns(expected.Patterns, describePanics(s, condition, explicit)...)
	}
	return slices.DeleteFunc([]ExpectedPanic{exact, vague}, func(e ExpectedPanic) bool { return e.When == nil && e.Patterns == nil })
}

func returnsError(f *b.Func) bool {
	results := f.Object.Signature().Results()
	return results.Len() > 0 && b.IsError(results.At(results.Len()-1).Type())
}

func appendPatterns(list []b.PanicPattern, more ...b.PanicPattern) []b.PanicPattern {
	for _, t := range more {
		if !slices.Contains(list, t) {
			list = append(list, t)
		}
	}
	return list
}

// describePanics returns the panics that a condition of s can cause, given the function's calls of panic.
func describePanics(s Statement, condition Condition, explicit []b.PanicPattern) []b.PanicPattern {
	if len(explicit) > 0 && !s.Panics {
		return nil // the function checks its preconditions
	}
	patterns := slices.Clone(explicit)
	if len(explicit) >= len(s.Violations) && !strings.Contains(strings.ToLower(s.Text), "divi") {
		return patterns // each condition has a call of panic
	}
	text := unconstrainedPhrase.ReplaceAllString(condition.Text, "")
	for _, kind := range runtimeErrorWords {
		if kind.words.MatchString(text) {
			patterns = append(patterns, b.PanicPattern{Message: kind.message})
		}
	}
	if s.Panics && len(patterns) == 0 {
		return []b.PanicPattern{{}} // nothing tells this panic from others
	}
	return patterns
}

// findComparisons returns comparisons of which one holds wherever condition does, or nil.
// The summary shows what "out of range" and "empty" mean.
func findComparisons(f *b.Func, condition Condition) []Comparison {
	if c := condition.Comparison; c != nil {
		// "Panics if i > len(s)" takes it for granted that an index is not negative.
		isUpperBound := (c.Op == token.GTR || c.Op == token.GEQ) && c.Y.Op == b.Len && c.X.Op == b.Input
		if isUpperBound && c.X.Type.Kind == b.SignedKind && f.Summary.HasUse(c.X, b.Indexes, b.Demanded) {
			return []Comparison{{c.X, token.LSS, b.Int(0)}, *c}
		}
		return []Comparison{*c}
	}
	if outOfRangePhrase.MatchString(condition.Text) {
		index := condition.Subject
		if index == nil && integerNoun.MatchString(cmp.Or(condition.Noun, condition.Text)) {
			index = findOnlyInput(f, func(x *b.Term) bool { return x.Type.Integer() })
		}
		return findIndexBounds(f.Summary, index)
	}
	m := emptyPhrase.FindStringSubmatch(condition.Text)
	if m == nil || condition.IsRequirement != (m[2] != "") {
		return nil
	}
	container := condition.Subject
	if noun := condition.Noun + m[1] + m[3]; container == nil && containerNoun.MatchString(noun) {
		isMethod := f.Object.Signature().Recv() != nil
		container = findOnlyInput(f, func(x *b.Term) bool { return x.Type.Sequence() || isMethod && x.Bits == 0 })
	}
	if container != nil && !container.Type.Sequence() {
		container = findElementSlice(f.Summary, container)
	}
	if container == nil {
		return nil
	}
	return []Comparison{{b.Length(container), token.LEQ, b.Int(0)}}
}

var containerNoun = regexp.MustCompile(`(?i)^(?:the )?(?:it|slice|list|input|string|stack|queue|heap|receiver)$`)

func findOnlyInput(f *b.Func, matches func(*b.Term) bool) *b.Term {
	inputs := slices.DeleteFunc(f.InputTerms(), func(x *b.Term) bool { return !matches(x) })
	if len(inputs) != 1 {
		return nil
	}
	return inputs[0]
}

// findIndexBounds returns the conditions under which index is out of range,
// provided that the function only uses it unchanged, and checks nothing itself.
func findIndexBounds(summary *b.Summary, index *b.Term) []Comparison {
	if index == nil || !index.Type.Integer() || len(summary.Panics) > 0 {
		return nil
	}
	var bounds []*b.Term
	for _, u := range summary.Uses {
		isIndex := u.Kind == b.Indexes || u.Kind == b.Demanded
		if !isIndex || !u.Term.Mentions(index) && !u.Bound.Mentions(index) {
			continue
		}
		if !u.Term.StripConversions().Is(index) || u.Bound.Mentions(index) {
			return nil
		}
		bounds = b.AppendNew(bounds, u.Bound)
	}
	if len(bounds) != 1 {
		return nil
	}
	return []Comparison{{index, token.LSS, b.Int(0)}, {index, token.GEQ, bounds[0]}}
}

// findElementSlice returns the field of container whose length is the number of its elements, or nil.
// That is so if it is the only field that is indexed, from its first or last element and by no other field.
func findElementSlice(summary *b.Summary, container *b.Term) *b.Term {
	var length *b.Term
	hasEnd := false
	for _, u := range summary.Uses {
		if u.Kind != b.Indexes && u.Kind != b.Demanded {
			continue
		}
		for _, x := range slices.Concat(u.Bound.Subjects(), u.Term.Subjects()) {
			if !x.Root().Is(container) {
				continue
			}
			if x.Op != b.Len || x.Args[0].Op != b.Field || length != nil && !x.Is(length) {
				return nil
			}
			length = x
		}
		if length == nil || !u.Bound.Is(length) {
			continue
		}
		if n, isConstant := u.Term.Int64(); isConstant && n > 0 {
			return nil // the first element may be a sentinel
		}
		hasEnd = hasEnd || u.Term.Is(b.Int(0)) || u.Term.Is(b.Plus(length, b.Int(-1)))
	}
	if !hasEnd || len(summary.Panics) > 0 {
		return nil
	}
	return length.Args[0]
}

// The rules that read an expected panic from the name of a function.
var (
	mustFunction     = &Rule{"must-function", "a function named MustX or XOrPanic panics where others return an error"}
	divisionFunction = &Rule{"division-function", "a function named Div, Mod or the like panics for a zero divisor, as Go's operators do"}

	mustName     = regexp.MustCompile(`^[Mm]ust([^a-z]|$)|OrPanic$`)
	divisionName = regexp.MustCompile(`^(Div|Divide|Quo|Mod|Rem|Inv|Inverse|Reciprocal)([^a-z]|$)`)
)

// IsMustFunction reports whether the name of f says that it panics on bad input.
func IsMustFunction(f *b.Func) bool { return mustName.MatchString(f.Object.Name()) }

// ExpectPanicsByName returns the panics that the name of f announces.
func ExpectPanicsByName(f *b.Func) []ExpectedPanic {
	name, pos := f.Object.Name(), f.Object.Pos()
	switch {
	case IsMustFunction(f):
		var patterns []b.PanicPattern
		for _, p := range f.Summary.Panics {
			patterns = appendPatterns(patterns, p.Pattern())
		}
		if patterns == nil {
			patterns = []b.PanicPattern{{}}
		}
		return []ExpectedPanic{{Evidence: mustFunction.Explainf(pos, "the function is named %s", name), Patterns: patterns}}
	case divisionName.MatchString(name) && !returnsError(f):
		return []ExpectedPanic{{Evidence: divisionFunction.Explainf(pos, "the function is named %s", name), Patterns: []b.PanicPattern{{Message: b.ByZero}}}}
	}
	return nil
}
