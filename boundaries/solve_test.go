package boundaries

import (
	"go/token"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var (
	anything = Scope{CanSet: func(*Term) bool { return true }, CanRead: func(*Term) bool { return true }}
	// readOnly keeps input 0 from being set, as a receiver with state is.
	readOnly = Scope{CanSet: func(t *Term) bool { return t.Root().Bits != 0 }, CanRead: anything.CanRead}

	int16Type  = Type{Kind: SignedKind, Width: 16}
	uint64Type = Type{Kind: UnsignedKind, Width: 64}
)

func input(i int, typ Type) *Term { return Numbered(Input, typ, uint64(i)) }

func number(typ Type, n int64) *Term { return Numbered(Const, typ, fit(typ, uint64(n))) }

// op applies an operator to x and to a term or a constant of x's type.
func op(x *Term, operator token.Token, y any) *Term {
	if n, ok := y.(int); ok {
		y = number(x.Type, int64(n))
	}
	return Binary(operator, x.Type, x, y.(*Term))
}

func describe(steps ...Step) string {
	names := []string{"a", "b", "c"}
	var parts []string
	for _, s := range steps {
		text := s.Describe(names)
		if s.Verb == Within || s.Verb == Cut || s.Verb >= Limited {
			for _, p := range s.Params {
				if text = append(text, "_"); p != nil {
					text[len(text)-1] = p.Format(names)
				}
			}
		}
		parts = append(parts, s.Subject.Format(names)+": "+strings.Join(text, ", "))
	}
	return strings.Join(parts, "; ")
}

func TestSolve(t *testing.T) {
	a, b, u, data := input(0, IntType), input(1, IntType), input(0, uint64Type), input(0, BytesType)
	at := func(i int64) *Term { return New(Elem, ByteType, data, Int(i)) }
	wide := func(x *Term) *Term { return New(Convert, IntType, x) }
	tests := []struct {
		name   string
		cond   *Term
		guards PathCondition
		want   string
	}{
		{"constant", op(a, token.GEQ, 1024), nil, "a: 1024"},
		{"linear", op(op(op(Length(data), token.MUL, 3), token.ADD, 7), token.GTR, 1024), nil, "len(a): 339"},
		{"quotient", op(op(a, token.QUO, 4096), token.LSS, 3), nil, "a: 12288"},
		{"square", op(op(a, token.MUL, a), token.GTR, 1_000_000), nil, "a: -1000, 1000"},
		{"remainder", op(op(op(a, token.ADD, 1), token.REM, 1000), token.EQL, 0), nil, "a: 999 + k*1000"},
		{"congruence", op(op(op(op(a, token.MUL, 7), token.ADD, 11), token.REM, 9973), token.EQL, 0), nil, "a: 7122 + k*9973"},
		{"bit field", op(op(op(u, token.SHR, 8), token.AND, 3), token.EQL, 2), nil,
			"a: 0x200 under the mask 0x300, 0x300 under the mask 0x300, 0x100 under the mask 0x300"},
		{"bit length", op(New(BitLen, IntType, u), token.GTR, 44), nil, "a: 1<<44"},
		{"exclusive or", op(op(u, token.XOR, 0x5555), token.EQL, 0x1234), nil, "a: 18273"},
		{"float", Less(Float(137.5), input(0, FloatType)), nil, "a: 137.5"},
		{"opposite", op(op(a, token.ADD, b), token.EQL, 0), nil, "b: 0 - a"},
		{"word", op(op(op(wide(at(2)), token.SHL, 8), token.OR, wide(at(3))), token.EQL, 0xbede), nil, "uint16(a[2:]): 48862"},
		{"guards", op(b, token.LSS, 1450), PathCondition{op(a, token.EQL, 17)}, "a: 17; b: 1450"},
		{"guarding bits", op(Length(data), token.LSS, 9), PathCondition{op(op(at(0), token.SHR, 6), token.EQL, 2), op(op(at(0), token.AND, 1), token.NEQ, 0)},
			"a[0]: 0x81 under the mask 0xc1; len(a): 9"},
		{"prefix", New(HasPrefix, BoolType, data, String("RIFF")), nil, `a: with "RIFF"; a: 4`},
		{"equal slices", Equal(data, input(1, BytesType)), nil, "b: like a"},
		{"settled by a guard", op(a, token.LSS, 100), PathCondition{op(a, token.LSS, 50)}, ""},
		{"settled by a relation", op(op(a, token.SUB, 1), token.LSS, b), PathCondition{op(a, token.LEQ, b)}, ""},
		{"routine", op(Length(data), token.EQL, 0), nil, ""},
	}
	for _, test := range tests {
		var got []string
		for _, aim := range Solve(Boundary{Cond: test.cond, PathCondition: test.guards}, anything).Aims {
			got = append(got, describe(slices.Concat(aim.Before, []Step{aim.Edge}, aim.After)...))
		}
		if got := strings.Join(got, " | "); got != test.want {
			t.Errorf("%s: %v gives %q, want %q", test.name, test.cond, got, test.want)
		}
	}
}

func TestStateGivesGauge(t *testing.T) {
	count := Labelled(Field, IntType, "n", New(Deref, Type{}, input(0, Type{})))
	s := Solve(Boundary{Cond: op(count, token.GEQ, 256)}, readOnly)
	if s.BranchDistance == nil || s.BranchDistance.Format([]string{"q"}) != "q.n - 256" || s.Aims != nil {
		t.Errorf("got %+v, want only the gauge q.n - 256", s)
	}
}

func TestUntracedGivesHintAndReason(t *testing.T) {
	s := Solve(Boundary{Cond: op(op(Opaque(IntType), token.ADD, 1), token.GTR, 100)}, anything)
	if len(s.Hints) != 1 || !s.Hints[0].Is(Int(99)) || s.Reason == "" {
		t.Errorf("got %+v, want the hint 99 and a reason", s)
	}
}

// An expression is a term with a plain Go function that computes the same.
type expression struct {
	term *Term
	eval func(x, y int16) int16
}

var operators = map[token.Token]func(x, y int16) int16{
	token.ADD: func(x, y int16) int16 { return x + y },
	token.SUB: func(x, y int16) int16 { return x - y },
	token.MUL: func(x, y int16) int16 { return x * y },
	token.AND: func(x, y int16) int16 { return x & y },
	token.XOR: func(x, y int16) int16 { return x ^ y },
}

func randomExpression(r *rand.Rand, depth int) expression {
	switch n := int16(r.IntN(7) - 3); {
	case depth > 0:
	case r.IntN(3) == 0:
		return expression{input(0, int16Type), func(x, _ int16) int16 { return x }}
	case r.IntN(2) == 0:
		return expression{input(1, int16Type), func(_, y int16) int16 { return y }}
	default:
		n <<= r.IntN(15)
		return expression{number(int16Type, int64(n)), func(_, _ int16) int16 { return n }}
	}
	operator := []token.Token{token.ADD, token.ADD, token.SUB, token.SUB, token.MUL, token.AND, token.XOR}[r.IntN(7)]
	left, right := randomExpression(r, r.IntN(depth)), randomExpression(r, r.IntN(depth))
	return expression{op(left.term, operator, right.term), func(x, y int16) int16 { return operators[operator](left.eval(x, y), right.eval(x, y)) }}
}

func TestANumberLessItselfIsZero(t *testing.T) {
	for _, typ := range []Type{IntType, ByteType} {
		if got := New(Sub, typ, input(0, typ), input(0, typ)); !got.Is(Numbered(Const, typ, 0)) {
			t.Errorf("got %v", got)
		}
	}
}

func TestSimplifyingKeepsTheValue(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		e, x, y := randomExpression(r, 4), int16(r.Int()), int16(r.Int())
		got := e.term.Bind([]*Term{number(int16Type, int64(x)), number(int16Type, int64(y))})
		if want := number(int16Type, int64(e.eval(x, y))); !got.Is(want) {
			t.Fatalf("%v at %d, %d is %v, want %v", e.term, x, y, got, want)
		}
	}
}

