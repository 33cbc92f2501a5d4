package regress

import (
	"go/ast"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/harness"
)

// fakePrefix starts the names of the generated types that a saved test gets a copy of.
const fakePrefix = "fake"

// listFakeDeclarations returns the types and the methods of the generated fakes.
func listFakeDeclarations(p *harness.Program) (fakes []declaration) {
	for _, name := range slices.Sorted(maps.Keys(p.Overlay)) {
		source := p.Overlay[name]
		if filepath.Dir(name) != p.Package.Dir || !codegen.IsGenerated(source) {
			continue
		}
		file, _ := parse(source) // it has been compiled
		e := &editor{source: source}
		for _, decl := range file.Decls {
			fakes = append(fakes, slices.DeleteFunc(declarations(decl, e), func(d declaration) bool { return !strings.HasPrefix(d.name, fakePrefix) })...)
		}
	}
	return fakes
}

// renameFakes makes a test refer to its own copies of the fakes, and of the Reader that a Conn or an unnamed struct embeds.
func (lib *library) renameFakes(e *editor, file *ast.File) {
	for _, id := range find[*ast.Ident](file) {
		if strings.HasPrefix(id.Name, fakePrefix) && lib.need(id.Name) {
			e.replace(id, lib.rename(id.Name))
		}
	}
	for _, literal := range find[*ast.CompositeLit](file) {
		generic, isGeneric := literal.Type.(*ast.IndexExpr)
		embedsReader := isGeneric && selects(generic.X, "prop") == "Conn"
		if fields, ok := literal.Type.(*ast.StructType); ok {
			embedsReader = slices.ContainsFunc(find[*ast.SelectorExpr](fields), func(x *ast.SelectorExpr) bool { return selects(x, "prop") == "Reader" })
		}
		if embedsReader && len(literal.Elts) > 0 {
			if field, ok := literal.Elts[0].(*ast.KeyValueExpr); ok && e.text(field.Key) == "Reader" {
				e.replace(field.Key, lib.rename("Reader"))
			}
		}
	}
}
