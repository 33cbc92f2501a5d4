// Package lookalikes has correct code that resembles a fault.
package lookalikes

import (
	"encoding/binary"
	"errors"
	"log"
	"regexp"
	"strings"
)

var errRange = errors.New("out of range")

func SliceToLen(xs []int, i int) ([]int, []int) {
	if i < 0 || i > len(xs) {
		return nil, nil
	}
	return xs[:i], xs[i:]
}

func LaterCheck(xs []int, i int) int {
	if i < 0 || i > len(xs) {
		return -1
	}
	if i == len(xs) {
		return 0
	}
	return xs[i]
}

func EarlierCheck(xs []int, i int) int {
	if len(xs)-i == 0 {
		return 0
	}
	if i > len(xs) {
		return -1
	}
	return xs[i]
}

func CheckInFlag(xs []int, i int) int {
	atEnd := i == len(xs) || i < 0
	if i > len(xs) || atEnd {
		return 0
	}
	return xs[i]
}

func isEnd(xs []int, i int) bool { return i == len(xs) }

func CheckInHelper(xs []int, i int) int {
	if i > len(xs) || isEnd(xs, i) {
		return 0
	}
	return xs[i]
}

func CheckInCallback(xs []int, i int, valid func(int) bool) int {
	if i > len(xs) || !valid(i) {
		return 0
	}
	return xs[i]
}

func CheckThatExits(xs []int, i int) int {
	if i > len(xs) {
		return 0
	}
	if i == len(xs) {
		log.Fatal("at the end")
	}
	return xs[i]
}

func LengthCheckThatExits(b []byte) byte {
	if len(b) < 2 {
		return 0
	}
	if len(b) < 8 {
		log.Fatal("cut short")
	}
	return b[3]
}

func Clamped(xs []int, i int) int {
	if len(xs) == 0 || i < 0 || i > len(xs) {
		return 0
	}
	return xs[min(i, len(xs)-1)]
}

func Insert(xs []int, i, v int) []int {
	if i < 0 || i > len(xs) {
		return xs
	}
	xs = append(xs, 0)
	copy(xs[i+1:], xs[i:])
	xs[i] = v
	return xs
}

func OneBased(xs []int, n int) int {
	if n < 1 || n > len(xs) {
		return 0
	}
	return xs[n-1]
}

const most = 16

func SentinelArray(counts *[most + 1]int, n int) {
	if n >= 0 && n <= most {
		counts[n]++
	}
}

func SentinelSlice(s string) []int {
	row := make([]int, len(s)+1)
	for i := 0; i <= len(s); i++ {
		row[i] = i
	}
	return row
}

func Split(s string) (n int) {
	for i := 0; i <= len(s); i++ {
		if i == len(s) || s[i] == ',' {
			n++
		}
	}
	return n
}

func BreaksFirst(table *[most]int) {
	for i := 0; i <= most; i++ {
		table[i] = i
		if i == most-1 {
			break
		}
	}
}

func Pairs(list []string) (n int) {
	for i := 0; i < len(list); i += 2 {
		n += len(list[i+1])
	}
	return n
}

type Heap struct {
	slots []int
	n     int
}

func (h *Heap) Add(v int) { h.n++; h.slots = append(h.slots, v) }

func (h *Heap) At(i int) int {
	if i > h.n {
		return 0
	}
	return h.slots[i]
}

func (h *Heap) Grown(i int) int {
	if i > len(h.slots) {
		return 0
	}
	h.Add(0)
	return h.slots[i]
}

func (h *Heap) Limited(table *[most]int, i int) int {
	if i > most || i >= h.n {
		return 0
	}
	return table[i]
}

type Ring struct {
	items [most]int
	next  int
}

func (r *Ring) Put(v int) {
	if r.next > most {
		panic("corrupt")
	}
	r.items[r.next] = v
	if r.next++; r.next == most {
		r.next = 0
	}
}

func Extended(b []byte) byte {
	if len(b) < 2 || b[0] > 0 && len(b) < 4 {
		return 0
	}
	if b[0] == 2 {
		return b[3]
	}
	return b[1]
}

