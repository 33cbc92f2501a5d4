package codegen

import (
	"go/ast"
	"maps"
	"slices"
	"strings"
)

// indexExcluded notes what the files that this host does not build declare, tests aside.
func (s *Suite) indexExcluded() {
	s.excluded, s.madeElsewhere = map[string][]string{}, map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(s.opts.Excluded)) {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		add := func(key string) { s.excluded[key] = append(s.excluded[key], path) }
		ast.Inspect(s.opts.Excluded[path], func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				receiver := firstTypeName(node.Recv)
				add(stemFor(receiver, node.Name.Name))
				if made := firstTypeName(node.Type.Results); made != receiver {
					s.madeElsewhere[made] = true
				}
			case *ast.TypeSpec:
				add(stemFor("", node.Name.Name))
			case *ast.File, *ast.GenDecl:
				return true
			}
			return false
		})
	}
}

// firstTypeName returns T if the first of fields is a T or a *T, perhaps with type arguments, or else "".
func firstTypeName(fields *ast.FieldList) string {
	if fields.NumFields() == 0 {
		return ""
	}
	t := fields.List[0].Type
	if pointer, ok := t.(*ast.StarExpr); ok {
		t = pointer.X
	}
	id, _ := t.(*ast.Ident)
	if id == nil {
		id, _ = splitInstance(t)
	}
	if id == nil {
		return ""
	}
	return id.Name
}
