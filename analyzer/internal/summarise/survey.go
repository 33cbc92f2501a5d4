package summarise

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
	b "github.com/randgen/randgen/boundaries"
)

// survey notes the functions and types that are used as values, and returns
// the globals that change after initialisation.
func (p *Package) survey(funcs []*ssa.Function) (changed map[string]bool) {
	changed = map[string]bool{}
	var operands []*ssa.Value
	for _, fn := range funcs {
		test := p.inTest(fn.Pos())
		if obj, ok := fn.Object().(*types.Func); ok && !test && b.Receiver(obj) != nil {
			p.methods[obj.Name()] = append(p.methods[obj.Name()], obj)
		}
		for instr := range ssaquery.Instructions(fn.Blocks) {
			operands = instr.Operands(operands[:0])
			if _, calls := instr.(ssa.CallInstruction); calls {
				operands = operands[1:] // the callee
			}
			for _, operand := range operands {
				if value, ok := (*operand).(*ssa.Function); ok {
					p.noteValue(value, test)
				} else if global, ok := (*operand).(*ssa.Global); ok && !test {
					p.noteImportedTable(global)
				}
			}
			if !test {
				p.noteInstruction(instr, changed)
			}
		}
	}
	return changed
}

func (p *Package) noteInstruction(instr ssa.Instruction, changed map[string]bool) {
	switch instr := instr.(type) {
	case *ssa.Store:
		if g, fn := globalOf(instr.Addr), instr.Parent(); g != nil && fn != p.ssa.Func("init") {
			changed[g.Name()] = true
			p.setByInit[g.Name()] = p.setByInit[g.Name()] || strings.HasPrefix(fn.Name(), "init#")
		}
		p.noteSetting(instr)
	case *ssa.MakeInterface:
		p.boxed[b.TypeName(instr.X.Type())] = instr.X.Type()
	}
}

// noteValue notes a function that is used as a value. Of those in tests only closures
// count, and no dynamic call is taken to reach them.
func (p *Package) noteValue(fn *ssa.Function, test bool) {
	name := fn.String()
	if p.closures[name] != nil || test && fn.Parent() == nil {
		return
	}
	p.closures[name] = fn
	if !test && p.takesText(fn.Signature) {
		p.textFuncs = append(p.textFuncs, fn)
	}
	if list, _ := p.values.At(fn.Signature).([]*ssa.Function); !test && fn.Signature.Recv() == nil && len(list) < maxCandidates {
		p.values.Set(fn.Signature, append(list, fn))
	}
}

func (p *Package) noteSetting(store *ssa.Store) {
	addr, ok := store.Addr.(*ssa.FieldAddr)
	if !ok {
		return
	}
	field, kind := fieldOf(addr.X.Type(), addr.Field), p.kind(store.Val.Type())
	value := b.Opaque(kind)
	if c, ok := store.Val.(*ssa.Const); ok && (p.settings[field] == nil || p.settings[field].Is(b.Constant(kind, c.Value))) {
		value = b.Constant(kind, c.Value)
	}
	if !field.Exported() {
		p.settings[field] = value
	}
}

func globalOf(addr ssa.Value) *ssa.Global {
	for {
		switch v := addr.(type) {
		case *ssa.Global:
			return v
		case *ssa.FieldAddr:
			addr = v.X
		case *ssa.IndexAddr:
			addr = v.X
		default:
			return nil
		}
	}
}

// readGlobals runs the package initialiser to learn tables and magic strings.
func (p *Package) readGlobals(changed map[string]bool) {
	init := p.ssa.Func("init")
	if init == nil || init.Blocks == nil {
		return
	}
	f := newFrame(p, init)
	f.initialiser = true
	f.walk()
	for _, c := range f.once {
		if c.place.Op == b.Global && !changed[c.place.Text] {
			p.globals[c.place.Text] = f.contents(c.value)
		}
	}
	p.unset = map[string]bool{}
	for name := range p.ssa.Members {
		// Another package may assign an exported pointer. An exported function or interface is mostly an optional hook.
		if g := p.ssa.Var(name); g != nil && g.Object() != nil && (changed[name] || g.Object().Exported() && b.IsPointer(g.Object().Type())) {
			switch g.Object().Type().Underlying().(type) {
			case *types.Pointer, *types.Interface, *types.Signature:
				_, set := f.once[b.Labelled(b.Global, b.Type{}, name).Hash]
				p.unset[name] = !set && !p.setByInit[name]
			}
		}
	}
	// What the initialiser called was summarised without the globals.
	clear(p.summaries)
	clear(p.redone)
}
