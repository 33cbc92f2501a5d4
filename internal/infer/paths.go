package infer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

var (
	pathFlowRule = &Rule{"path-flow", "a string is a path, or part of one, if it can reach a file function of the standard library"}
	pathNameRule = &Rule{"path-name", "a string is a path if it is named like one, and the function uses files"}
)

// A PathRole is what code does with a string that it passes to the file system. Of several, the greatest decides.
type PathRole uint8

// The roles of a path.
const (
	FileName   PathRole = iota + 1 // a later part of a path
	InputFile                      // only read
	OutputFile                     // may be written
	Directory
)

// A PathInput is a string, or a slice of them, that names files.
type PathInput struct {
	Index int // in Inputs
	// Field is the field of that input that holds the path, or nil.
	Field *types.Var
	Role  PathRole
	// Samples are in the formats that the names of the function and the package mention.
	Samples []string
	Evidence
}

// FindPathInputs returns the paths among the parameters of f and their fields. It is for a function
// that uses files, or that makes a value whose methods do.
func (index *PackageIndex) FindPathInputs(f *Target) (inputs []PathInput) {
	if index.pathRoles == nil {
		index.pathRoles = tracePaths(index.pkg)
	}
	add := func(i int, field, v *types.Var) {
		list, isList := v.Type().Underlying().(*types.Slice)
		if !gotype.IsString(v.Type()) && !(isList && gotype.IsString(list.Elem())) {
			return
		}
		role, evidence := index.pathRoles[v.Origin()], pathFlowRule.Explainf(v.Pos(), "%s reaches a file function", v.Name())
		if named := guessPathRole(v.Name()); role == 0 || named == Directory && role != FileName {
			role, evidence = named, pathNameRule.Explainf(v.Pos(), "it is named %s", v.Name())
		}
		if role != 0 && !(isList && role == FileName) {
			inputs = append(inputs, PathInput{i, field, role, listFormatSamples(f.Object.Name(), f.Object.Pkg().Name()), evidence})
		}
	}
	for i, input := range b.Inputs(f.Object) {
		if i == 0 && f.IsMethod() {
			continue
		}
		add(i, nil, input)
		if name := b.NameOf(input.Type()); name == nil || name.Pkg() == nil || index.pkg.Std(name.Pkg()) {
			continue
		}
		for _, field := range gotype.Fields(f.Inputs[i].Type()) {
			if field.Exported() {
				add(i, field, field)
			}
		}
	}
	return inputs
}

func guessPathRole(name string) PathRole {
	words := splitWords(name)
	switch {
	case len(words) == 0:
	case isOneOf(words[len(words)-1], "dir", "dirs", "directory", "folder", "dirname", "dirpath") || nameToProse(name) == "dir path" || nameToProse(name) == "base path":
		return Directory
	case isOneOf(words[len(words)-1], "path", "file", "filename", "filenames", "filepath") || nameToProse(name) == "file name":
		return OutputFile
	}
	return 0
}

// A pathTracer follows paths backwards from the calls that use them, whatever the order of statements.
type pathTracer struct {
	funcSet
	roles      map[types.Object]PathRole // of variables, fields and the first results of functions
	hasChanged bool
}

func tracePaths(pkg *b.Package) map[types.Object]PathRole {
	tracer := &pathTracer{funcSet: funcSet{info: pkg.Info}, roles: map[types.Object]PathRole{}, hasChanged: true}
	for tracer.hasChanged {
		tracer.hasChanged = false
		for _, f := range pkg.Funcs {
			if f.Decl != nil && !f.File.Test {
				for node := range ast.Preorder(f.Decl) {
					tracer.traceNode(f, node)
				}
			}
		}
	}
	return tracer.roles
}

func (t *pathTracer) traceNode(f *b.Func, node ast.Node) {
	switch node := node.(type) {
	case *ast.AssignStmt:
		for i, value := range node.Rhs {
			t.mark(value, t.roles[t.findVariable(node.Lhs[i])])
		}
	case *ast.ValueSpec:
		for i, value := range node.Values {
			t.mark(value, t.roles[t.findVariable(node.Names[i])])
		}
	case *ast.KeyValueExpr:
		t.mark(node.Value, t.roles[t.findVariable(node.Key)])
	case *ast.CompositeLit:
		for i, field := range gotype.Fields(t.info.TypeOf(node)) {
			if i < len(node.Elts) {
				t.mark(node.Elts[i], t.roles[field.Origin()])
			}
		}
	case *ast.RangeStmt:
		t.mark(node.X, t.roles[t.findVariable(node.Value)])
	case *ast.ReturnStmt:
		if len(node.Results) > 0 {
			t.mark(node.Results[0], t.roles[f.Object])
		}
	case *ast.CallExpr:
		t.traceArguments(node)
	}
}

