package monitor

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/generate"
)

// An importGraph holds the packages of the plain build, by import path as go list prints it.
type importGraph map[string]*listedPackage

const taskSuffix = "..inittask"

// loadImportGraph marks the packages for which the compiler emits no task, since those do not delay their importers.
// That is only possible for one that does not depend on the runtime, and only its object file tells.
func (o *Options) loadImportGraph(listed []listedPackage) (importGraph, error) {
	graph, args := importGraph{}, []string{"-e", "-export", "-cover=false"}
	for _, pkg := range listed {
		graph[pkg.ImportPath] = &pkg
		if pkg.ForTest == "" && pkg.ImportPath != "command-line-arguments" && !slices.Contains(pkg.Deps, "runtime") {
			args = append(args, pkg.ImportPath)
		}
	}
	if graph["runtime"] == nil { // no main package is built
		return graph, nil
	}
	compiled, err := o.listPackages(args...)
	if err != nil {
		return nil, err
	}
	for _, pkg := range compiled {
		if pkg.Export == "" { // package unsafe, or one whose errors the build will report
			graph[pkg.ImportPath].hasNoTask = true
			continue
		}
		object, err := os.ReadFile(pkg.Export)
		if err != nil {
			return nil, err
		}
		graph[pkg.ImportPath].hasNoTask = !bytes.Contains(object, []byte(taskSuffix))
	}
	return graph, nil
}

// formatTaskSymbol returns the linker's name for the task of a package, which may be a variant such as "p [p.test]".
func formatTaskSymbol(importPath string) string {
	importPath, _, _ = strings.Cut(importPath, " ")
	nameStart := strings.LastIndex(importPath, "/") + 1
	return importPath[:nameStart] + strings.ReplaceAll(importPath[nameStart:], ".", "%2e") + taskSuffix
}

// listTasks returns the symbols of roots and of their dependencies, except for standard packages. The order is
// the linker's: of the tasks whose imports are initialised, the one with the least symbol is next.
func (g importGraph) listTasks(roots ...string) (symbols []string) {
	type node struct {
		symbol             string
		isStandard         bool
		pendingImportCount int
		importers          []*node
	}
	nodes := map[string]*node{}
	var ready []*node
	var visit func(string) *node
	visit = func(importPath string) *node {
		pkg := g[importPath]
		if pkg == nil || pkg.hasNoTask || nodes[importPath] != nil {
			return nodes[importPath]
		}
		n := &node{symbol: formatTaskSymbol(importPath), isStandard: pkg.Standard}
		nodes[importPath] = n
		imports := pkg.Imports
		if len(pkg.CgoFiles) > 0 && importPath != "runtime/cgo" {
			imports = slices.Concat(imports, []string{"runtime/cgo", "syscall"})
		}
		for _, path := range imports {
			if imported := visit(path); imported != nil {
				n.pendingImportCount++
				imported.importers = append(imported.importers, n)
			}
		}
		if n.pendingImportCount == 0 {
			ready = append(ready, n)
		}
		return n
	}
	for _, root := range roots {
		visit(root)
	}
	for len(ready) > 0 {
		slices.SortFunc(ready, func(a, b *node) int { return strings.Compare(a.symbol, b.symbol) })
		next := ready[0]
		ready = ready[1:]
		if !next.isStandard {
			symbols = append(symbols, next.symbol)
		}
		for _, importer := range next.importers {
			if importer.pendingImportCount--; importer.pendingImportCount == 0 {
				ready = append(ready, importer)
			}
		}
	}
	return symbols
}

// addInitOrders adds the data of package initorder to o. Programs share one order, since that of two packages depends
// only on their own dependencies. Test files add imports, so each test binary has its own, which an added test file selects.
func (b *build) addInitOrders(o *overlay) {
	paths, orders := slices.Sorted(maps.Keys(b.imports)), [][]string{nil}
	if !b.withTests {
		orders[0] = b.imports.listTasks(paths...)
	}
	for _, path := range paths {
		testedPath, isTestBinary := strings.CutSuffix(path, ".test")
		if tested := b.imports[testedPath]; b.withTests && isTestBinary && tested != nil && (tested.Module.Main || testedPath == "command-line-arguments") {
			source := fmt.Appendf(nil, "package %s\n\nimport _ \"unsafe\"\n\n//go:linkname _randgenOrderIndex randgen.orderIndex\nvar _randgenOrderIndex = %d\n", tested.Name, len(orders))
			o.files[filepath.Join(tested.Dir, filePrefix+"_order_test.go")] = source
			orders = append(orders, b.imports.listTasks(path))
		}
	}
	source := formatTasksFile(orders, b.imports.listTasks(b.listCheckImports()...))
	o.files[filepath.Join(b.module.Dir, libraryDirectory, "initorder", "tasks.go")] = generate.Copy(source, b.module)
}

// formatTasksFile returns the replacement of initorder/tasks.go.
func formatTasksFile(orders [][]string, checkDependencies []string) []byte {
	source := []byte("package initorder\n\nimport _ \"unsafe\"\n\n")
	names := map[string]string{}
	formatList := func(symbols []string) string {
		var elements []string
		for _, symbol := range symbols {
			if names[symbol] == "" {
				names[symbol] = fmt.Sprint("task", len(names))
				source = fmt.Appendf(source, "//go:linkname %s %s\nvar %[1]s task\n\n", names[symbol], symbol)
			}
			elements = append(elements, "&"+names[symbol])
		}
		return "{" + strings.Join(elements, ", ") + "}"
	}
	var lists []string
	for _, order := range orders {
		lists = append(lists, formatList(order))
	}
	dependencies := formatList(checkDependencies)
	return fmt.Appendf(source, "var orders = [][]*task{%s}\n\nvar checkDependencies = []*task%s\n", strings.Join(lists, ", "), dependencies)
}
