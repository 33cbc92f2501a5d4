package summarise

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
	b "github.com/randgen/randgen/boundaries"
)

// A frame is the walk through one function.
type frame struct {
	*Package
	state
	recorder
	fn *ssa.Function

	order []*ssa.BasicBlock // each block after those that lead to it, loops aside
	place []int             // of each block in order
	loops []*loop           // outermost first
	nests []nest            // by block

	block  *ssa.BasicBlock
	instr  ssa.Instruction
	terms  map[ssa.Value]*b.Term
	tuples map[ssa.Value][]*b.Term
	// once holds the variables that are filled once, such as literals. Keeping
	// them out of the state saves copying them at every branch.
	once   memory
	locals uint64
	ways   map[[2]int]state // by the blocks that an edge joins
	exits  []exit

	// gathers holds what goes into each variable that a loop adds up, by its hash.
	gathers map[uint64][]*b.Term

	routing routing // of the arguments that are escaping

	// scouting is set during a first walk that only finds out what loops change.
	scouting    bool
	initialiser bool
	recursive   bool
	cycle       []*ssa.Function
}

// A state is what is known at one point of a function.
type state struct {
	guards b.PathCondition
	memory memory
	// shared is set while memory belongs to another state too.
	shared bool
	// causes are the conditions of the branches that lead straight here.
	causes []*b.Term
	dead   bool
}

const maxCauses = 6

type exit struct {
	state
	results []*b.Term
}

func newFrame(p *Package, fn *ssa.Function) *frame {
	f := &frame{Package: p, fn: fn, place: make([]int, len(fn.Blocks)), terms: map[ssa.Value]*b.Term{}, tuples: map[ssa.Value][]*b.Term{}}
	seen := make([]bool, len(fn.Blocks))
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		seen[block.Index] = true
		for _, next := range slices.Backward(block.Succs) {
			if !seen[next.Index] {
				visit(next)
			}
		}
		f.order = append(f.order, block)
	}
	visit(fn.Blocks[0])
	slices.Reverse(f.order)
	for i, block := range f.order {
		f.place[block.Index] = i
	}
	f.findLoops()
	for i, param := range fn.Params {
		f.terms[param] = b.Numbered(b.Input, p.kind(param.Type()), uint64(i))
	}
	for i, captured := range fn.FreeVars {
		f.terms[captured] = b.Numbered(b.Input, p.kind(captured.Type()), uint64(len(fn.Params)+i))
	}
	return f
}

func (f *frame) run() *b.Summary {
	if len(f.loops) > 0 {
		f.scouting, f.gathers = true, map[uint64][]*b.Term{}
		f.walk()
		for _, l := range f.loops {
			f.study(l)
			f.noteGathering(l)
		}
		f.scouting = false
	}
	f.walk()
	f.leave()
	return f.finish()
}

func (f *frame) walk() {
	f.ways, f.once, f.exits, f.locals, f.recorder = map[[2]int]state{}, memory{}, nil, 0, recorder{}
	for _, block := range f.order {
		f.block = block
		f.enter()
		for _, instr := range block.Instrs {
			if f.dead {
				break
			}
			f.instr = instr
			f.step(instr)
		}
	}
}

// enter joins the states on the edges into the current block.
func (f *frame) enter() {
	var ways []state
	var from []int
	for i, pred := range f.block.Preds {
		if way, ok := f.ways[[2]int{pred.Index, f.block.Index}]; ok {
			ways, from = append(ways, way), append(from, i)
		}
	}
	if len(ways) == 0 {
		f.state = state{dead: f.block.Index != 0, shared: true}
		return
	}
	joined := f.join(ways)
	l := f.loopAt(f.block)
	for n, phi := range ssaquery.Phis(f.block) {
		f.terms[phi] = joined(func(i int) *b.Term { return f.term(phi.Edges[from[i]]) })
		if l != nil {
			f.terms[phi] = f.vary(l, phi, n)
		}
	}
	if l != nil {
		f.enterLoop(l)
	}
}

// follow passes the current state along an edge on which cond, if not nil, holds.
func (f *frame) follow(to *ssa.BasicBlock, cond *b.Term) {
	way := f.state
	if cond != nil {
		way.causes = []*b.Term{cond}
		guards, possible := f.guards.And(cond)
		if !possible {
			return
		}
		// That a loop has ended says nothing that a generator could use.
		if l := f.loopTestedBy(f.block); l == nil || l.body[to] {
			way.guards = guards
		}
	}
	if l := f.loopAt(to); l != nil && f.place[to.Index] <= f.place[f.block.Index] {
		f.comeRound(l)
		return
	}
	key := [2]int{f.block.Index, to.Index}
	if _, both := f.ways[key]; both {
		way = f.state
	}
	f.ways[key] = way
}

// leave joins the returns, and notes the results and what was written.
func (f *frame) leave() {
	if len(f.exits) == 0 {
		return
	}
	ways := make([]state, len(f.exits))
	for i, e := range f.exits {
		ways[i] = e.state
	}
	f.judge()
	joined := f.join(ways)
	f.returns = true
	for r := range f.exits[0].results {
		result := joined(func(i int) *b.Term { return f.exits[i].results[r] })
		if f.out.Recovers {
			result = b.Opaque(result.Type, result)
		}
		f.out.Results = append(f.out.Results, result)
	}
	for _, c := range f.memory.sorted() {
		if c.place.Root() != nil {
			f.out.Writes = append(f.out.Writes, differences(c.place, c.place, f.contents(c.value))...)
		}
	}
}