func TestEdgesAreWhereTheConditionChanges(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	x := input(0, int16Type)
	for range 100 {
		factor, offset, divisor, limit := r.IntN(41)-20, r.IntN(2001)-1000, 1+r.IntN(50), r.IntN(4001)-2000
		if factor == 0 {
			continue // the condition simplifies to a constant
		}
		cond := op(op(op(op(New(Convert, IntType, x), token.MUL, factor), token.ADD, offset), token.QUO, divisor), token.LSS, limit)
		holds := func(v int) bool { return (v*factor+offset)/divisor < limit }
		found := edges(cond, x)
		changes := 0
		for v := -1<<15 + 1; v < 1<<15; v++ {
			if holds(v) == holds(v-1) {
				continue
			}
			changes++
			if !slices.ContainsFunc(found, func(e *Term) bool { return int(e.Magnitude()) == v || int(e.Magnitude()) == v-1 }) {
				t.Fatalf("%v changes at %d, but its edges are %v", cond, v, found)
			}
		}
		if changes != len(found) {
			t.Fatalf("%v changes %d times, but its edges are %v", cond, changes, found)
		}
	}
}

// PathCondition may leave a condition undecided, but must never decide one wrongly.
func TestDecidesIsSound(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	comparison := func() *Term {
		side := func() *Term {
			return op(op(input(r.IntN(2), IntType), token.MUL, r.IntN(2)), token.ADD, r.IntN(5)-2)
		}
		return op(side(), []token.Token{token.LSS, token.GEQ, token.EQL, token.NEQ}[r.IntN(4)], side())
	}
	decided := 0
	for range 3000 {
		guards := PathCondition{comparison(), comparison()}
		cond, _ := StripNegation(comparison())
		if !guards.decides(cond) {
			continue
		}
		decided++
		values := map[bool]bool{}
		for point := range 19 * 19 {
			args := []*Term{Int(int64(point%19 - 9)), Int(int64(point/19 - 9))}
			if guards[0].Bind(args).Is(trueTerm) && guards[1].Bind(args).Is(trueTerm) {
				values[cond.Bind(args).Is(trueTerm)] = true
			}
		}
		if len(values) > 1 {
			t.Fatalf("%v is said to decide %v", guards, cond)
		}
	}
	if decided < 300 {
		t.Errorf("only %d conditions were decided", decided)
	}
}

func TestRankKeepsOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for _, typ := range []Type{IntType, int16Type, ByteType, FloatType, {Kind: FloatKind, Width: 32}} {
		for range 1000 {
			x, y := New(Convert, typ, Int(r.Int64()>>r.IntN(64)-50)), New(Convert, typ, Int(50-r.Int64()>>r.IntN(64)))
			if typ.unrank(typ.rank(x.Bits)) != x.Bits || x.Magnitude() < y.Magnitude() && typ.rank(x.Bits) >= typ.rank(y.Bits) {
				t.Fatalf("%v and %v of %+v have ranks %d and %d", x, y, typ, typ.rank(x.Bits), typ.rank(y.Bits))
			}
		}
	}
}

func TestSatisfySetsBoundsBeforeWhatTheyBound(t *testing.T) {
	data, low, high := input(0, BytesType), input(1, IntType), input(2, IntType)
	got := describe(Satisfy(PathCondition{op(low, token.GEQ, 0), op(low, token.LEQ, high), op(high, token.LEQ, Length(data))}, anything)...)
	if want := "b: 0, _; c: _, len(a); b: 0, c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
