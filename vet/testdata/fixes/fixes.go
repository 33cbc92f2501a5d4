// Package fixes has the guards of which only the operator is wrong.
package fixes

import "errors"

var errRange = errors.New("out of range")

func At(names []string, i int) string {
	if i < 0 || i > len(names) { // want `^i > len\(names\) lets i == len\(names\) through, and then names\[i\] is out of range$`
		return ""
	}
	return names[i]
}

func Reversed(s string, i uint) byte {
	if uint(len(s)) >= i { // want `lets i == uint\(len\(s\)\) through`
		return s[i]
	}
	return 0
}

func Sum(xs []int) (sum int) {
	for i := 0; i <= len(xs); i++ { // want `lets i == len\(xs\) through`
		sum += xs[i]
	}
	return sum
}

func Clear(table *[16]int) {
	for i := 0; i <= 16; i++ { // want `lets i == 16 through, and then table\[i\] is out of range: the last index is 15`
		table[i] = 0
	}
}

type Stack struct {
	items [32]int
	n     int
}

func (s *Stack) Push(v int) error {
	if s.n > len(s.items) { // want `lets s.n == 32 through`
		return errRange
	}
	s.items[s.n] = v
	s.n++
	return nil
}

func Depth(text string) int {
	var open [8]int
	depth := 0
	for i, c := range text {
		if c == '(' {
			if depth > len(open) { // want `lets depth == 8 through`
				return -1
			}
			open[depth] = i
			depth++
		} else if c == ')' && depth > 0 {
			depth--
		}
	}
	return open[0]
}

type List[T any] struct{ items []T }

func (l *List[T]) Get(i int) (v T, ok bool) {
	if i > len(l.items) || i < 0 { // want `lets i == len\(l.items\) through`
		return v, false
	}
	return l.items[i], true
}

func Octet(n int) (byte, error) {
	if n < 0 || n > 256 { // want `^n > 256 lets n == 256 through, and then byte\(n\) is 0$`
		return 0, errRange
	}
	return byte(n), nil
}

func Signed(n int32) (int8, error) {
	if n >= -128 && n <= 128 { // want `lets n == 128 through, and then int8\(n\) is -128`
		return int8(n), nil
	}
	return 0, errRange
}

func Share(total, people int) (int, error) {
	if people < 0 { // want `^people < 0 lets people == 0 through, and then total / people divides by zero$`
		return 0, errRange
	}
	return total / people, nil
}

func Wrap(i, size int) int {
	if size >= 0 { // want `lets size == 0 through, and then i %= size divides by zero`
		i %= size
	}
	return i
}

// Runs blames only the nearer guard, since the loop is meant to go one further.
func Runs(xs []int, skip bool) (n int) {
	for i := 0; i <= len(xs); i++ {
		if skip {
			n++
		}
		if i <= len(xs) { // want `lets i == len\(xs\) through`
			n += xs[i]
		}
	}
	return n
}
