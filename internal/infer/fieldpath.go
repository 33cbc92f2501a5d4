package infer

import (
	"go/types"

	"github.com/randgen/randgen/internal/gotype"
)

// A FieldPath is the fields that lead from a receiver to one of its settings, outermost first.
type FieldPath []*types.Var

// findFieldPath returns how a test selects field from a value of type t, directly or in one nested struct. It returns nil if it cannot.
func (p *Package) findFieldPath(t types.Type, field *types.Var) FieldPath {
	isAccessible := func(v *types.Var) bool { return v.Exported() || v.Pkg() == p.pkg.Types }
	var nested FieldPath
	for _, outer := range gotype.Fields(t) {
		if outer.Origin() == field && isAccessible(outer) {
			return FieldPath{outer}
		}
		for _, inner := range gotype.Fields(outer.Type()) {
			if inner.Origin() == field && isAccessible(outer) && isAccessible(inner) && (outer.Embedded() || hasWord(outer.Name(), settingsWords...)) {
				nested = FieldPath{outer, inner}
			}
		}
	}
	return nested
}

// settingsWords name a nested struct that lasts as long as the receiver, unlike an entry or a node.
var settingsWords = []string{"config", "conf", "cfg", "options", "opts", "opt", "settings", "params", "policy"}
