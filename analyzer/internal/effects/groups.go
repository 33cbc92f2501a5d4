package effects

import (
	"golang.org/x/tools/go/ssa"
)

// A group is a set of instructions of one function that can hand code to each other.
// Groups tell what code ends up in a package-level variable: the initializer stores
// many things, and each variable answers only for the groups that write it.
type group struct {
	made   *node // the code that the group or its callees make
	passed *node // that, and the code that any caller passes in
}

// groups is a union-find structure over instructions and parameters.
type groups struct {
	parent map[ssa.Node]ssa.Node
	byRoot map[ssa.Node]group
}

func (g groups) root(n ssa.Node) ssa.Node {
	for g.parent[n] != nil {
		if grand := g.parent[g.parent[n]]; grand != nil {
			g.parent[n] = grand
		}
		n = g.parent[n]
	}
	return n
}

func (b *body) formGroups() {
	g := groups{map[ssa.Node]ssa.Node{}, map[ssa.Node]group{}}
	var operands []*ssa.Value
	for _, instr := range b.instrs {
		operands = instr.Operands(operands[:0])
		for _, op := range operands {
			switch v := (*op).(type) {
			case nil, *ssa.Global, *ssa.Function, *ssa.Const, *ssa.Builtin:
			default:
				_, iterator := v.(*ssa.Range)
				if !iterator && !b.shapes.holdsCode(v.Type()) {
					continue
				}
				if x, y := g.root(instr.(ssa.Node)), g.root(v.(ssa.Node)); x != y {
					g.parent[x] = y
				}
			}
		}
	}
	b.groups = g
}

// group returns the group of an instruction, a parameter or a captured variable.
func (b *body) group(member any) group {
	root := b.groups.root(member.(ssa.Node))
	g, ok := b.groups.byRoot[root]
	if !ok {
		g = group{b.node(nil), b.node(nil)}
		g.passed.link(g.made, allTraits)
		b.groups.byRoot[root] = g
	}
	return g
}

// declareInputs ties parameters and captured variables to the function's summary.
func (b *body) declareInputs() {
	var inputs []ssa.Value
	for i, p := range b.fn.Params {
		inputs = append(inputs, p)
		if b.shapes.points(p.Type()) {
			b.cells[p] = b.self.params[i]
		}
	}
	for i, v := range b.fn.FreeVars {
		inputs = append(inputs, v)
		b.cells[v] = b.self.captured[i]
	}
	for i, v := range inputs {
		if !b.shapes.holdsCode(v.Type()) {
			continue
		}
		g := b.group(v)
		g.passed.link(b.self.kept[i], allTraits)
		b.self.holds.link(g.made, allTraits)
	}
	b.mark(b.self.result, atTop.as(returned)|inside.as(inResult))
}
