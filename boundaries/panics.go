package boundaries

import (
	"regexp"
	"strings"
)

// A PanicPattern matches panics by where they are raised and by their text.
type PanicPattern struct {
	// Func is the function that raises them, or "" for any.
	Func string
	// Message is a part of their text. If it is "", Func's explicit panics
	// are meant, or without a Func all panics.
	Message string
}

// Parts of the messages of run-time errors.
const (
	OutOfRange      = "out of range"
	ByZero          = "by zero" // math/big says "division", and the runtime "divide"
	NilPointer      = "nil pointer dereference"
	FailedAssertion = "interface conversion"
	// A failed assertion on a value of type any has one of these two.
	FailedAnyAssertion = "conversion: interface"
	MissingMethod      = "missing method"
)

// minMessageLength is the length from which a message tells a panic from others.
const minMessageLength = 4

// Pattern returns what tells p from other panics.
func (p Panic) Pattern() PanicPattern {
	text := Message(p.Value)
	if p.IsFormat {
		text = FindLongestLiteral(text)
	}
	if len(strings.TrimSpace(text)) >= minMessageLength {
		return PanicPattern{Message: text}
	}
	return PanicPattern{Func: p.Func}
}

// Message returns the longest text that the value t is sure to print.
func Message(t *Term) string {
	switch t.Op {
	case Const, NonNil:
		return t.Text
	case Boxed:
		return Message(t.Args[0])
	case Sum:
		x, y := Message(t.Args[0]), Message(t.Args[1])
		if len(y) > len(x) {
			return y
		}
		return x
	}
	return ""
}

var formatVerb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)

// FindLongestLiteral returns the longest text between the verbs of a format string of package fmt.
func FindLongestLiteral(format string) (longest string) {
	for _, literal := range formatVerb.Split(format, -1) {
		if len(literal) > len(longest) {
			longest = literal
		}
	}
	return longest
}
