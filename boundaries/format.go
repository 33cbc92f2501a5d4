package boundaries

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Operator returns the Go operator for op, or "" if it has none.
func (op Op) Operator() string { return goOperators[op] }

var goOperators = map[Op]string{
	Sum: "+", Sub: "-", Mul: "*", Quo: "/", Rem: "%", And: "&", Or: "|", Xor: "^",
	Shl: "<<", Shr: ">>", Eql: "==", Lss: "<",
}

var opNames = map[Op]string{
	Unknown: "unknown", Zero: "nil", NonNil: "nonNil", Local: "local", Global: "global",
	Len: "len", Cap: "cap", Addr: "&", Slice: "slice", Struct: "struct", Member: "member",
	Table: "table", Boxed: "boxed", Closure: "closure", Choice: "choice", When: "when",
	Loop: "loop", Any: "i", BitLen: "bitLen", TrailingZeros: "trailingZeros",
	OnesCount: "onesCount", FloatBits: "floatBits", Not: "!", HasPrefix: "hasPrefix",
	HasSuffix: "hasSuffix", Contains: "contains", IsType: "is", IsSorted: "isSorted",
}

func (t *Term) String() string { return t.Format(nil) }

// Format writes t for people to read, with the given names for its inputs.
func (t *Term) Format(inputs []string) string {
	args := make([]string, len(t.Args))
	for i, arg := range t.Args {
		if args[i] = arg.Format(inputs); arg.Op.Operator() != "" && t.Op.Operator() != "" {
			args[i] = "(" + args[i] + ")"
		}
	}
	if _, n := t.Offset(); t.Op == Sum && n < 0 && t.Type.Kind == SignedKind {
		return args[0] + " - " + strings.TrimPrefix(args[1], "-")
	}
	switch t.Op {
	case Const:
		return t.Literal()
	case Input:
		if int(t.Bits) < len(inputs) {
			return inputs[t.Bits]
		}
		return fmt.Sprint("input", t.Bits)
	case Field:
		return args[0] + "." + t.Text
	case Elem:
		return args[0] + "[" + args[1] + "]"
	case Word:
		return fmt.Sprintf("uint%d(%s[%s:])", t.Type.Width, args[0], args[1])
	case Deref, Convert:
		return args[0]
	}
	if operator := t.Op.Operator(); operator != "" {
		return args[0] + " " + operator + " " + args[1]
	}
	if len(args) == 0 {
		return opNames[t.Op] + t.Text
	}
	return opNames[t.Op] + t.Text + "(" + strings.Join(args, ", ") + ")"
}

// Literal writes a constant as Go source.
func (t *Term) Literal() string {
	switch t.Type.Kind {
	case BoolKind:
		return strconv.FormatBool(t.Bits != 0)
	case StringKind:
		return strconv.Quote(t.Text)
	case FloatKind:
		f := math.Float64frombits(t.Bits)
		if f == math.Trunc(f) && math.Abs(f) < 1e15 {
			return strconv.FormatFloat(f+0, 'f', 1, 64) // no literal is a negative zero
		}
		return strconv.FormatFloat(f, 'g', -1, int(t.Type.Width))
	}
	sign, size := "", t.Bits
	if t.Magnitude() < 0 {
		sign, size = "-", -size
	}
	// Large numbers next to a power of two are known by their exponent.
	for exponent := 17; exponent <= 64; exponent++ {
		switch power := uint64(1) << exponent; {
		case size == power && exponent < 64:
			return fmt.Sprintf("%s1<<%d", sign, exponent)
		case size == power-1 && sign == "":
			return fmt.Sprintf("1<<%d - 1", exponent)
		}
	}
	return sign + strconv.FormatUint(size, 10)
}
