package summarise

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	b "github.com/randgen/randgen/boundaries"
)

// binary returns the term for an operator and notes the boundaries that it implies.
func (f *frame) binary(v *ssa.BinOp, kind b.Type) *b.Term {
	x, y := f.term(v.X), f.term(v.Y)
	t := b.Binary(v.Op, kind, x, y)
	switch {
	case kind.Kind == b.BoolKind:
		f.compare(v, t, x, y)
	case kind.Kind == b.StringKind && (x.Op == b.Loop || y.Op == b.Loop):
		f.again(nil) // each turn copies all the text so far
		f.use(b.Use{Kind: b.Iterates, Term: f.perTurn(b.Int(128))})
	case !kind.Integer():
	case v.Op == token.QUO || v.Op == token.REM:
		f.divide(x, y, kind)
	case v.Op == token.XOR && x.Has(b.HasInput) && y.Has(b.HasInput):
		f.boundary(b.Likeness, b.Equal(x, y))
	case (v.Op == token.SHL || v.Op == token.SHR) && y.Op != b.Const:
		f.traced(b.Overflow, b.Less(asInt(y), b.Int(int64(kind.Width))))
		f.use(b.Use{Kind: b.ShiftsBy, Term: y})
	case v.Op == token.SHL && f.shiftsAlong(x, y):
		// A word that is shifted along forgets after so many turns.
		f.boundary(b.Capacity, b.Less(b.Opaque(b.IntType), b.Int(int64(kind.Width)/int64(y.Bits)+1)))
	case kind.Width < 64 && (v.Op == token.ADD || v.Op == token.MUL || v.Op == token.SHL):
		// Bytes that are shifted into place are not meant to fit.
		if v.Op != token.SHL && t.Op != b.Convert && t.Op != b.Word {
			f.fits(b.Binary(v.Op, b.IntType, asInt(x), asInt(y)), kind)
		}
	case v.Op == token.SUB && kind.Kind == b.UnsignedKind:
		f.traced(b.Overflow, b.Less(x, y))
	}
	return t
}

// shiftsAlong reports whether x << by makes room in a word for the few bits of each turn of a loop.
func (f *frame) shiftsAlong(x, by *b.Term) bool {
	carried := x.Op == b.Loop || x.Op == b.Unknown
	return carried && f.inLoop() && by.Bits > 0 && by.Bits <= 8
}

// traced notes a boundary that the source only implies, unless it is in a
// value that was not traced to the inputs.
func (f *frame) traced(shape b.Shape, cond *b.Term) {
	if !cond.Has(b.HasInput) {
		return
	}
	cases, _ := b.Cases(cond, f.guards)
	for _, c := range cases {
		if !c.Value.Has(b.HasUnknown) {
			f.under(c.PathCondition, func() { f.boundary(shape, c.Value) })
		}
	}
}

func (f *frame) compare(v *ssa.BinOp, cond, x, y *b.Term) {
	if !v.Pos().IsValid() && x.Type.Kind != b.SignedKind && x.Type.Kind != b.UnsignedKind {
		return
	}
	l := f.loopTestedBy(f.block)
	if !v.Pos().IsValid() || l != nil && l.counted[f.block] {
		f.compared(b.Ranged, x, y)
		// A loop over a sequence ends where it should; only a written bound can be wrong.
		if subjects := cond.Subjects(); v.Pos().IsValid() && !slices.ContainsFunc(subjects, func(t *b.Term) bool { return t.Op == b.Len }) {
			f.boundary(b.Comparison, cond)
		}
		return
	}
	kind := b.Compared
	if givesUp(v) {
		kind = b.Checked
	}
	if x.Type.Kind == b.StringKind || y.Op == b.Zero && x.Type.Kind == b.SliceKind {
		f.compared(kind, b.Length(x), b.Length(y))
	}
	// That two indexes are equal says nothing of their range.
	equality := (v.Op == token.EQL || v.Op == token.NEQ) && x.Type.Integer()
	if !equality || isBound(x) || isBound(y) {
		f.compared(kind, x, y)
	}
	f.boundary(b.Comparison, cond)
}

func isBound(t *b.Term) bool {
	return t.Op == b.Const || slices.ContainsFunc(t.Subjects(), func(x *b.Term) bool { return x.Op == b.Len || x.Op == b.Field })
}

// givesUp reports whether one outcome of the comparison returns or panics at once.
func givesUp(v *ssa.BinOp) bool {
	return slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		_, branches := user.(*ssa.If)
		return branches && slices.ContainsFunc(user.Block().Succs, func(next *ssa.BasicBlock) bool {
			return len(next.Succs) == 0 && next.Comment == "if.then"
		})
	})
}

func (f *frame) divide(x, y *b.Term, kind b.Type) {
	if y.Op != b.Const {
		f.boundary(b.Divisor, b.Equal(y, b.ZeroOf(kind)))
		f.use(b.Use{Kind: b.Divides, Term: y})
	} else if y.Magnitude() > 4 {
		f.traced(b.Period, b.Equal(b.New(b.Rem, kind, x, y), b.ZeroOf(kind)))
	}
}

// fits notes where x stops being a value of the type to.
func (f *frame) fits(x *b.Term, to b.Type) {
	low, high := to.Limits(x.Type)
	record := f.traced
	if _, step := x.Offset(); to.Width <= 16 && (x.Has(b.HasLoop) && !x.Has(b.HasUnknown) || step == 1) {
		record = f.boundary // a narrow counter
	}
	record(b.Overflow, b.Less(high, x))
	if to.Kind == b.SignedKind && x.Type.Kind != b.UnsignedKind {
		record(b.Overflow, b.Less(x, low))
	}
}

func (f *frame) convert(x *b.Term, to b.Type) *b.Term {
	from := x.Type
	switch {
	case from.Textual() && to.Textual():
		if to.Kind == b.SliceKind && x.Has(b.HasInput) {
			return f.copyOf(x, to)
		}
		return f.resolve(x, 2, true)
	case !from.Number() || !to.Number():
		return b.Opaque(to, x)
	}
	narrows := to.Integer() && to.Width < 64 && (from.Kind == b.FloatKind || to.Width < from.Width)
	// Cutting a number into bytes narrows it on purpose.
	cut := x.Op == b.Shr || x.Op == b.And || x.Op == b.Or
	if narrows && !cut {
		f.fits(x, to)
	}
	return b.New(b.Convert, to, x)
}

// copyOf returns a new slice with the contents of x.
func (f *frame) copyOf(x *b.Term, kind b.Type) *b.Term {
	return b.New(b.Slice, kind, addressOf(f.allocate(x, true)), b.Int(0), b.Length(x))
}

// extreme returns the least of args, or the greatest.
func (f *frame) extreme(args []*b.Term, greatest bool) *b.Term {
	best := args[0]
	for _, next := range args[1:] {
		cond := b.Less(next, best)
		if greatest {
			cond = b.Less(best, next)
		}
		f.compared(b.Compared, best, next)
		f.boundary(b.Comparison, cond)
		best = b.Select(cond, next, best)
	}
	return best
}
