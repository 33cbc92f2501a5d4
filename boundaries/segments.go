package boundaries

import (
	"cmp"
	"math"
	"slices"
)

// A segment is a stretch of values of one variable over which the two sides
// of a comparison keep their order.
type segment struct {
	low, high rank
	sign      int // of left minus right, or noSign where a side is undefined
}

const (
	noSign      = 2
	maxSegments = 40
	maxEdges    = 12
	// maxLength is the longest input that a generated test builds.
	maxLength = 1<<22 + 1
)

// segments divides the values of x by how cond compares its sides. It samples
// and bisects, so it needs to know nothing of the arithmetic in between.
func segments(cond, x *Term) []segment {
	left, right := cond.Args[0], cond.Args[1]
	signAt := func(r rank) int {
		v := x.Type.unrank(r)
		a, okA := left.evaluate(x, v)
		b, okB := right.evaluate(x, v)
		if !okA || !okB {
			return noSign
		}
		return cmp.Compare(left.Type.rank(a), left.Type.rank(b))
	}
	points := samples(cond, x)
	list := []segment{{points[0], points[0], signAt(points[0])}}
	var extend func(to rank, sign int)
	extend = func(to rank, sign int) {
		last := &list[len(list)-1]
		switch {
		case len(list) >= maxSegments:
		case sign == last.sign:
			last.high = to
		case to == last.high+1:
			list = append(list, segment{to, to, sign})
		default:
			middle := last.high + (to-last.high)/2
			extend(middle, signAt(middle))
			extend(to, sign)
		}
	}
	for _, p := range points[1:] {
		extend(p, signAt(p))
	}
	return list
}

// domain returns the range of the variable x.
func domain(x *Term) (low, high rank) {
	l, h := x.Type.limits()
	switch x.Op {
	case Len, Cap:
		l, h = 0, 1<<48
	case Rem, And:
		if bound := x.Args[1]; bound.Op == Const && bound.Magnitude() > 0 {
			if l, h = 0, bound.Bits; x.Op == Rem {
				h--
			}
		}
	}
	return x.Type.rank(l), x.Type.rank(h)
}

// samples returns the values of x at which to start looking, in order.
func samples(cond, x *Term) []rank {
	low, high := domain(x)
	points := []rank{low, high}
	add := func(r rank) {
		if low < r && r < high {
			points = append(points, r)
		}
	}
	// Algebra finds the lone solution of x^k == c, which no bisection would.
	if exact, _ := isolate(cond, x); exact != nil && exact.Op == Const {
		for _, near := range []rank{0, 1, math.MaxUint64} {
			add(x.Type.rank(exact.Bits) + near)
		}
	}
	zero := x.Type.rank(0)
	add(zero)
	if !straight(cond.Args[0], x) || !straight(cond.Args[1], x) {
		points = slices.Grow(points, 2*64+1)
		for k := range 64 {
			add(zero - x.Type.stride(63-k))
		}
		for k := range 64 {
			add(zero + x.Type.stride(k))
		}
		if x.Type.Width == 8 || cond.Find(func(t *Term) bool { return t.Op == Table }) != nil {
			for i := range rank(256) {
				add(zero + i)
			}
		}
	}
	slices.Sort(points)
	return slices.Compact(points)
}

// straight reports whether side is a constant, or the integer x with a constant added. Two such
// sides cross once at most, which bisection finds without more samples.
func straight(side, x *Term) bool {
	if rest, n := side.Offset(); rest != nil && side.Type == IntType && n == int64(int32(n)) {
		side = rest
	}
	if side.Op == Convert && widens(side.Args[0].Type, side.Type) {
		side = side.Args[0]
	}
	return side.Op == Const || side.Is(x) && x.Type.Integer()
}

// stride returns how far from zero the kth of 64 ever larger samples lies.
func (t Type) stride(k int) rank {
	if t.Kind == FloatKind {
		return t.rank(floatBits(t, math.Ldexp(1, 2*k-40))) - t.rank(0)
	}
	return 1 << k
}

// holds reports whether cond is true in s.
func (s segment) holds(cond *Term) bool {
	return cond.Op == Eql && s.sign == 0 || cond.Op == Lss && s.sign < 0
}

// edges returns the values of x at which cond changes, nearest to zero first.
func edges(cond, x *Term) []*Term {
	list := segments(cond, x)
	var found []*Term
	for i := 1; i < len(list); i++ {
		a, b := list[i-1], list[i]
		if a.sign == noSign || b.sign == noSign || a.holds(cond) == b.holds(cond) {
			continue
		}
		at := b.low
		if a.sign == 0 && a.low == a.high {
			at = a.low
		}
		if edge := Numbered(Const, x.Type, x.Type.unrank(at)); !slices.ContainsFunc(found, edge.Is) {
			found = append(found, edge)
		}
	}
	slices.SortStableFunc(found, func(a, b *Term) int {
		return cmp.Compare(math.Abs(a.Magnitude()), math.Abs(b.Magnitude()))
	})
	return found[:min(len(found), maxEdges)]
}

// A span is a set of values of one variable, as ranges in ascending order.
type span [][2]rank

// where returns the values of x for which cond is as wanted.
func where(cond, x *Term, want bool) span {
	var s span
	for _, seg := range segments(cond, x) {
		switch n := len(s); {
		case seg.sign == noSign || seg.holds(cond) != want:
		case n > 0 && s[n-1][1]+1 == seg.low:
			s[n-1][1] = seg.high
		default:
			s = append(s, [2]rank{seg.low, seg.high})
		}
	}
	return s
}

func (s span) intersect(t span) span {
	var both span
	for _, a := range s {
		for _, b := range t {
			if low, high := max(a[0], b[0]), min(a[1], b[1]); low <= high {
				both = append(both, [2]rank{low, high})
			}
		}
	}
	return both
}

// touches reports whether r or a neighbour of it is in s.
func (s span) touches(r rank) bool {
	return slices.ContainsFunc(s, func(a [2]rank) bool {
		return (a[0] <= r || a[0]-r == 1) && (r <= a[1] || r-a[1] == 1)
	})
}

// cover returns one range that a generator can draw from to land in s. Holes
// of a single value are bridged in a wide range, where a draw seldom hits them.
func (s span) cover(zero rank) (low, high rank) {
	joined := span{s[0]}
	for _, next := range s[1:] {
		if last := &joined[len(joined)-1]; next[0]-last[1] == 2 && next[1]-last[0] > 16 {
			last[1] = next[1]
		} else {
			joined = append(joined, next)
		}
	}
	i := slices.IndexFunc(joined, func(a [2]rank) bool { return a[1] >= zero })
	if i < 0 {
		i = len(joined) - 1
	}
	return joined[i][0], joined[i][1]
}