func (t *pathTracer) traceArguments(call *ast.CallExpr) {
	callee := typeutil.StaticCallee(t.info, call)
	if callee == nil || callee.Pkg() == nil || len(call.Args) == 0 {
		return
	}
	switch {
	case t.callsFunction(call, stdlib.UsesDirectory):
		t.mark(call.Args[0], Directory)
	case t.callsFunction(call, stdlib.ReadsFile):
		t.mark(call.Args[0], InputFile)
	case t.callsFunction(call, stdlib.WritesFile):
		t.mark(call.Args[0], OutputFile)
	case t.callsFunction(call, stdlib.MovesFile):
		t.mark(call.Args[0], OutputFile)
		t.mark(call.Args[len(call.Args)-1], OutputFile)
	case strings.HasPrefix(callee.FullName(), "(*os.Root)."):
		t.mark(call.Args[0], FileName)
	}
	params := callee.Origin().Signature().Params()
	for i := 0; i < len(call.Args) && params.Len() > 0; i++ {
		t.mark(call.Args[i], t.roles[params.At(min(i, params.Len()-1))])
	}
}

func (t *pathTracer) callsFunction(call *ast.CallExpr, names stdlib.Names) bool {
	callee := typeutil.StaticCallee(t.info, call)
	return callee != nil && callee.Pkg() != nil && callee.Signature().Recv() == nil && names.Contains(callee.Pkg().Path(), callee.Name())
}

// findVariable returns the variable or the field that e names, or nil.
func (t *pathTracer) findVariable(e ast.Expr) types.Object {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	id, _ := e.(*ast.Ident)
	if v, ok := t.info.ObjectOf(id).(*types.Var); ok {
		return v.Origin()
	}
	return nil
}

// mark gives a role, which may be zero, to what e is made of.
func (t *pathTracer) mark(e ast.Expr, role PathRole) {
	if role == 0 {
		return
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		t.mark(e.X, role)
	case *ast.BinaryExpr:
		if e.Op == token.ADD {
			t.markParts([]ast.Expr{e.X, e.Y}, role, strings.HasPrefix(t.getConstantText(e.Y), "/"))
		}
	case *ast.CallExpr:
		t.markCall(e, role)
	default:
		t.markObject(t.findVariable(e), role)
	}
}

func (t *pathTracer) markCall(call *ast.CallExpr, role PathRole) {
	switch name := t.calleeName(call); {
	case t.info.Types[call.Fun].IsType() || t.callsFunction(call, stdlib.KeepsPath):
		t.mark(call.Args[0], role)
	case name == "filepath.Join" || name == "path.Join":
		t.markParts(call.Args, role, len(call.Args) > 1)
	case name == "fmt.Sprintf":
		format := strings.Replace(t.getConstantText(call.Args[0]), "%v", "%s", 1)
		if strings.HasPrefix(format, "%s") {
			t.markParts(call.Args[1:], role, strings.HasPrefix(format, "%s/"))
		} else if !strings.Contains(format, "%x") {
			t.markParts(call.Args, role, false)
		}
	case typeutil.StaticCallee(t.info, call) != nil:
		t.markObject(typeutil.StaticCallee(t.info, call).Origin(), role)
	}
}

// markParts is mark for the parts of a path, of which the first is a directory or else most of the path.
func (t *pathTracer) markParts(parts []ast.Expr, role PathRole, startsWithDirectory bool) {
	if startsWithDirectory && role != FileName {
		role = Directory
	}
	for _, part := range parts {
		t.mark(part, role)
		role = FileName
	}
}

func (t *pathTracer) markObject(obj types.Object, role PathRole) {
	if obj != nil && role > t.roles[obj] {
		t.roles[obj], t.hasChanged = role, true
	}
}

func (t *pathTracer) getConstantText(e ast.Expr) string {
	if value := t.constantValue(e); value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}
