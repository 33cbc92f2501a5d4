package faults

import (
	"cmp"
	"go/token"
	"math"
	"strconv"
)

// A model gives values to variables.
type model map[*expr]int64

func (m model) holds(cond *expr) bool {
	bits, ok := m.eval(cond)
	return ok && bits != 0
}

// eval computes e as the machine would. It fails if a variable has no value,
// or if the result is a panic or depends on the platform.
func (m model) eval(e *expr) (bits int64, ok bool) {
	switch {
	case e.op == constant:
		return e.bits, true
	case e.op >= input:
		bits, ok = m[e]
		return bits, ok
	}
	from := e.args[0].kind
	x, ok := m.eval(e.args[0])
	if !ok {
		return 0, false
	}
	if e.op == conversion {
		if from.float || e.kind.float {
			return e.kind.fromFloat(from.toFloat(x))
		}
		return e.kind.wrap(x), true
	}
	y, ok := m.eval(e.args[1])
	switch {
	case !ok:
		return 0, false
	case e.op == comparison:
		if satisfies(e.tok, from.order(x, y)) {
			return 1, true
		}
		return 0, true
	case e.tok == token.LSS || e.tok == token.GTR:
		if satisfies(e.tok, from.order(x, y)) {
			return x, true
		}
		return y, true
	case from.float:
		return from.fromFloat(operate(e.tok, from.toFloat(x), from.toFloat(y)))
	case panics(e.tok, y):
		return 0, false
	case from.signed:
		return from.wrap(operateOnBits(e.tok, x, y)), true
	}
	return from.wrap(int64(operateOnBits(e.tok, uint64(x), uint64(y)))), true
}

// panics reports whether an operator on integers panics for the right operand y.
func panics(tok token.Token, y int64) bool {
	switch tok {
	case token.QUO, token.REM:
		return y == 0
	case token.SHL, token.SHR:
		return y < 0
	}
	return false
}

func satisfies(tok token.Token, order int) bool {
	switch {
	case order < 0:
		return tok == token.LSS || tok == token.LEQ || tok == token.NEQ
	case order > 0:
		return tok == token.GTR || tok == token.GEQ || tok == token.NEQ
	}
	return tok == token.LEQ || tok == token.GEQ || tok == token.EQL
}

func operate[N int64 | uint64 | float64](tok token.Token, x, y N) N {
	switch tok {
	case token.ADD:
		return x + y
	case token.SUB:
		return x - y
	case token.MUL:
		return x * y
	}
	return x / y
}

func operateOnBits[N int64 | uint64](tok token.Token, x, y N) N {
	switch tok {
	case token.REM:
		return x % y
	case token.AND:
		return x & y
	case token.OR:
		return x | y
	case token.XOR:
		return x ^ y
	case token.AND_NOT:
		return x &^ y
	case token.SHL:
		return x << y
	case token.SHR:
		return x >> y
	}
	return operate(tok, x, y)
}

func (k kind) wrap(bits int64) int64 {
	spare := 64 - k.width
	if k.signed {
		return bits << spare >> spare
	}
	return int64(uint64(bits) << spare >> spare)
}

func (k kind) order(x, y int64) int {
	switch {
	case k.float:
		return cmp.Compare(k.toFloat(x), k.toFloat(y))
	case k.signed:
		return cmp.Compare(x, y)
	}
	return cmp.Compare(uint64(x), uint64(y))
}

func (k kind) toFloat(bits int64) float64 {
	switch {
	case k.float:
		return math.Float64frombits(uint64(bits))
	case k.signed:
		return float64(bits)
	}
	return float64(uint64(bits))
}

func (k kind) fromFloat(f float64) (bits int64, ok bool) {
	if !k.float {
		return int64(f), math.Abs(f) < 1<<63 && k.wrap(int64(f)) == int64(f) && (k.signed || f > -1)
	}
	if k.width == 32 {
		f = float64(float32(f))
	}
	return int64(math.Float64bits(f)), !math.IsNaN(f)
}

// limits returns the range of an integer kind of less than 64 bits.
func (k kind) limits() (least, most int64) {
	if k.signed {
		return -1 << (k.width - 1), 1<<(k.width-1) - 1
	}
	return 0, 1<<k.width - 1
}

func (k kind) format(bits int64) string {
	switch {
	case k.float:
		return strconv.FormatFloat(k.toFloat(bits), 'g', -1, int(k.width))
	case k.signed:
		return strconv.FormatInt(bits, 10)
	}
	return strconv.FormatUint(uint64(bits), 10)
}
