package load

import (
	"sync"

	"github.com/randgen/randgen/internal/callers"
	"github.com/randgen/randgen/internal/infer"
)

// callerReaders holds, by the directory of a module, a function that reads the facts of its packages once.
type callerReaders map[string]func() (map[string]infer.CallerFacts, error)

// attach makes pkg share the reader of its module with the other packages of that module.
func (readers callerReaders) attach(pkg *Package) {
	module := pkg.Module
	if module == nil {
		return
	}
	if readers[module.Dir] == nil {
		readers[module.Dir] = sync.OnceValues(func() (map[string]infer.CallerFacts, error) { return callers.Read(module.Dir, module.Path) })
	}
	pkg.readCallers = readers[module.Dir]
}

// CallerFacts returns what the code of the package's module passes to its functions.
func (p *Package) CallerFacts() (infer.CallerFacts, error) {
	if p.readCallers == nil {
		return infer.CallerFacts{}, nil
	}
	facts, err := p.readCallers()
	return facts[p.Path], err
}
