package boundaries

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// hints returns the values at which cond changes, for whatever varies in it,
// and the text under whose guard it is tested.
func hints(cond *Term, shape Shape, guards PathCondition) []*Term {
	var values []*Term
	x := findVariable(cond)
	switch {
	case x == nil, shape == Index && x.Op == Loop && len(x.Args) > 1:
		return nil
	case shape == Overflow && cond.Op == Lss && cond.Args[0].Op == Const:
		values = []*Term{Plus(cond.Args[0], Int(1))} // the first count that does not fit
	case ComparesNumbers(cond) && x.Type.Number() && cycle(cond, x) == nil:
		values = edges(cond, x)
	}
	// After a conversion, the constant as written may be what an input must be.
	if len(values) == 0 || cond.Op == Eql && cond.Args[0].Op == Convert {
		for _, side := range cond.Args {
			if side = side.StripConversions(); shape != Index && (side.Op == Rem || side.Op == And) {
				side = side.Args[1]
			}
			if side.Op == Const && side.Type.Kind != BoolKind {
				values = AppendNew(values, side)
			}
		}
	}
	values = slices.DeleteFunc(values, func(v *Term) bool {
		size := math.Abs(v.Magnitude())
		return v.Type.Integer() && (size <= 2 || shape == Overflow && size > math.MaxUint32) || IsTrivial(v)
	})
	if len(values) == 0 || !HasCounter(cond) {
		return values
	}
	if term := findSummand(cond); term != nil {
		// So many elements of average size take a running total there.
		if n := 3 * int64(values[0].Magnitude()) >> term.Type.Width; n > 2 && n <= 2*maxCalls {
			values = append(values, Int(n))
		}
	}
	for _, g := range guards {
		if token := Token(g); token != "" && g.Op != Not {
			values = AppendNew(values, String(token))
		}
	}
	return values
}

// findVariable returns the first part of cond that varies, or nil.
func findVariable(cond *Term) *Term {
	return cond.Find(func(t *Term) bool { return t.HasOp(Unknown, NonNil, Loop) || t.Root() != nil })
}

// findSummand returns a narrow element that the counter in cond may add up, or nil.
func findSummand(cond *Term) *Term {
	return cond.Find(func(t *Term) bool { return t.Op == Elem && t.Type.Integer() && t.Type.Width <= 16 })
}

// DescribeHints says how the hints of bound follow from it: its condition
// with constants evaluated, and with x for what was not traced to an input.
//
//randgen:skip only the analyzer builds a boundary whose terms are complete
func DescribeHints(bound Boundary, inputNames []string) string {
	const maxLength = 40
	cond, _ := StripNegation(bound.Cond)
	switch {
	case HasCounter(cond) && findSummand(cond) != nil:
		return "the limit, and how many elements add up to it"
	case bound.Shape == Overflow:
		return "overflow"
	}
	names := append(slices.Clip(inputNames), "x")
	text := cond.Rewrite(func(t *Term) *Term {
		isInternal := t.Root() != nil && strings.Contains(t.String(), "·") // such as the position of a reader
		if isInternal || t.HasOp(Unknown, NonNil, Loop, Choice) || t.HasOp(Len, Elem, Field, Word) && t.Root() == nil && t.Args[0].Op != Table {
			return Numbered(Input, t.Type, uint64(len(inputNames)))
		}
		return nil
	}).Format(names)
	if len(text) > maxLength || !strconv.CanBackquote(text) {
		return "solved for an operand"
	}
	return "solves " + text
}

// Token returns the text that cond looks for, or "".
func Token(cond *Term) string {
	cond, _ = StripNegation(cond)
	if cond.Op < Eql || len(cond.Args) != 2 {
		return ""
	}
	x, c := cond.Args[0], cond.Args[1]
	if x.Op == Const {
		x, c = c, x
	}
	if x = x.StripConversions(); x.Op == And && cond.Op == Eql && c.Bits != 0 {
		x = x.Args[0] // the constant itself has the bits that are looked for
	}
	switch {
	case c.Op != Const, !x.HasOp(Unknown, Loop, Elem) && c.Type.Kind != StringKind:
		return ""
	case x.Type == ByteType && c.Bits < 256:
		return string([]byte{byte(c.Bits)})
	case x.Type == RuneType && c.Bits <= 0x10ffff:
		return string(rune(c.Bits))
	}
	return c.Text
}
