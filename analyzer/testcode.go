package analyzer

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// pruneTests returns the syntax and types to build from: test files keep their
// wanted declarations, and the bare signatures of their other functions.
func (u *Unit) pruneTests(wanted map[ast.Decl]bool) ([]*ast.File, *types.Info) {
	info := *u.Info
	info.FileVersions = map[*ast.File]string{}
	maps.Copy(info.FileVersions, u.Info.FileVersions)
	dropped := map[ast.Expr]bool{} // initial values of variables

	files := slices.Clone(u.Files)
	for i, file := range files {
		if !u.isTest(file) {
			continue
		}
		pruned := *file
		pruned.Decls = nil
		for _, decl := range file.Decls {
			obj := u.declaredFunc(decl)
			switch {
			case wanted[decl]:
				pruned.Decls = append(pruned.Decls, decl)
			case obj != nil && obj.Signature() != nil && (obj.Signature().Recv() != nil || u.Types.Scope().Lookup(obj.Name()) == obj):
				signature := *decl.(*ast.FuncDecl)
				signature.Body = nil
				pruned.Decls = append(pruned.Decls, &signature)
			default:
				for node := range ast.Preorder(decl) {
					if spec, ok := node.(*ast.ValueSpec); ok {
						for _, value := range spec.Values {
							dropped[value] = true
						}
					}
				}
			}
		}
		files[i], info.FileVersions[&pruned] = &pruned, info.FileVersions[file]
	}
	info.InitOrder = slices.DeleteFunc(slices.Clone(info.InitOrder), func(v *types.Initializer) bool { return dropped[v.Rhs] })
	return files, &info
}

// wantedTestDecls returns the declarations in test files that roots reach and
// that are fit to build.
func (u *Unit) wantedTestDecls(files []*boundaries.File, roots func(ast.Decl) bool) map[ast.Decl]bool {
	var starts []ast.Decl
	declOf := map[types.Object]ast.Decl{}
	methods := map[types.Object][]ast.Decl{}
	for _, file := range files {
		if !file.Test {
			continue
		}
		for _, decl := range file.Syntax.Decls {
			if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.IMPORT {
				continue
			}
			for node := range ast.Preorder(decl) {
				if id, ok := node.(*ast.Ident); ok && u.Info.Defs[id] != nil {
					declOf[u.Info.Defs[id]] = decl
				}
			}
			if obj := u.declaredFunc(decl); obj != nil && obj.Signature() != nil {
				if recv := boundaries.Receiver(obj); recv != nil {
					methods[recv] = append(methods[recv], decl)
				}
			}
			if roots(decl) {
				starts = append(starts, decl)
			}
		}
	}
	generated := u.generatedTestFiles(files)

	// The type checker reports an error once, and leaves invalid types in all
	// that depends on it. The builder panics on those, so unfitness spreads.
	var unfit []ast.Decl
	users := map[ast.Decl][]ast.Decl{}
	wanted := reachableDecls(starts, func(decl ast.Decl) (next []ast.Decl) {
		fit := u.Broken == nil || !u.Broken(decl)
		for node := range ast.Preorder(decl) {
			id, ok := node.(*ast.Ident)
			if !ok || id.Name == "_" {
				continue
			}
			obj := u.Info.Uses[id]
			if obj == nil {
				_, defined := u.Info.Defs[id]
				fit = fit && defined
				continue
			}
			if fn, ok := obj.(*types.Func); ok {
				obj = fn.Origin()
			}
			if used := declOf[obj]; used != nil && used != decl {
				users[used] = append(users[used], decl)
				next = append(next, used)
			}
			fit = fit && !generated[u.Fset.File(obj.Pos())]
			// The methods of a type can be called through an interface.
			next = append(next, methods[obj]...)
		}
		if !fit {
			unfit = append(unfit, decl)
		}
		return next
	})
	for decl := range reachableDecls(unfit, func(decl ast.Decl) []ast.Decl { return users[decl] }) {
		delete(wanted, decl)
	}
	return wanted
}

// generatedTestFiles returns randgen's own test files. go vet supplies them and
// the loader does not, so both agree only if what they declare counts as missing.
func (u *Unit) generatedTestFiles(files []*boundaries.File) map[*token.File]bool {
	generated := map[*token.File]bool{}
	for _, file := range u.Files {
		generated[u.Fset.File(file.Package)] = u.isTest(file)
	}
	for _, file := range files {
		delete(generated, u.Fset.File(file.Syntax.Package))
	}
	return generated
}

// reachableDecls returns starts and all that next leads to, calling it once for each.
func reachableDecls(starts []ast.Decl, next func(ast.Decl) []ast.Decl) map[ast.Decl]bool {
	seen := map[ast.Decl]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		if decl := queue[0]; !seen[decl] {
			seen[decl] = true
			queue = append(queue, next(decl)...)
		}
	}
	return seen
}
