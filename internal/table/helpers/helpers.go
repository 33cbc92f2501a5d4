// Package helpers holds what tables use to compare values. A package with tables gets a copy
// of the declarations that they need, with "table" before each name.
//
// A copy has every identifier renamed that is also the name of a declaration here or in the
// copied files of package prop, so a local variable must not have such a name.
package helpers

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Check fails the test unless got, or each of a list of results, matches the expected value.
func Check(t *testing.T, got any, want ...any) {
	t.Helper()
	results, ok := got.([1][]any)
	if !ok {
		results[0] = []any{got}
	}
	if len(results[0]) != len(want) {
		t.Fatalf("got %d results, want %d", len(results[0]), len(want))
	}
	for i, result := range results[0] {
		if _, isError := result.(error); !isError && result != nil {
			result = Show(result)
		}
		if !Match(result, want[i]) {
			t.Errorf("result %d = %v, want %v", i+1, result, want[i])
		}
	}
}

// Results gathers the results of a call, to be checked together.
func Results(results ...any) [1][]any { return [1][]any{results} }

// Match compares errors by errors.Is, by type or by text, and other values as they are shown.
func Match(got, want any) bool {
	gotErr, _ := got.(error)
	wantErr, _ := want.(error)
	if gotErr == nil || wantErr == nil {
		return gotErr == nil && wantErr == nil && Show(got) == Show(want)
	}
	if expected, ok := want.(interface{ isTypeOf(error) bool }); ok {
		return expected.isTypeOf(gotErr)
	}
	return errors.Is(gotErr, wantErr) || Show(gotErr.Error()) == Show(wantErr.Error())
}

// ErrorType is the expected error wherever any of type E will do.
type ErrorType[E error] struct{}

func (ErrorType[E]) Error() string { return "an error of type " + reflect.TypeFor[E]().String() }

func (ErrorType[E]) isTypeOf(err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// Show returns value as text. It drains a reader or an iterator, and ends a long text with its length and digest.
func Show(value any) string {
	const maxLength, shownLength, minPadding = 120, 24, 16
	text := Format(reflect.ValueOf(value), 0)
	if used := strings.TrimRight(text, "\x00"); len(text)-len(used) >= minPadding {
		text = fmt.Sprintf("%s (and %d zero bytes)", used, len(text)-len(used))
	}
	if len(text) > maxLength {
		return fmt.Sprintf("%s... (%d bytes, sha256 %.6x)", text[:shownLength], len(text), sha256.Sum256([]byte(text)))
	}
	return text
}

// Format prints what is the same in every run: no addresses or private fields, maps in order, and floats rounded.
func Format(v reflect.Value, depth int) string {
	const maxDepth, maxYields, maxBytes = 8, 1000, 1 << 20
	kind := v.Kind()
	var parts []string
	add := func(prefix string, part reflect.Value) { parts = append(parts, prefix+Format(part, depth+1)) }
	switch {
	case !v.IsValid() || (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Func) && v.IsNil():
		return "nil"
	case depth > maxDepth:
		return "..."
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		digits := map[reflect.Kind]int{reflect.Float32: 5, reflect.Float64: 10}[kind]
		return strconv.FormatFloat(v.Float()+0, 'g', digits, 64)
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex()+0, 'g', 5, 128)
	case kind == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case kind == reflect.String && depth == 0:
		return v.String()
	case kind == reflect.String:
		return strconv.Quote(v.String())
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return Format(reflect.ValueOf(string(v.Bytes())), depth)
	case kind == reflect.Interface:
		return Format(v.Elem(), depth)
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			add("", v.Index(i))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case kind == reflect.Map:
		for key, value := range v.Seq2() {
			add(Format(key, depth+1)+":", value)
		}
		slices.Sort(parts)
		return "map[" + strings.Join(parts, " ") + "]"
	case kind == reflect.Func && depth == 0 && v.Type().CanSeq():
		for value := range v.Seq() {
			if add("", value); len(parts) == maxYields {
				break
			}
		}
		return "[" + strings.Join(parts, " ") + "]"
	case kind == reflect.Func && depth == 0 && v.Type().CanSeq2():
		for key, value := range v.Seq2() {
			if add(Format(key, depth+1)+":", value); len(parts) == maxYields {
				break
			}
		}
		return "[" + strings.Join(parts, " ") + "]"
	case kind != reflect.Pointer && kind != reflect.Struct:
		return kind.String()
	}
	if err, ok := v.Interface().(error); ok {
		return Format(reflect.ValueOf(err.Error()), depth)
	}
	if reader, ok := v.Interface().(io.Reader); ok && depth == 0 {
		data, err := io.ReadAll(io.LimitReader(reader, maxBytes))
		if err != nil {
			return fmt.Sprintf("%s, then the error %q", data, err)
		}
		return string(data)
	}
	if kind == reflect.Pointer && v.Elem().Kind() != reflect.Struct {
		return Format(v.Elem(), depth+1)
	}
	if kind == reflect.Struct { // so that it has all its methods
		pointer := reflect.New(v.Type())
		pointer.Elem().Set(v)
		v = pointer
	}
	isOpaque := true
	for field, value := range v.Elem().Fields() {
		if isOpaque = isOpaque && !field.IsExported(); field.IsExported() && !value.IsZero() {
			add(field.Name+":", value)
		}
	}
	if stringer, ok := v.Interface().(fmt.Stringer); ok && isOpaque {
		return stringer.String()
	}
	return "{" + strings.Join(parts, " ") + "}"
}
