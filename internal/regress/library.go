package regress

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/bundle"
)

//go:embed helpers/helpers.go
var helpers []byte

// A library copies declarations, under new names, from the helpers and from the files of prop that need no search.
type library struct {
	rename func(name string) string
	decls  []declaration
	needed map[string]bool
}

type declaration struct {
	name    string // of the receiver, for a method
	keyword string // that goes before node
	node    ast.Node
	doc     *ast.CommentGroup
	*editor
}

// newLibrary returns a library that also has the given declarations of generated tests.
func newLibrary(rename func(string) string, helpers []byte, generated []declaration) *library {
	lib := &library{rename: rename, needed: map[string]bool{}}
	sources := [][]byte{helpers}
	for _, name := range []string{"same.go", "copy.go", "lazy.go", "stream.go", "zone.go", "clock.go", "iterator.go", "observers.go", "http_io.go", "fake.go",
		"schedule.go", "schedule_locks.go", "schedule_verify.go", "similar.go", "histogram.go", "wraparound.go", "extrema.go"} {
		sources = append(sources, bundle.ReadSource(name))
	}
	for _, source := range sources {
		file, _ := parse(source) // each is compiled with this program
		e := &editor{source: source}
		for _, stmt := range find[*ast.ExprStmt](file) {
			if call, ok := stmt.X.(*ast.CallExpr); ok && strings.HasSuffix(types.ExprString(call.Fun), ".hook.notify") {
				e.remove(stmt)
			}
		}
		for _, field := range find[*ast.Field](file) {
			if types.ExprString(field.Type) == hookType && len(field.Names) == 1 && field.Names[0].Name == "hook" {
				e.remove(field)
			}
		}
		for _, decl := range file.Decls {
			lib.decls = append(lib.decls, declarations(decl, e)...)
		}
	}
	// These need a Source, or serve only randgen diff.
	lib.decls = slices.DeleteFunc(lib.decls, func(d declaration) bool {
		return d.name == "Source" || d.name == "T" || d.name == "NewReader" || d.name == hookType
	})
	lib.decls = append(lib.decls, generated...)
	return lib
}

const hookType = "streamHook"

func declarations(decl ast.Decl, e *editor) (all []declaration) {
	switch d := decl.(type) {
	case *ast.FuncDecl:
		if d.Recv != nil {
			return []declaration{{name: find[*ast.Ident](d.Recv.List[0].Type)[0].Name, node: d, editor: e}}
		}
		return []declaration{{name: d.Name.Name, node: d, doc: d.Doc, editor: e}}
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				all = append(all, declaration{spec.Name.Name, "type ", spec, d.Doc, e})
			case *ast.ValueSpec:
				all = append(all, declaration{spec.Names[0].Name, d.Tok.String() + " ", spec, nil, e})
			}
		}
	}
	return all
}

// detach makes file refer to copies of the fakes, and of what it uses of the runtime, which it calls propName or prop.
func (lib *library) detach(e *editor, file *ast.File, propName string) error {
	for _, x := range find[*ast.SelectorExpr](file) {
		if used := max(selects(x, propName), selects(x, "prop")); used != "" && isFree(file, x.X.(*ast.Ident)) {
			if !lib.need(used) {
				return fmt.Errorf("its property needs prop.%s", used)
			}
			e.replace(x, lib.rename(used))
		}
	}
	lib.renameFakes(e, file)
	return nil
}

// need adds a declaration and those that it uses, and reports whether there is one.
func (lib *library) need(name string) bool {
	if lib.needed[name] {
		return true
	}
	for _, d := range lib.decls {
		if d.name != name {
			continue
		}
		lib.needed[name] = true
		members := map[*ast.Ident]bool{}
		for _, x := range find[*ast.SelectorExpr](d.node) {
			members[x.Sel] = true
			if selects(x, "prop") != "" && lib.need(x.Sel.Name) {
				d.replace(x, lib.rename(x.Sel.Name))
			}
		}
		if fn, ok := d.node.(*ast.FuncDecl); ok && fn.Recv != nil {
			members[fn.Name] = true
		}
		for _, id := range find[*ast.Ident](d.node) {
			if !members[id] && lib.need(id.Name) {
				d.replace(id, lib.rename(id.Name))
			}
		}
	}
	return lib.needed[name]
}

func (lib *library) text() (text string) {
	for _, d := range lib.decls {
		if !lib.needed[d.name] {
			continue
		}
		if d.doc != nil {
			text += "\n" + strings.Replace(d.text(d.doc), d.name, lib.rename(d.name), 1)
		}
		text += "\n" + d.keyword + d.text(d.node) + "\n"
	}
	return text
}
