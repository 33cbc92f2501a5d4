package rows

import (
	"errors"
	"fmt"
	"go/token"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Hooks are what the driver needs of the package under test.
type Hooks struct {
	// Show and Match are the package's copies of the helpers, which the user may have edited.
	Show  func(any) string
	Match func(got, want any) bool
	// Package is its import path.
	Package   string
	Sentinels []Sentinel
	// ErrorTypes are the packages whose types a table can name, with their names, by import path.
	ErrorTypes map[string]string
}

// A Sentinel is an error variable, with its name as a table writes it.
type Sentinel struct {
	Name  string
	Error error
}

var helpers Hooks

func observe(o Observation) {
	if r := shared.current; r != nil {
		r.Observations = append(r.Observations, o)
	}
}

// CompareBasic stands for got != want in a table. It returns false, so that the row goes on.
func CompareBasic(slot string, got, want any) bool {
	literal, _ := formatBasic(reflect.ValueOf(got))
	observe(Observation{Slot: slot, Literal: literal, IsMismatch: got != want})
	return false
}

// Compare stands for a negated call of the helper Match in a table. It returns false too.
func Compare(slot string, got, want any) bool {
	literal, isMatch := describe(got, want)
	observe(Observation{Slot: slot, Literal: literal, IsMismatch: !isMatch})
	return false
}

// Check stands for the helper of that name. evaluate makes the call, and returns the results with the expected ones.
func Check(index int, evaluate func() (got, want []any)) {
	o := Observation{Slot: strconv.Itoa(index)}
	o.Panic = catchPanic(func() {
		got, want := evaluate()
		o.IsMismatch = len(got) != len(want)
		want = append(want, make([]any, len(got))...)
		var literals []string
		for i := range got {
			literal, isMatch := describe(got[i], want[i])
			literals, o.IsMismatch = append(literals, addType(literal, got[i])), o.IsMismatch || !isMatch
		}
		o.Literal = strings.Join(literals, ", ")
	})
	observe(o)
}

// addType converts an integer literal that an int of 32 bits cannot hold.
func addType(literal string, value any) string {
	switch v := reflect.ValueOf(value); {
	case v.CanInt() && strconv.FormatInt(v.Int(), 10) == literal && v.Int() != int64(int32(v.Int())):
		return "int64(" + literal + ")"
	case v.CanUint() && strconv.FormatUint(v.Uint(), 10) == literal && v.Uint() > math.MaxInt32:
		return "uint64(" + literal + ")"
	}
	return literal
}

// describe returns an expected value that matches got, as Go, and whether want matches it.
func describe(got, want any) (literal string, isMatch bool) {
	v := reflect.ValueOf(got)
	if err, isError := got.(error); isError {
		return formatError(err), helpers.Match(got, want)
	} else if got == nil {
		return "nil", helpers.Match(got, want)
	}
	text := helpers.Show(got) // only once, since it drains a reader
	isMatch = helpers.Match(text, want)
	if literal, isBasic := formatBasic(v); isBasic && v.Kind() != reflect.String {
		return literal, isMatch
	} else if v.CanFloat() {
		return formatFloat(text), isMatch
	}
	return quote(text), isMatch
}

func formatBasic(v reflect.Value) (literal string, isBasic bool) {
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), true
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), true
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool()), true
	case v.Kind() == reflect.String:
		return quote(v.String()), true
	}
	return "", false
}

// formatFloat returns a literal of type float64 for a float as the helper Show prints it.
func formatFloat(text string) string {
	switch text {
	case "NaN":
		return "math.NaN()"
	case "+Inf":
		return "math.Inf(1)"
	case "-Inf":
		return "math.Inf(-1)"
	}
	if _, err := strconv.ParseFloat(text, 64); err != nil { // it has been rounded beyond the largest
		return strings.TrimRight(text[:1], "0123456789") + "math.MaxFloat64"
	} else if !strings.ContainsAny(text, ".e") {
		return text + ".0"
	}
	return text
}

func quote(text string) string {
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) && !strings.Contains(text, "\t") && strconv.Quote(text) == strconv.QuoteToASCII(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// formatError returns the sentinel that err matches, or else its outermost exported type, or else its text.
func formatError(err error) string {
	for _, s := range helpers.Sentinels {
		if s.Error != nil && errors.Is(err, s.Error) {
			return s.Name
		}
	}
	const maxLinks = 16
	for link, left := err, maxLinks; link != nil && left > 0; link, left = errors.Unwrap(link), left-1 {
		v := reflect.ValueOf(link)
		if name := formatType(v.Type()); name != "" && (v.CanInt() || v.CanUint()) {
			number, _ := formatBasic(v)
			return name + "(" + number + ")"
		} else if name != "" {
			return "tableErrorType[" + name + "]{}"
		}
	}
	return fmt.Sprintf("errors.New(%s)", quote(helpers.Show(err.Error())))
}

// formatType returns the name of an exported type or of a pointer to one, or "" if a table cannot write it.
func formatType(t reflect.Type) string {
	prefix := ""
	if t.Kind() == reflect.Pointer {
		prefix, t = "*", t.Elem()
	}
	switch name := t.Name(); {
	case !token.IsIdentifier(name) || !token.IsExported(name):
	case t.PkgPath() == helpers.Package:
		return prefix + name
	case helpers.ErrorTypes[t.PkgPath()] != "":
		return prefix + helpers.ErrorTypes[t.PkgPath()] + "." + name
	}
	return ""
}
