package analyzer

import (
	"go/types"
	"maps"
	"strings"
	"testing"
)

// The name of each function says whether it is total.
const totalitySource = `-- p.go --
package p

type T struct {
	n    int
	next *T
	err  error
}

var table [256]byte

const digits = "0123456789abcdef"

func (t *T) TotalGetter() error      { return t.err }
func (t *T) TotalSetter(n int)       { t.n = n }
func (t *T) TotalCaller() error      { return t.TotalGetter() }
func TotalConstructor(n int) *T      { return &T{n: n} }
func TotalTable(b byte) byte         { return table[b] }
func TotalDigit(b byte) byte         { return digits[b>>4] }
func TotalMask(n int) byte           { return digits[n&15] }
func TotalShift(x int, n uint) int   { return x << n }
func TotalHalf(n int) int            { return n / 2 }
func TotalRatio(x, y float64) float64 { return x / y }
func TotalAssert(v any) bool         { _, ok := v.(int); return ok }
func TotalHeader(b []byte) byte      { return b[0] ^ b[3] }

func (t *T) Indirect() int          { return t.next.n }
func (t *T) NilArgument() error     { return t.next.TotalGetter() }
func (t *T) Method() string         { return t.err.Error() }
func (t *T) ChecksNil() bool        { return t == nil }
func WideIndex(n uint16) byte       { return table[n] }
func ShortShift(b byte) byte        { return digits[b>>3] }
func SignedIndex(n int8) byte       { return table[n] }
func NarrowedIndex(b byte) byte     { return table[int8(b)] }
func SignedRemainder(n int) byte    { return digits[n%16] }
func SliceIndex(b []byte, i uint8) byte { return b[i] }
func ShortSlice(b []byte) byte      { return TotalHeader(b) }
func StringIndex(s string) byte     { return s[0] }
func SignedShift(x, n int) int      { return x << n }
func Quotient(x, y int) int         { return x / y }
func Assert(v any) int              { return v.(int) }
func Compare(x, y any) bool         { return x == y }
func ToArray(b []byte) [4]byte      { return [4]byte(b) }
func Store(m map[int]int)           { m[0] = 0 }
func Receive(c chan int) int        { return <-c }
func Callback(f func())             { f() }
func Allocate(n int) []int          { return make([]int, n) }
func Panic()                        { panic("always") }
func Loop(n int)                    { for n != 1 { n /= 2 } }
func Recursion(n int) int           { return Recursion(n) }
func Bodyless()
func CallsBodyless()                { Bodyless() }
`

func TestTotality(t *testing.T) {
	u := archiveUnit(t, totalitySource)
	u.Std = func(*types.Package) bool { return false }
	for _, fn := range Analyze(u).Describe().Funcs {
		if expected := strings.HasPrefix(fn.Object.Name(), "Total"); fn.IsTotal != expected {
			t.Errorf("%s: IsTotal = %t, expected %t", fn.Name(), fn.IsTotal, expected)
		}
		if expected := map[int]int64{0: 4}; fn.Name() == "TotalHeader" && !maps.Equal(fn.MinLengths, expected) {
			t.Errorf("%s: MinLengths = %v, expected %v", fn.Name(), fn.MinLengths, expected)
		}
	}
}
