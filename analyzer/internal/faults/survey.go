package faults

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/analyzer/internal/ssaquery"
)

// A survey is what a package does to its own fields and variables.
type survey struct {
	// changes are the stores that count with a field, or set it to an argument.
	changes map[*types.Var][]*ssa.Store
	// tables are the lengths of the slices that are set once, to a literal.
	tables map[*ssa.Global]int64
}

func newSurvey(funcs []*ssa.Function) *survey {
	s := &survey{changes: map[*types.Var][]*ssa.Store{}, tables: map[*ssa.Global]int64{}}
	writes := map[*ssa.Global]int{}
	var operands []*ssa.Value
	for _, fn := range funcs {
		for instr := range ssaquery.Instructions(fn.Blocks) {
			if _, loads := instr.(*ssa.UnOp); loads {
				continue
			}
			operands = instr.Operands(operands[:0])
			for _, operand := range operands {
				if global, ok := (*operand).(*ssa.Global); ok {
					writes[global]++
				}
			}
			if store, ok := instr.(*ssa.Store); ok {
				s.note(store)
			}
		}
	}
	for global := range s.tables {
		if writes[global] > 1 {
			delete(s.tables, global)
		}
	}
	return s
}

func (s *survey) note(store *ssa.Store) {
	member := placeField(store.Addr)
	switch value := store.Val.(type) {
	case *ssa.Parameter:
		s.changes[member] = append(s.changes[member], store)
	case *ssa.BinOp:
		if (value.Op == token.ADD || value.Op == token.SUB) && loadedField(value.X) == member {
			s.changes[member] = append(s.changes[member], store)
		}
	case *ssa.Slice:
		global, _ := store.Addr.(*ssa.Global)
		literal, _ := value.X.(*ssa.Alloc)
		if global != nil && literal != nil && literal.Comment == "slicelit" && !token.IsExported(global.Name()) {
			s.tables[global] = literal.Type().(*types.Pointer).Elem().(*types.Array).Len()
		}
	}
}

// movesFreely reports whether some function changes a field and leaves the
// result unchecked, but for the comparisons that a path has taken. Another
// field, such as an index that is always wrapped, may never get near a guard.
func (w *walker) movesFreely(member *types.Var, taken map[ssa.Instruction]bool) bool {
	return slices.ContainsFunc(w.survey().changes[member], func(store *ssa.Store) bool {
		checks := func(instr ssa.Instruction) bool {
			c, ok := instr.(*ssa.BinOp)
			return ok && opposite[c.Op] != token.ILLEGAL && !taken[c] &&
				(c.X == store.Val || c.Y == store.Val || loadedField(c.X) == member || loadedField(c.Y) == member)
		}
		block := store.Block()
		if w.steps > w.budget || slices.ContainsFunc(block.Instrs[slices.Index(block.Instrs, ssa.Instruction(store)):], checks) {
			return false
		}
		return !w.leadsTo(block, block.Succs, func(b *ssa.BasicBlock) bool { return slices.ContainsFunc(b.Instrs, checks) })
	})
}

func placeField(addr ssa.Value) *types.Var {
	if addr, ok := addr.(*ssa.FieldAddr); ok {
		return fieldOf(addr)
	}
	return nil
}

func loadedField(v ssa.Value) *types.Var {
	switch v := v.(type) {
	case *ssa.Convert:
		return loadedField(v.X)
	case *ssa.UnOp:
		return placeField(v.X)
	}
	return nil
}
