package codegen

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"strings"
	"unicode"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/wording"
)

// names keeps generated identifiers apart from the user's and from each other.
type names struct {
	declared map[string]bool // at package level, by the user, on any platform
	taken    map[string]bool // those, and ours
	// referable are the declared names that generated code may use: not those
	// of test files, unless a directive mentions them.
	referable map[string]bool
	// aliases and packages are the names in the user's imports.
	aliases, packages map[string]bool
	// wanted are the names that the user's tests use but do not declare.
	wanted map[string]bool
	// kept holds, for what a stub tests, the names that the stub uses.
	kept map[types.Object]keptNames

	// imports gives each package that generated code may name its identifier.
	imports  map[string]importName
	imported map[string]bool
	// directImports are the packages that the user's files other than tests import.
	directImports map[*types.Package]bool
}

type keptNames struct{ generator, args string }

func (s *Suite) reserveNames() {
	s.names = names{
		declared: map[string]bool{}, aliases: map[string]bool{}, packages: map[string]bool{},
		wanted: map[string]bool{}, kept: map[types.Object]keptNames{},
		imports: map[string]importName{}, imported: map[string]bool{}, directImports: map[*types.Package]bool{},
	}
	for _, file := range s.pkg.Files {
		if !file.Test {
			s.reserve(file.Syntax)
		}
	}
	for _, file := range s.opts.Excluded {
		s.reserve(file)
	}
	s.referable = maps.Clone(s.declared)
	for _, file := range s.pkg.Files {
		if file.Test {
			s.reserve(s.withoutStaleStubs(file.Syntax))
		}
	}
	for _, f := range s.pkg.Funcs {
		for _, name := range directiveWords(f.Decl) {
			s.referable[name] = s.declared[name]
		}
	}
	for _, file := range s.pkg.Files {
		if !file.Test {
			continue
		}
		for node := range ast.Preorder(s.withoutStaleStubs(file.Syntax)) {
			if id, ok := node.(*ast.Ident); ok && !s.declared[id.Name] && s.pkg.Info.Defs[id] == nil {
				s.wanted[id.Name] = true
			}
		}
	}
	for _, imported := range s.pkg.Types.Imports() {
		s.packages[imported.Name()] = true
	}
	s.taken = maps.Clone(s.declared)
}

// directiveWords returns whatever may be a name in the directives of a function.
func directiveWords(decl *ast.FuncDecl) (words []string) {
	if decl == nil || decl.Doc == nil {
		return nil
	}
	for _, comment := range decl.Doc.List {
		if text, ok := strings.CutPrefix(comment.Text, "//randgen:"); ok {
			words = append(words, strings.FieldsFunc(text, func(r rune) bool { return !token.IsIdentifier("_" + string(r)) })...)
		}
	}
	return words
}

// reserve notes the names that a file declares. It goes by syntax, since files for other platforms have no types.
func (n *names) reserve(file *ast.File) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if node.Recv == nil {
				n.declared[node.Name.Name] = true
			}
		case *ast.TypeSpec:
			n.declared[node.Name.Name] = true
		case *ast.ValueSpec:
			for _, id := range node.Names {
				n.declared[id.Name] = true
			}
		case *ast.ImportSpec:
			if node.Name != nil {
				n.aliases[node.Name.Name] = true
			}
		}
		return false
	})
	delete(n.declared, "_")
}

// unique returns a new package-level name.
func (n *names) unique(name string) string {
	for n.taken[name] || n.imported[name] || n.aliases[name] || n.packages[name] {
		name += "_"
	}
	n.taken[name] = true
	return name
}

// generatorName returns the name of the generator for obj: the one that a stub uses, or else a new one.
func (n *names) generatorName(obj types.Object, stem string) string {
	if kept, ok := n.kept[obj]; ok {
		return kept.generator
	}
	return n.unique("gen" + stem)
}

// local returns a name for a variable that hides nothing referable.
func (n *names) local(name string) string {
	for n.referable[name] || n.imported[name] || n.packages[name] || types.Universe.Lookup(name) != nil || token.IsKeyword(name) {
		name += "_"
	}
	return name
}

// stemFor returns the part of generated names that stands for a function, a
// type or, with a receiver, a method: "F" or "T_M".
func stemFor(receiver, name string) string {
	if receiver == "" {
		return wording.UpperFirst(name)
	}
	return wording.UpperFirst(receiver) + "_" + name
}

func stemOf(f *boundaries.Func) string {
	if recv := boundaries.Receiver(f.Object); recv != nil {
		return stemFor(recv.Name(), f.Object.Name())
	}
	return stemFor("", f.Object.Name())
}

// argsName returns the usual name of the struct of a target's inputs.
func argsName(stem string) string {
	receiver, method, _ := strings.Cut(stem, "_")
	return unexport(receiver) + method + "Args"
}

// isArgsName reports whether name is the [argsName] of stem, or the one in the stubs of releases
// that lowered the capitals of a receiver and its method together.
func isArgsName(name, stem string) bool {
	return name == argsName(stem) || name == unexport(strings.Replace(stem, "_", "", 1))+"Args"
}

// initial returns the first letter of a type's name, for a value of it.
func initial(obj *types.TypeName) string { return string([]rune(unexport(obj.Name()))[:1]) }

// unexport lowers the first word of name: URLPath becomes urlPath.
func unexport(name string) string {
	runes := []rune(name)
	for i, r := range runes {
		if !unicode.IsUpper(r) || i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
			break
		}
		runes[i] = unicode.ToLower(r)
	}
	return string(runes)
}

// essentials are the predeclared names that any test may need and that have no other spelling.
var essentials = strings.Fields("nil true false bool int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64")

// hiddenEssential returns one of those that the package declares for itself, or "".
func (n *names) hiddenEssential() string {
	for _, name := range essentials {
		if n.declared[name] {
			return name
		}
	}
	return ""
}
