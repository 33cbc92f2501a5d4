package summarise

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
	b "github.com/randgen/randgen/boundaries"
)

// A loop is walked as if for any one turn: what it changes becomes a Loop term
// that remembers its first value. A first walk finds out what that is.
type loop struct {
	header *ssa.BasicBlock
	body   map[*ssa.BasicBlock]bool
	// tests are the blocks that evaluate the loop's own condition.
	tests []*ssa.BasicBlock

	entry   memory
	changes []*b.Term            // places
	last    map[*ssa.Phi]*b.Term // of the variables that count towards a bound
	counted map[*ssa.BasicBlock]bool
	trips   *b.Term // or nil
	// extent is what the distance covered depends on, even if that gives no number of trips.
	extent *b.Term
}

// A nest says what part a block has in loops.
type nest struct {
	around []*loop // outermost first
	heads  *loop
	tests  *loop
}

func (f *frame) findLoops() {
	f.nests = make([]nest, len(f.fn.Blocks))
	for _, header := range f.order {
		l := f.loopFrom(header)
		if l == nil {
			continue
		}
		f.loops, f.nests[header.Index].heads = append(f.loops, l), l
		for block := range l.body {
			f.nests[block.Index].around = append(f.nests[block.Index].around, l)
		}
		for _, block := range l.tests {
			f.nests[block.Index].tests = cmp.Or(f.nests[block.Index].tests, l)
		}
	}
}

// loopFrom returns the loop that begins at header, or nil if nothing jumps back there.
func (f *frame) loopFrom(header *ssa.BasicBlock) *loop {
	var latches []*ssa.BasicBlock
	for _, pred := range header.Preds {
		if f.place[pred.Index] >= f.place[header.Index] {
			latches = append(latches, pred)
		}
	}
	if latches == nil {
		return nil
	}
	later := func(block *ssa.BasicBlock) bool { return f.place[block.Index] > f.place[header.Index] }
	l := &loop{header: header, body: ssaquery.LoopBody(header, latches, later)}
	if strings.HasPrefix(header.Comment, "rangeint") {
		l.tests = append(l.tests, latches[len(latches)-1])
	}
	for block := header; l.isTest(block) && !slices.Contains(l.tests, block); block = block.Succs[0] {
		l.tests = append(l.tests, block)
	}
	return l
}

// isTest reports whether block can be the condition of l, or a further operand of its &&.
func (l *loop) isTest(block *ssa.BasicBlock) bool {
	first := block == l.header && strings.HasSuffix(block.Comment, ".loop")
	return l.body[block] && len(block.Succs) == 2 && (first || block.Comment == "cond.true")
}

func (f *frame) loopAt(header *ssa.BasicBlock) *loop { return f.nests[header.Index].heads }

func (f *frame) loopTestedBy(block *ssa.BasicBlock) *loop { return f.nests[block.Index].tests }

// enclosing returns the loops around the current block, outermost first.
func (f *frame) enclosing() []*loop { return f.nests[f.block.Index].around }

func (f *frame) inLoop() bool { return len(f.enclosing()) > 0 }

// variables returns those that the loop changes and that the walk has reached.
func (f *frame) variables(l *loop) []*ssa.Phi {
	return slices.DeleteFunc(ssaquery.Phis(l.header), func(phi *ssa.Phi) bool { return f.terms[phi] == nil })
}

// vary returns the term for the nth variable that the loop changes.
func (f *frame) vary(l *loop, phi *ssa.Phi, n int) *b.Term {
	args := []*b.Term{f.terms[phi]}
	if last := l.last[phi]; last != nil {
		args = append(args, last)
	}
	id := uint64(l.header.Index)<<16 | uint64(n+1)
	return b.Numbered(b.Loop, f.kind(phi.Type()), id, args...)
}

func (f *frame) enterLoop(l *loop) {
	l.entry = f.memory
	for _, place := range l.changes {
		value := b.Opaque(place.Type)
		if place.Type.Kind != b.ArrayKind {
			value = b.Numbered(b.Loop, place.Type, place.Hash, f.read(place))
		}
		f.write(place, value)
	}
	if l.trips != nil {
		f.use(b.Use{Kind: b.Iterates, Term: f.perTurn(b.Int(1))})
	}
	if l.extent != nil {
		f.again(l.extent, l)
	}
}

// again notes a pass over as many items as extent, or over something that
// grows if it is nil, which is quadratic inside a loop over the same ones.
func (f *frame) again(extent *b.Term, except ...*loop) {
	for _, l := range f.enclosing() {
		if l.extent == nil || slices.Contains(except, l) {
			continue
		}
		for _, x := range l.extent.Subjects() {
			repeated := extent == nil || extent.Mentions(x) && !extent.Has(b.HasLoop)
			if repeated && x.Op == b.Len && !x.Has(b.HasLoop) {
				f.use(b.Use{Kind: b.Squares, Term: x})
			}
		}
	}
}

// comeRound notes what a turn of the loop has changed.
func (f *frame) comeRound(l *loop) {
	if !f.scouting {
		return
	}
	for _, c := range f.memory.sorted() {
		if _, outer := l.entry[c.place.Hash]; outer || c.place.Op != b.Local {
			for _, w := range differences(c.place, f.readIn(l.entry, c.place), c.value) {
				l.changes = b.AppendNew(l.changes, w.Place)
			}
		}
	}
}

// perTurn multiplies work by the turns of the loops around the current block.
func (f *frame) perTurn(work *b.Term) *b.Term {
	for _, l := range f.enclosing() {
		if l.trips != nil {
			work = b.New(b.Mul, b.IntType, asInt(work), asInt(l.trips))
		}
	}
	return work
}

func asInt(t *b.Term) *b.Term { return b.New(b.Convert, b.IntType, t) }
