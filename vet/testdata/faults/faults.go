// Package faults has faults that can be mended in more than one way.
package faults

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
)

var errShort = errors.New("too short")

func Version(header []byte) (byte, error) {
	if len(header) < 4 { // want `^len\(header\) < 4 lets len\(header\) == 4 through, and then header\[4\] is out of range$`
		return 0, errShort
	}
	return header[0] + header[4] + header[5], nil
}

func Stamp(b []byte) (uint64, error) {
	if len(b) < 8 { // want `lets len\(b\) == 8 through, and then binary.LittleEndian.Uint64\(b\[2:\]\) panics: it needs a length of 8`
		return 0, fmt.Errorf("%d bytes", len(b))
	}
	return binary.LittleEndian.Uint64(b[2:]), nil
}

func Tag(b []byte) []byte {
	if len(b) != 6 { // want `b\[4:8\] is out of range`
		return nil
	}
	return b[4:8]
}

func Unquote(s string) string {
	if s == "x" || len(s) < 1 { // want `lets len\(s\) == 1 through, and then s\[1:len\(s\) - 1\] is out of range`
		return s
	}
	return s[1 : len(s)-1]
}

func Typed(b []byte) byte {
	if len(b) < 2 { // want `b\[2\] is out of range`
		return 0
	}
	switch b[0] {
	case 1:
		return b[1]
	case 2:
		return b[2]
	}
	return 0
}

func Shell(line string) string {
	fields := strings.Split(line, ":")
	if len(fields) < 6 { // want `fields\[6\] is out of range`
		return ""
	}
	return fields[6]
}

func Previous(xs []int, i int) int {
	if i < 0 || i >= len(xs) { // want `i < 0 lets i == 0 through, and then xs\[i - 1\] is out of range`
		return 0
	}
	return xs[i-1]
}

func Sorted(xs []int) bool {
	for i := 0; i < len(xs); i++ { // want `lets i == len\(xs\)-1 through, and then xs\[i \+ 1\] is out of range`
		if xs[i] > xs[i+1] {
			return false
		}
	}
	return true
}

var months = [12]string{"January"}

func Month(m int) string {
	if m < 1 || m > 13 { // want `lets m == 13 through, and then months\[m - 1\] is out of range: the last index is 11`
		return ""
	}
	return months[m-1]
}

// Both needs i == len(xs) for one of its two uses.
func Both(xs []int, i int, tail bool) []int {
	if i < 0 || i > len(xs) { // want `xs\[i\] is out of range`
		return nil
	}
	if tail {
		return xs[i:]
	}
	return []int{xs[i]}
}

type Table struct {
	mu   sync.Mutex
	rows []string
}

func (t *Table) check(i int) error {
	if i < 0 || i > len(t.rows) { // want `lets i == len\(t.rows\) through, and then t.rows\[i\] in Row is out of range`
		return errShort
	}
	return nil
}

func (t *Table) Row(i int) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.check(i); err != nil {
		return "", err
	}
	return t.rows[i], nil
}

func word(b []byte) int { return int(b[0])<<8 | int(b[1]) }

func Count(b []byte) int {
	if len(b) < 3 { // want `lets len\(b\) == 3 through, and then b\[1\] in word is out of range`
		return 0
	}
	return word(b[2:])
}

type Reader struct {
	data []byte
	pos  int
}

func (r *Reader) Uint32() (uint32, error) {
	if r.pos+2 > len(r.data) { // want `lets r.pos \+ 2 == len\(r.data\) through`
		return 0, errShort
	}
	v := binary.BigEndian.Uint32(r.data[r.pos:])
	r.pos += 4
	return v, nil
}

func Port(s string) (uint16, error) {
	n, err := strconv.Atoi(s)
	if err != nil || n < 0 || n > 99999 { // want `lets n == 99999 through, and then uint16\(n\) is 34463`
		return 0, errShort
	}
	return uint16(n), nil
}

func Prefixed(s string) ([]byte, error) {
	if len(s) > math.MaxUint16 { // want `lets len\(s\) == 65535 through, and then byte\(len\(s\)\) is 255`
		return nil, errShort
	}
	return append([]byte{byte(len(s))}, s...), nil
}

func Scale(v, low, high int) int {
	if low > high { // want `lets low == high through, and then .* divides by zero`
		return 0
	}
	return 100 * (v - low) / (high - low)
}

func Gain(offset int) int {
	if offset < -50 || offset > 50 { // want `lets offset == -10 through`
		return 0
	}
	return 1000 / (offset + 10)
}

func Bin(bins *[10]int, share float64) {
	if share >= 0 && share <= 1 { // want `lets share == 1 through, and then bins\[int\(share \* 10\)\] is out of range`
		bins[int(share*10)]++
	}
}

func Address(b []byte) (a [16]byte) {
	if len(b) >= 4 { // want `lets len\(b\) == 4 through, and then \[16\]byte\(b\) panics: it needs a length of 16`
		a = [16]byte(b)
	}
	return a
}

var days = []string{"Mon", "Tue", "Wed"}

func Day(d int) string {
	if d < 0 || d > 6 { // want `lets d == 6 through, and then days\[d\] is out of range: the last index is 2`
		return ""
	}
	return days[d]
}

type Frames struct {
	saved      [8]int
	top, other int
}

func (f *Frames) Enter(v int) bool {
	if f.top >= len(f.saved) { // want `lets f.top == 7 through, and then f.saved\[f.top\] is out of range`
		return false
	}
	f.top++
	f.saved[f.top] = v
	return true
}

func (f *Frames) Mark(v int) {
	if f.other != len(f.saved) { // want `lets f.other == 7 through`
		f.other++
		f.saved[f.other] = v
	}
}

func Short(n uint64) []byte {
	switch {
	case n < 257: // want `lets n == 256 through, and then byte\(n\) is 0`
		return []byte{byte(n)}
	case n < 1<<16:
		return binary.BigEndian.AppendUint16(nil, uint16(n))
	}
	return nil
}
