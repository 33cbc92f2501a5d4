package faults

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
)

// These bounds keep the work linear in the size of the source. Running into
// one loses diagnostics, and never invents one.
const (
	maxVisits       = 6   // of one block, in one chain of calls
	maxEvents       = 400 // on one path
	maxCalleeBlocks = 40
	maxCallDepth    = 3
	stepsPerBlock   = 400
	leastSteps      = 10_000
	mostSteps       = 400_000
)

// A walker follows the paths through one function, and into its smaller callees.
type walker struct {
	*prover
	intKind kind
	exprs   map[exprKey]*expr
	visits  map[visit]int
	loose   map[pairKey]bool
	// steps counts the work done, and budget is when to give up.
	steps, budget int
	writes        int64
}

// A frame is one call of a function. Paths can share its values, because none
// runs a block twice, and each defines a value before it uses it.
type frame struct {
	fn     *ssa.Function
	call   site // none in the outermost frame
	depth  int
	values map[ssa.Value]*expr
}

// A path is the state at one point of one way through the code. It is copied at a branch.
type path struct {
	latest *event
	memory *write
	// looped is set once it has entered a loop at some round other than the first.
	looped bool
}

// An event is something on a path that a witness must get past.
type event struct {
	earlier *event
	count   int
	site
	// cond is known to hold: the path took a branch, or an operation did not panic.
	cond *expr
	// taken and untaken are the two ways at a branch.
	taken, untaken *ssa.BasicBlock
	// args are those of a call that was not followed. It is a mere library call if std is set.
	args      []*expr
	call, std bool
}

type visit struct {
	calls  [maxCallDepth]ssa.Instruction
	start  ssa.Instruction
	looped bool
}

func (pr *prover) walk(fn *ssa.Function, params freedom) {
	w := &walker{
		prover: pr, exprs: map[exprKey]*expr{}, visits: map[visit]int{}, loose: map[pairKey]bool{},
		budget: min(leastSteps+stepsPerBlock*len(fn.Blocks), mostSteps),
	}
	w.intKind = w.kindOf(types.Typ[types.Int])
	f := &frame{fn: fn, values: map[ssa.Value]*expr{}}
	for i, param := range fn.Params {
		free := params
		// A receiver, or a value of a type with constants of its own, has invariants.
		if i == 0 && fn.Signature.Recv() != nil || pr.enums.Find(param.Type(), nil).HasConstants {
			free = held
		}
		f.values[param] = w.variable(shape{op: input, kind: w.kindOf(param.Type()), of: param}, free)
	}
	w.enter(f, nil, fn.Blocks[0], path{})
}

func (p *path) add(e event) {
	if e.earlier = p.latest; e.earlier != nil {
		e.count = e.earlier.count + 1
	}
	p.latest = &e
}

// events returns the events of p in the order in which they happened.
func (p *path) events() []*event {
	var list []*event
	for e := p.latest; e != nil; e = e.earlier {
		list = append(list, e)
	}
	slices.Reverse(list)
	return list
}

// refutes reports whether cond plainly contradicts what is known.
func (p *path) refutes(cond *expr) bool {
	if cond.op != comparison {
		return cond.is(0)
	}
	for e := p.latest; e != nil; e = e.earlier {
		if c := e.cond; c != nil && c.op == comparison && c.args[0] == cond.args[0] {
			if c.args[1] == cond.args[1] && c.tok == opposite[cond.tok] {
				return true
			}
			if x, y := c.args[1], cond.args[1]; c.tok == token.EQL && x.isNumber() && y.isNumber() {
				return !satisfies(cond.tok, x.kind.order(x.bits, y.bits))
			}
		}
	}
	return false
}

// enter follows the edge between two blocks. A loop is entered twice: at its
// first round, which is exact, and at any round, where less is known.
func (w *walker) enter(f *frame, from, block *ssa.BasicBlock, p path) {
	if from != nil && block.Dominates(from) {
		return
	}
	edge := slices.Index(block.Preds, from)
	phis := ssaquery.Phis(block)
	for _, phi := range phis {
		f.values[phi] = w.valueOf(f, phi.Edges[edge])
	}
	w.run(f, block.Instrs[len(phis):], p)
	if loop := w.loopAt(block); loop != nil {
		w.anyRound(f, loop, edge, &p)
		w.run(f, block.Instrs[len(phis):], p)
	}
}

// run executes the rest of a block and all that follows it, unless enough paths have.
func (w *walker) run(f *frame, instrs []ssa.Instruction, p path) {
	key := visit{start: instrs[0], looped: p.looped}
	for g := f; g.depth > 0; g = g.call.frame {
		key.calls[g.depth-1] = g.call.instr
	}
	if w.visits[key]++; w.visits[key] > maxVisits {
		return
	}
	for _, instr := range instrs {
		if w.steps++; w.steps > w.budget || p.latest != nil && p.latest.count > maxEvents {
			return
		}
		at, block := site{f, instr}, instr.Block()
		switch instr := instr.(type) {
		case *ssa.Jump:
			w.enter(f, block, block.Succs[0], p)
		case *ssa.If:
			cond := w.valueOf(f, instr.Cond)
			for i, cond := range []*expr{cond, w.not(cond)} {
				if way := p; !way.refutes(cond) {
					way.add(event{site: at, cond: cond, taken: block.Succs[i], untaken: block.Succs[1-i]})
					w.enter(f, block, block.Succs[i], way)
				}
			}
		case *ssa.Return:
			w.leave(f, instr, p)
		case *ssa.Call:
			if callee := w.callee(at, instr); callee != nil {
				w.enter(callee, nil, callee.fn.Blocks[0], p)
				return
			}
			f.values[instr] = w.call(at, instr, &p)
		default:
			w.execute(at, &p)
		}
	}
}

// callee returns the frame for a call that is worth following, or nil.
func (w *walker) callee(at site, call *ssa.Call) *frame {
	f := at.frame
	if call.Call.IsInvoke() || f.depth == maxCallDepth || w.steps > w.budget/2 {
		return nil
	}
	target := w.valueOf(f, call.Call.Value)
	fn, _ := target.of.(*ssa.Function)
	if fn != nil && fn.Origin() != nil {
		fn = fn.Origin()
	}
	if fn == nil || !w.walkable[fn] || len(fn.Blocks) > maxCalleeBlocks {
		return nil
	}
	for g := f; g != nil; g = g.call.frame {
		if g.fn == fn {
			return nil
		}
	}
	callee := &frame{fn: fn, call: at, depth: f.depth + 1, values: map[ssa.Value]*expr{}}
	for i, param := range fn.Params {
		callee.values[param] = w.typed(w.valueOf(f, call.Call.Args[i]), param.Type())
	}
	for i, captured := range target.args {
		callee.values[fn.FreeVars[i]] = captured
	}
	return callee
}

// leave goes on in the caller of f.
func (w *walker) leave(f *frame, ret *ssa.Return, p path) {
	if f.depth == 0 {
		return
	}
	caller, call := f.call.frame, f.call.instr.(*ssa.Call)
	if results := w.values(f, ret.Results); len(results) == 1 {
		caller.values[call] = w.typed(results[0], call.Type())
	} else {
		caller.values[call] = build(shape{op: tuple}, results...)
	}
	instrs := call.Block().Instrs
	w.run(caller, instrs[slices.Index(instrs, f.call.instr)+1:], p)
}
