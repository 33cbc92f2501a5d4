package codegen

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A compileError is a syntax or type error in a file that is about to be
// written, or in one of the user's tests that calls a generator.
type compileError struct {
	fileName string
	declName string // of the top-level declaration; "" for an import or a package clause
	position token.Position
	message  string
}

// typeCheck checks files together with the declarations of the user's files
// that they do not replace. Of the user's functions, only those that call a generator have their bodies checked.
func (s *Suite) typeCheck(files []File) ([]compileError, error) {
	fset := s.pkg.Fset
	checked := map[*token.File]*ast.File{}
	var syntax []*ast.File
	add := func(file *ast.File) {
		syntax = append(syntax, s.stripBodies(file))
		checked[fset.File(file.FileStart)] = syntax[len(syntax)-1]
	}
	for _, file := range s.cgoFiles() {
		add(file)
	}
	for _, file := range s.pkg.Files {
		if !slices.ContainsFunc(files, func(f File) bool { return f.Name == file.Name }) {
			add(file.Syntax)
		}
	}
	userFileCount := len(syntax)
	// The new files come last, so that a name declared twice is an error in them.
	for _, file := range files {
		if file.Content == nil {
			continue
		}
		parsed, err := parser.ParseFile(fset, filepath.Join(s.opts.Dir, file.Name), file.Content, parser.SkipObjectResolution)
		if err != nil {
			return nil, err // rendering has parsed it before
		}
		defer fset.RemoveFile(fset.File(parsed.FileStart))
		if s.revisions[file.Name] != nil {
			add(parsed)
		} else {
			syntax = append(syntax, parsed)
			checked[fset.File(parsed.FileStart)] = parsed
		}
	}

	var errs []compileError
	report := func(err error) {
		typeError := err.(types.Error)
		file := checked[fset.File(typeError.Pos)]
		// A message that starts with a tab continues the previous one.
		if file == nil || strings.HasPrefix(typeError.Msg, "\t") || strings.Contains(typeError.Msg, ErrNotLoaded.Error()) {
			return
		}
		position := fset.PositionFor(typeError.Pos, false)
		decl := findDecl(file, typeError.Pos)
		fileName := filepath.Base(position.Filename)
		isUsers := slices.Index(syntax, file) < userFileCount || s.revisions[fileName] != nil
		if fn, isFunc := decl.(*ast.FuncDecl); !isUsers || isFunc && len(checksIn(fn)) > 0 {
			message, _, _ := strings.Cut(typeError.Msg, "\n")
			message = declarationSite.ReplaceAllString(message, "")
			errs = append(errs, compileError{fileName, declaredName(decl), position, message})
		}
	}
	config := types.Config{Importer: s.opts.Importer, GoVersion: s.pkg.Types.GoVersion(), Error: report}
	_, _ = config.Check(s.pkg.Types.Path(), fset, syntax, nil) // report has seen every error
	return errs, nil
}

// declarationSite matches a position in a message of go/types. Messages go into generated files, which hold no local paths.
var declarationSite = regexp.MustCompile(` \(declared at .*?:\d+(:\d+)?\)| at \S.*?\.go:\d+(:\d+)?`)

// ErrNotLoaded is the error of an Options.Importer for a package whose
// declarations it has only in part, or not at all. Uses of the others go unchecked.
var ErrNotLoaded = errors.New("package declarations are not loaded")

// cgoFiles returns the files that cgo adds to the package.
func (s *Suite) cgoFiles() []*ast.File {
	files := slices.SortedFunc(maps.Keys(s.pkg.Info.FileVersions), func(a, b *ast.File) int { return int(a.FileStart - b.FileStart) })
	return slices.DeleteFunc(files, func(file *ast.File) bool {
		return s.pkg.FileAt(file.Package) != nil || strings.HasSuffix(s.pkg.Fset.File(file.Package).Name(), "_test.go")
	})
}

// stripBodies returns a copy of file with only what decides the types of its
// declarations, and the bodies of the tests that call a generator.
func (s *Suite) stripBodies(file *ast.File) *ast.File {
	isTest := strings.HasSuffix(s.pkg.Fset.File(file.Package).Name(), "_test.go")
	stripped := *file
	stripped.Decls = slices.Clone(file.Decls)
	for i, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if !isTest || len(checksIn(decl)) == 0 {
				stripped.Decls[i] = &ast.FuncDecl{Recv: decl.Recv, Name: decl.Name, Type: decl.Type}
			}
		case *ast.GenDecl:
			if decl.Tok == token.VAR {
				stripped.Decls[i] = stripInitializers(decl)
			}
		}
	}
	return &stripped
}

// stripInitializers drops the initial values of variables whose type is written out, since tables can be large.
func stripInitializers(decl *ast.GenDecl) *ast.GenDecl {
	stripped := *decl
	stripped.Specs = slices.Clone(decl.Specs)
	for i, spec := range decl.Specs {
		variable := spec.(*ast.ValueSpec)
		typ := variable.Type
		if typ == nil && len(variable.Values) == 1 {
			typ = literalType(variable.Values[0])
		}
		if typ != nil {
			stripped.Specs[i] = &ast.ValueSpec{Names: variable.Names, Type: typ}
		}
	}
	return &stripped
}

// literalType returns the type of a function literal or a composite literal. It returns nil for [...]T and other expressions.
func literalType(value ast.Expr) ast.Expr {
	switch value := value.(type) {
	case *ast.FuncLit:
		return value.Type
	case *ast.CompositeLit:
		if array, ok := value.Type.(*ast.ArrayType); ok {
			if _, countsElements := array.Len.(*ast.Ellipsis); countsElements {
				return nil
			}
		}
		return value.Type
	}
	return nil
}

// findDecl returns the top-level declaration at pos, or nil.
func findDecl(file *ast.File, pos token.Pos) ast.Decl {
	i := slices.IndexFunc(file.Decls, func(decl ast.Decl) bool { return decl.Pos() <= pos && pos <= decl.End() })
	if i < 0 {
		return nil
	}
	return file.Decls[i]
}

// declaredName returns the name of a function, of a type declaration or of the receiver of a method, or else "".
func declaredName(decl ast.Decl) string {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv != nil && len(decl.Recv.List) == 1 {
			return strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*")
		}
		return decl.Name.Name
	case *ast.GenDecl:
		if decl.Tok == token.TYPE && len(decl.Specs) > 0 {
			return decl.Specs[0].(*ast.TypeSpec).Name.Name
		}
	}
	return ""
}
