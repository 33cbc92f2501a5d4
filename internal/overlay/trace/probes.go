package trace

import (
	"cmp"
	"math"
	"reflect"
	"strings"
	"unsafe"
)

// Instrumented code has Int(n, x, y) < 0 where the source has x < y, and so on.
// Probes are not inlined, because that would double the time to compile it.

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

type text interface{ ~string | ~[]byte }

// Int compares two integers.
//
//go:noinline
func Int[N integer](n int, x, y N) int {
	if fuel > 0 {
		numbers(n, uint64(x), uint64(y), x < y)
	}
	if isMutated(n) && !Active.IsTie && isShiftedOnto(x, y) {
		return 0
	}
	if x < y {
		return -1
	}
	if x > y {
		return 1
	}
	return breakTie(n, 0)
}

// Float compares two floats. The result is NaN if they have no order.
//
//go:noinline
func Float[F ~float32 | ~float64](n int, x, y F) float64 {
	if fuel > 0 {
		floats(n, float64(x), float64(y), 8*int(unsafe.Sizeof(x)))
	}
	if isMutated(n) && !Active.IsTie {
		x += F(Active.Shift)
	}
	return breakTie(n, order(x, y))
}

func floats(n int, x, y float64, width int) {
	if !math.IsNaN(x) && !math.IsNaN(y) {
		numbers(n, Rank(x, width), Rank(y, width), x < y)
	}
	if x < y && y-x <= 1 {
		Sites[n].CloseBelow++
	} else if x > y && x-y <= 1 {
		Sites[n].CloseAbove++
	}
}

func order[V cmp.Ordered](x, y V) float64 {
	switch {
	case x < y:
		return -1
	case x > y:
		return 1
	case x == y:
		return 0
	}
	return math.NaN()
}

// String compares two strings.
//
//go:noinline
func String[S ~string](n int, x, y S) int {
	if fuel > 0 {
		texts(n, string(x), string(y))
	}
	return breakTie(n, strings.Compare(string(x), string(y)))
}

// Ordered compares two values of a type parameter.
func Ordered[V cmp.Ordered](n int, x, y V) float64 {
	if fuel > 0 {
		switch a, b := reflect.ValueOf(x), reflect.ValueOf(y); {
		case a.CanInt():
			numbers(n, uint64(a.Int()), uint64(b.Int()), x < y)
		case a.CanUint():
			numbers(n, a.Uint(), b.Uint(), x < y)
		case a.CanFloat():
			floats(n, a.Float(), b.Float(), a.Type().Bits())
		default:
			texts(n, a.String(), b.String())
		}
	}
	return breakTie(n, order(x, y))
}

// Array compares two arrays of bytes.
func Array[A comparable](n int, x, y A) int {
	size := unsafe.Sizeof(x)
	return String(n, unsafe.String((*byte)(unsafe.Pointer(&x)), size), unsafe.String((*byte)(unsafe.Pointer(&y)), size))
}

// Against returns v, and records how it compares with a limit that the source leaves implicit.
//
//go:noinline
func Against[N integer](n int, v N, limit int) N {
	if fuel > 0 {
		numbers(n, uint64(v), uint64(limit), v < 0 || uint64(v) < uint64(limit))
	}
	return v
}

// view returns v without copying it. Both kinds of text start with a pointer.
func view[T text](v T) string { return unsafe.String(*(**byte)(unsafe.Pointer(&v)), len(v)) }

// Whole returns its texts, on their way to a function that compares them.
//
//go:noinline
func Whole[X, Y text](n int, x X, y Y) (X, Y) {
	if fuel > 0 {
		texts(n, view(x), view(y))
	}
	return x, y
}

// Prefix is Whole for a function that looks for y at the start of x.
//
//go:noinline
func Prefix[X, Y text](n int, x X, y Y) (X, Y) {
	Whole(n, x[:min(len(x), len(y))], y)
	return x, y
}

// Suffix is Whole for a function that looks for y at the end of x.
//
//go:noinline
func Suffix[X, Y text](n int, x X, y Y) (X, Y) {
	Whole(n, x[max(len(x)-len(y), 0):], y)
	return x, y
}

// Inside is Whole for a function that looks for y anywhere in x.
//
//go:noinline
func Inside[X, Y text](n int, x X, y Y) (X, Y) {
	if fuel > 0 {
		Prefix(n, x[max(strings.Index(view(x), view(y)), 0):], y)
	}
	return x, y
}

// Numeral returns x, on its way to a function that parses it as a number, and compares it with the nearest text of digits.
//
//go:noinline
func Numeral(n int, x string) string {
	const maxDigits = 18
	if fuel > 0 {
		digits := []byte(cmp.Or(x[:min(len(x), maxDigits)], "1"))
		for i, b := range digits {
			if b < '0' || b > '9' {
				digits[i] = '1'
			}
		}
		texts(n, x, string(digits))
	}
	return x
}

// TextGap is the gap of one byte of text that does not match. The smaller part
// of a gap is the difference of the first two such bytes.
const TextGap = 256

func texts(n int, x, y string) {
	var p Pair
	if x != y {
		same := 0
		for same < min(len(x), len(y)) && x[same] == y[same] {
			same++
		}
		p.Less, p.Gap = x[same:] < y[same:], uint64(max(len(x), len(y))-same)*TextGap
		if same < min(len(x), len(y)) {
			p.X, p.Y = uint64(x[same]), uint64(y[same])
			p.Gap += max(p.X, p.Y) - min(p.X, p.Y)
		}
	}
	if record(n, p) {
		keep(Entry{n, p, [2]string{excerpt(x), excerpt(y)}})
	}
}

func excerpt(text string) string { return strings.Clone(text[:min(len(text), maxLoggedText)]) }