func Correlated(b []byte, long, extended func() bool) byte {
	if len(b) < 2 || long() && len(b) < 4 {
		return 0
	}
	if extended() {
		return b[3]
	}
	return b[1]
}

func Prefixed(s string) byte {
	if len(s) < 1 || !strings.HasPrefix(s, "abc") {
		return 0
	}
	return s[2]
}

func Counted(b []byte) uint32 {
	if len(b) < 1 || b[0] < 4 || len(b) < 1+int(b[0]) {
		return 0
	}
	return binary.BigEndian.Uint32(b[1:])
}

var date = regexp.MustCompile(`(\d+)-(\d+)`)

func Submatch(s string) string {
	if m := date.FindStringSubmatch(s); len(m) > 1 {
		return m[2]
	}
	return ""
}

func Matched(s string) byte {
	if len(s) < 1 || !date.MatchString(s) {
		return 0
	}
	return s[2]
}

func WithinCapacity(b []byte) []byte {
	if len(b) < 2 || cap(b) < 8 {
		return nil
	}
	return b[:8]
}

// Documented returns the fourth byte. Unless b is empty, it must have four.
func Documented(b []byte) byte {
	if len(b) == 0 {
		return 0
	}
	return b[3]
}

//randgen:require i != len(xs)
func Required(xs []int, i int) int {
	if i > len(xs) {
		return 0
	}
	return xs[i]
}

func Recovers(xs []int, i int) int {
	defer func() { _ = recover() }()
	if i > len(xs) {
		return 0
	}
	return xs[i]
}

func second(b []byte) byte {
	if len(b) == 0 {
		return 0
	}
	return b[1]
}

func OnlyCaller(a [4]byte) byte { return second(a[:]) }

func Offset(n int) (byte, error) {
	if n < 1 || n > 256 {
		return 0, errRange
	}
	return byte(n - 1), nil
}

func TwoBytes(n int) []byte {
	if n > 0xffff {
		return nil
	}
	return []byte{byte(n), byte(n >> 8)}
}

func Masked(n int) byte {
	if n > 256 {
		return 0
	}
	return byte(n & 0xff)
}

func Reinterpreted(n int) (int8, error) {
	if n < -128 || n > 255 {
		return 0, errRange
	}
	return int8(n), nil
}

func RoundTrip(n int) (uint16, bool) {
	if n > 1<<20 {
		return 0, false
	}
	return uint16(n), int(uint16(n)) == n
}

func PlusOne(total, n int) int {
	if n < 0 {
		return 0
	}
	return total / (n + 1)
}

func ZeroLater(total, n int) int {
	if n < 0 {
		return -1
	}
	if n == 0 {
		n = 1
	}
	return total / n
}

func BySign(a, b int) int {
	if b < 0 {
		return -(a / -b)
	}
	return a / b
}

func Ratio(a, b float64) float64 {
	if b < 0 {
		return 0
	}
	return a / b
}

var grown = []int{1, 2}

func init() { grown = append(grown, 3) }

func FromGrown(i int) int {
	if i < 0 || i > 2 {
		return 0
	}
	return grown[i]
}

type Log struct {
	lines [most]string
	n     int
}

func (l *Log) Add(line string) {
	if l.n >= most {
		return
	}
	l.n++
	l.lines[l.n-1] = line
}

func (l *Log) Last() string {
	if l.n < 1 || l.n > most {
		return ""
	}
	return l.lines[l.n-1]
}

// FirstZero is given a terminated list.
func FirstZero(xs []int) int {
	i := 0
	for ; i < len(xs); i++ {
		if xs[i] == 0 {
			break
		}
	}
	return xs[i]
}

// Load reads what this package saved, which is empty or whole.
func Load(saved []byte) byte {
	if len(saved) == 0 {
		return 0
	}
	return checksum(saved)
}

func checksum(b []byte) byte { return b[3] }

// Symbol takes one of two builtin versions, or a local one, which count from 10.
func Symbol(builtin *[2]string, local map[int]string, version int) string {
	if version < 0 || version >= 10 {
		return local[version]
	}
	return builtin[version]
}
