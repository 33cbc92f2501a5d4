package codegen

import "go/types"

// A scope holds the declarations of a package by kind, each in order of name.
type scope struct {
	types []*types.TypeName
	vars  []*types.Var
	funcs []*types.Func
}

// scopeOf sorts the declarations of pkg once, where go/types would for every question.
func (s *Suite) scopeOf(pkg *types.Package) *scope {
	if known := s.scopes[pkg]; known != nil {
		return known
	}
	sorted := &scope{}
	for _, name := range pkg.Scope().Names() {
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.TypeName:
			sorted.types = append(sorted.types, obj)
		case *types.Var:
			sorted.vars = append(sorted.vars, obj)
		case *types.Func:
			sorted.funcs = append(sorted.funcs, obj)
		}
	}
	s.scopes[pkg] = sorted
	return sorted
}
