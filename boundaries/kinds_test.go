package boundaries

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"testing"
)

func TestHoldsLock(t *testing.T) {
	const source = `package p

import (
	"sync"
	"sync/atomic"
)

type (
	Field    struct{ mu sync.Mutex }
	Embedded struct{ sync.RWMutex }
	Nested   [2]struct{ f Field }
	Group    struct{ wg sync.WaitGroup }
	Counter  struct{ n atomic.Int64 }
	Shared   struct{ *sync.Mutex }
	Listed   []Field
	Door     struct{ shut bool }
)

func (d *Door) Lock() { d.shut = true }
`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{Importer: importer.Default()}).Check("p", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"Field": true, "Embedded": true, "Nested": true, "Group": true, "Counter": true,
		"Shared": false, "Listed": false, "Door": false,
	} {
		if got := HoldsLock(pkg.Scope().Lookup(name).Type()); got != want {
			t.Errorf("HoldsLock(%s) = %v, want %v", name, got, want)
		}
	}
}
