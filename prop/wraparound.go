package prop

// Saved tests get a copy of this file's declarations, so it uses no other file but same.go.

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

const (
	maxProbedLength  = 200 // of a text
	maxProbedNumbers = 8   // in one text
	maxProbedDigits  = 9   // of a number, so that adding a modulus changes only the modulus's low part
	// confirmationCount is how many consecutive numbers must wrap around. It rules out a chance agreement of results with few values.
	confirmationCount = 16
	// shortPeriod divides every modulus. A result that repeats at it is periodic by design.
	shortPeriod = 64
	// minSignExponent spares a parser that reads up to 16 hexadecimal digits as two's complement.
	minSignExponent = 62
)

// A modulus is a power of two whose decimal digits are those of high followed by those of low.
type modulus struct {
	exponent int
	high     string
	low      uint64
}

// moduli are the limits of the integer types, and 2^62, which fits an int64 and vanishes in a product with a multiple of four.
var moduli = []modulus{{8, "", 1 << 8}, {16, "", 1 << 16}, {32, "", 1 << 32}, {62, "", 1 << 62}, {63, "", 1 << 63}, {64, "1844674407", 3709551616}}

// CheckNumbers passes the results of parse for text to [T.Feedback]. It then fails the case if [VerifyNumbers]
// returns an error. A panic is left to the crash test.
func (t *T) CheckNumbers[V Text](text V, parse func(V) (any, error)) {
	const workPerCall = 8
	t.s.MayPanic("")
	t.Feedback(parse(V(string(text))))
	err := VerifyNumbers(string(text), func(text string) (any, error) {
		t.s.spend(workPerCall)
		return parse(V(text))
	})
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// VerifyNumbers returns an error if parse accepts text, and a power of two that is added to a decimal number in it
// leaves the result the same, or makes a signed integer less than -1. A number that parse rejects, saturates at or ignores is no error.
func VerifyNumbers[V ~string | ~[]byte](text V, parse func(V) (any, error)) error {
	whole := string(text)
	if len(whole) > maxProbedLength {
		return nil
	}
	for end, count := 0, 0; count < maxProbedNumbers; count++ {
		offset := strings.IndexAny(whole[end:], "0123456789")
		if offset < 0 {
			break
		}
		start := end + offset
		end = len(whole) - len(strings.TrimLeft(whole[start:], "0123456789"))
		if end-start > maxProbedDigits {
			continue
		}
		field := numberField{whole[:start], whole[end:], end - start, func(text string) (any, error) { return parse(V(text)) }}
		n, _ := strconv.ParseUint(whole[start:end], 10, 64)
		if err := field.verifyNumber(n); err != nil {
			return err
		}
	}
	return nil
}

// A numberField is the position of a decimal number in the text of a parser.
type numberField struct {
	prefix, suffix string
	width          int
	parse          func(string) (any, error)
}

// formatText returns the text with n + m in the field.
func (f numberField) formatText(n uint64, m modulus) string {
	return fmt.Sprintf("%s%s%0*d%s", f.prefix, m.high, f.width, n+m.low, f.suffix)
}

func (f numberField) verifyNumber(n uint64) error {
	original := f.formatText(n, modulus{})
	expected, err := f.parse(original)
	if err != nil {
		return nil
	}
	larger, err := f.parse(f.formatText(n+shortPeriod, modulus{}))
	if err == nil && Same(larger, expected) {
		return nil
	}
	isIncreasing := err == nil && toSigned(expected) >= 0 && toSigned(larger) > toSigned(expected)
	for _, m := range moduli {
		text := f.formatText(n, m)
		switch got, err := f.parse(text); {
		case err != nil:
		case Same(got, expected) && f.wrapsAround(n, m):
			return fmt.Errorf("%q is accepted, with the same result as %q: the number wraps around by 2^%d", text, original, m.exponent)
		case isIncreasing && toSigned(got) < -1 && m.exponent >= minSignExponent: // -1 is a common sentinel
			return fmt.Errorf("%q is accepted, and overflows to %d, whereas %q gives %d", text, toSigned(got), original, toSigned(expected))
		}
	}
	return nil
}

// toSigned returns the value of a signed integer of any type, and otherwise 0.
func toSigned(result any) int64 {
	if v := reflect.ValueOf(result); v.CanInt() {
		return v.Int()
	}
	return 0
}

// wrapsAround reports whether adding m changes the outcome for none of the numbers from first on, though those differ from each other.
func (f numberField) wrapsAround(first uint64, m modulus) bool {
	firstResult, _ := f.parse(f.formatText(first, modulus{}))
	varies := false
	for n := first; n < first+confirmationCount; n++ {
		expected, expectedErr := f.parse(f.formatText(n, modulus{}))
		got, err := f.parse(f.formatText(n, m))
		if (err == nil) != (expectedErr == nil) || err == nil && !Same(got, expected) {
			return false
		}
		varies = varies || err == nil && !Same(got, firstResult)
	}
	return varies
}
