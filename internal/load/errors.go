package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/analyzer"
)

// An errorList collects errors, each once: a broken package is reported by all its importers.
type errorList struct {
	list []error
	seen map[string]bool
}

func (l *errorList) add(err error) {
	switch err := err.(type) {
	case nil:
	case scanner.ErrorList:
		for _, each := range err {
			l.add(each)
		}
	case interface{ Unwrap() []error }:
		for _, each := range err.Unwrap() {
			l.add(each)
		}
	default:
		if l.seen == nil {
			l.seen = map[string]bool{}
		}
		if text := err.Error(); !l.seen[text] {
			l.seen[text] = true
			l.list = append(l.list, err)
		}
	}
}

func (l *errorList) err() error { return errors.Join(l.list...) }

// Join is like [errors.Join], but drops repeats.
func Join(errs ...error) error {
	var list errorList
	for _, err := range errs {
		list.add(err)
	}
	return list.err()
}

// listError returns what the go command holds against the package.
func (n *node) listError() error {
	var errs errorList
	for _, err := range n.meta.Errors {
		if err.Pos == "" {
			errs.add(errors.New(err.Msg))
		} else {
			errs.add(err)
		}
	}
	if errs.err() == nil && len(n.meta.GoFiles) > 0 && len(n.files) == 0 && n.meta.PkgPath != "unsafe" {
		errs.add(fmt.Errorf("%s: go list reports no compiled file for its %d Go files", n.meta.PkgPath, len(n.meta.GoFiles)))
	}
	return errs.err()
}

// sortErrors sets unit.Broken from the type errors in test files, and returns the others.
func sortErrors(unit *analyzer.Unit, testFiles []*ast.File, typeErrors []types.Error) error {
	isTest := map[*token.File]bool{}
	for _, file := range testFiles {
		isTest[unit.Fset.File(file.Package)] = true
	}
	inTest := func(pos token.Pos) bool { return isTest[unit.Fset.File(pos)] }

	var errs errorList
	var broken []token.Pos
	for _, parts := range groupErrors(typeErrors) {
		// A conflict with a test's import is reported at the other declaration first.
		if i := slices.IndexFunc(parts, func(err types.Error) bool { return inTest(err.Pos) }); i >= 0 {
			broken = append(broken, parts[i].Pos)
			continue
		}
		for _, err := range parts {
			errs.add(err)
		}
	}
	if len(testFiles) > 0 {
		var leaks []*ast.Ident
		for id, obj := range unit.Info.Uses {
			if obj.Pkg() == unit.Types && !inTest(id.Pos()) && inTest(obj.Pos()) {
				leaks = append(leaks, id)
			}
		}
		slices.SortFunc(leaks, func(a, b *ast.Ident) int { return int(a.Pos() - b.Pos()) })
		for _, id := range leaks {
			errs.add(fmt.Errorf("%s: %s is declared only in a test file", unit.Fset.Position(id.Pos()), id.Name))
		}
	}
	slices.Sort(broken)
	unit.Broken = func(decl ast.Decl) bool {
		i, _ := slices.BinarySearch(broken, decl.Pos())
		return i < len(broken) && broken[i] < decl.End()
	}
	return errs.err()
}

// groupErrors puts each error together with the indented ones that continue it.
func groupErrors(errs []types.Error) (groups [][]types.Error) {
	for _, err := range errs {
		if last := len(groups) - 1; last >= 0 && err.Msg[0] == '\t' {
			groups[last] = append(groups[last], err)
		} else {
			groups = append(groups, []types.Error{err})
		}
	}
	return groups
}
