package regress

import (
	"go/ast"
	"slices"

	"github.com/randgen/randgen/internal/harness"
)

// A Copier makes reproducers independent of the runtime, for tests that share one copy of their helpers.
type Copier struct {
	program *harness.Program
	rename  func(string) string
	helpers []byte
	library *library
}

// NewCopier returns a copier of the declarations in the Go file helpers, in the runtime and in the fakes of p, each under the name that rename gives it.
func NewCopier(p *harness.Program, helpers []byte, rename func(string) string) *Copier {
	return &Copier{p, rename, helpers, newLibrary(rename, helpers, listFakeDeclarations(p))}
}

// Detach returns the Go file source with its uses of the runtime and of fakes replaced by uses of copies.
func (c *Copier) Detach(source string) (string, error) {
	e := &editor{source: []byte(source)}
	file, err := parse(e.source)
	if err != nil {
		return "", err
	}
	if err := c.library.detach(e, file, "prop"); err != nil {
		return "", err
	}
	return e.text(&ast.BadDecl{From: file.FileStart, To: file.FileEnd}), nil
}

// Copy returns the declarations whose new names are in used and those that they need, apart from those in declared.
func (c *Copier) Copy(used, declared map[string]bool) string {
	lib := newLibrary(c.rename, c.helpers, listFakeDeclarations(c.program))
	for _, d := range lib.decls {
		if name := c.rename(d.name); used[name] && !declared[name] {
			lib.need(d.name)
		}
	}
	lib.decls = slices.DeleteFunc(lib.decls, func(d declaration) bool {
		fn, _ := d.node.(*ast.FuncDecl)
		isUnused := fn != nil && fn.Name.Name == "getReader" // only the runtime calls it
		return declared[c.rename(d.name)] || isUnused
	})
	return lib.text()
}
