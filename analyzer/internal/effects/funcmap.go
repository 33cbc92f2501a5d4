package effects

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

// A template can call any exported method of what a function of its FuncMap returns. scanBoxing charges the
// methods of the static result type. If a result can have other dynamic types, the effect of calling methods
// by name belongs to the instruction that puts the function in a FuncMap, as with any callback.

func isFuncMap(t types.Type) bool { return gotype.IsNamed(t, "text/template", "FuncMap") }

// scanFuncMapEntries charges the current instruction if it can give a FuncMap a function whose results are not known.
func (b *body) scanFuncMapEntries() {
	if b.addsUnknownEntry(b.instr) {
		effect, _ := stdlib.LookupEffect("text/template", "Template.Execute")
		b.takeAddress(b.leaf(newExternalReach(effect.Description, "template.FuncMap")), callTraits)
	}
}

func (a *analysis) addsUnknownEntry(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.MapUpdate:
		return isFuncMap(instr.Map.Type()) && !a.isKnownEntry(instr.Value)
	case *ssa.ChangeType: // a map of another type shares the entries
		return isFuncMap(instr.Type()) != isFuncMap(instr.X.Type()) && !a.isKnownMapLiteral(instr.X)
	case ssa.CallInstruction: // generic code, such as maps.Copy, can add the entries of another argument
		callee, args := instr.Common().StaticCallee(), instr.Common().Args
		return callee != nil && slices.ContainsFunc(callee.TypeArgs(), isFuncMap) &&
			slices.ContainsFunc(args, func(arg ssa.Value) bool { return !isFuncMap(arg.Type()) && a.shapes.holdsCode(arg.Type()) })
	}
	return false
}

// isKnownEntry reports whether v is an entry of another FuncMap, or a function whose results have only their static types.
func (a *analysis) isKnownEntry(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.MakeInterface:
		return boundaries.Is[*types.Signature](v.X.Type()) && !a.hidesDynamicType(templatePart{v.X.Type(), false}, map[templatePart]bool{})
	case *ssa.Extract:
		next, isNext := v.Tuple.(*ssa.Next)
		return isNext && isFuncMap(next.Iter.(*ssa.Range).X.Type())
	}
	return false
}

// isKnownMapLiteral reports whether v is a new map with known entries, which is used only as a FuncMap.
func (a *analysis) isKnownMapLiteral(v ssa.Value) bool {
	_, isNew := v.(*ssa.MakeMap)
	return isNew && !slices.ContainsFunc(users(v), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.MapUpdate:
			return user.Map != v || !a.isKnownEntry(user.Value)
		case *ssa.ChangeType:
			return !isFuncMap(user.Type())
		}
		return true
	})
}
