package boundaries

import "strings"

func simplifyCondition(t *Term) *Term {
	x, y := t.Args[0], t.Args[len(t.Args)-1]
	if len(t.Args) == 2 && (x.Op == Table || y.Op == Table) {
		x, y = x.AsText(), y.AsText()
		t.Args = []*Term{x, y}
	}
	known := x.Op == Const && y.Op == Const
	switch t.Op {
	case Not:
		if known {
			return Bool(x.Bits == 0)
		} else if x.Op == Not {
			return x.Args[0]
		}
	case Eql:
		return simplifyEqual(t, x, y)
	case Lss:
		if known {
			return Bool(order(x, y) < 0)
		} else if x.Is(y) && x.exact() {
			return falseTerm
		}
	case HasPrefix:
		if known {
			return Bool(strings.HasPrefix(x.Text, y.Text))
		}
	case IsType:
		if x.Op == Boxed && x.Text == t.Text {
			return trueTerm
		}
	}
	return nil
}

// AsText returns a table of constant bytes as a string, and other terms as they are.
func (t *Term) AsText() *Term {
	if t.Op != Table || !t.Type.Textual() || t.Traits != 0 {
		return t
	}
	text := make([]byte, len(t.Args))
	for i, b := range t.Args {
		text[i] = byte(b.Bits)
	}
	return String(string(text))
}

func simplifyEqual(t, x, y *Term) *Term {
	switch {
	case x.Op == Const && y.Op == Const:
		return Bool(order(x, y) == 0)
	case x.Is(y) && x.exact() && x.Type.Kind != FloatKind && x.Op != NonNil:
		return trueTerm
	case x.HasOp(Const, Zero) && !y.HasOp(Const, Zero):
		return t.With(y, x)
	case y.Op == Zero && x.HasOp(NonNil, Boxed, Addr, Closure):
		return falseTerm
	case y.Op == Const && y.Type.Kind == BoolKind:
		if y.Bits == 0 {
			return Negate(x)
		}
		return x
	case y.Op == Const && y.Type.Kind == StringKind && y.Text == "":
		return t.With(Length(x), Int(0))
	case y.Op == Const && y.Bits == 0 && x.Op == Xor:
		return t.With(x.Args...)
	}
	return nil
}
