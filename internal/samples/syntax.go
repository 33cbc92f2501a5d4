package samples

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"time"

	"golang.org/x/tools/go/types/typeutil"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// What one Syntax holds at most, so that a generator stays readable.
const (
	maxDerivedSamples  = 16
	maxKeywords        = 24
	maxKeywordLength   = 16
	maxEvaluationDepth = 16
)

// A Syntax is what source code shows of the text that it parses.
type Syntax struct {
	Samples  []string
	Keywords []string // the keys and elements of its tables
}

// An Index derives samples from the source of one package, without its tests.
type Index struct {
	info *types.Info
	// values holds the first expression that is assigned to each variable, or that it ranges over.
	values map[types.Object]ast.Expr
}

// NewIndex returns the index of pkg.
func NewIndex(pkg *b.Package) *Index {
	index := &Index{info: pkg.Info, values: map[types.Object]ast.Expr{}}
	assign := func(target, value ast.Expr) {
		if name, ok := target.(*ast.Ident); ok && pkg.Info.ObjectOf(name) != nil && index.values[pkg.Info.ObjectOf(name)] == nil {
			index.values[pkg.Info.ObjectOf(name)] = value
		}
	}
	for _, file := range pkg.Files {
		if file.Test || file.Constraint != "" { // the result must be the same on every platform
			continue
		}
		for node := range ast.Preorder(file.Syntax) {
			switch node := node.(type) {
			case *ast.ValueSpec:
				for i := range min(len(node.Names), len(node.Values)) {
					assign(node.Names[i], node.Values[i])
				}
			case *ast.AssignStmt:
				for i := range min(len(node.Lhs), len(node.Rhs)) {
					assign(node.Lhs[i], node.Rhs[i])
				}
			case *ast.RangeStmt:
				assign(node.Value, node.X)
			}
		}
	}
	return index
}

// DeriveSyntax reads funcs, and the initial values of the package-level variables that they use. The first is the parser.
func (index *Index) DeriveSyntax(funcs []*b.Func) Syntax {
	var roots []ast.Node
	for _, f := range funcs {
		if f.Decl.Body != nil && (f.File.Constraint == "" || f.File == funcs[0].File) {
			roots = append(roots, f.Decl.Body)
		}
	}
	var sampleGroups, keywordGroups [][]string
	functionCount, seen := len(roots), map[types.Object]bool{}
	for i := 0; i < len(roots); i++ {
		for node := range ast.Preorder(roots[i]) {
			switch node := node.(type) {
			case *ast.Ident:
				if v, ok := index.info.Uses[node].(*types.Var); ok && v.Kind() == types.PackageVar && !seen[v] && index.values[v] != nil {
					seen[v], roots = true, append(roots, index.values[v])
				}
			case *ast.CallExpr:
				sampleGroups = append(sampleGroups, index.deriveSamples(node)...)
			case *ast.CompositeLit:
				if i >= functionCount {
					keywordGroups = append(keywordGroups, index.listKeywords(node))
				}
			}
		}
	}
	return Syntax{interleave(sampleGroups, maxDerivedSamples), interleave(keywordGroups, maxKeywords)}
}

// interleave returns up to limit distinct texts: the first of each group, then the second, and so on.
func interleave(groups [][]string, limit int) (texts []string) {
	for position := range limit {
		for _, group := range groups {
			if position < len(group) && len(texts) < limit && group[position] != "" && !slices.Contains(texts, group[position]) {
				texts = append(texts, group[position])
			}
		}
	}
	return texts
}

var (
	formatVerb = regexp.MustCompile(`%[-+# 0]*\d*(?:\.\d+)?[a-zA-Z]`)
	sampleTime = time.Date(2024, time.February, 29, 23, 59, 58, 123e6, time.FixedZone("CET", 3600))
)

// deriveSamples returns a group of samples for each syntax that call passes to a standard parser.
func (index *Index) deriveSamples(call *ast.CallExpr) (groups [][]string) {
	argument, ok := stdlib.SyntaxArguments[index.getCalleeName(call)]
	if !ok || argument.Index >= len(call.Args) {
		return nil
	}
	arg := call.Args[argument.Index]
	switch argument.Kind {
	case stdlib.JSONTarget:
		return [][]string{{RenderJSON(index.info.TypeOf(arg))}}
	case stdlib.XMLTarget:
		return [][]string{{renderXML(index.info.TypeOf(arg))}}
	}
	for _, text := range index.evaluate(arg, 0) {
		switch argument.Kind {
		case stdlib.RegexpSyntax:
			groups = append(groups, listMatches(text))
		case stdlib.LayoutSyntax:
			groups = append(groups, []string{sampleTime.Format(text)})
		case stdlib.ScanSyntax:
			groups = append(groups, []string{formatVerb.ReplaceAllString(text, "1")})
		}
	}
	return groups
}

func (index *Index) getCalleeName(call *ast.CallExpr) string {
	fn := typeutil.StaticCallee(index.info, call)
	if fn == nil || fn.Pkg() == nil {
		return ""
	}
	return fn.Pkg().Path() + "." + b.FuncName(fn)
}

// evaluate returns the value of a string, or the elements of a list. An unknown part of a string is left out.
func (index *Index) evaluate(x ast.Expr, depth int) (texts []string) {
	if x == nil || depth > maxEvaluationDepth {
		return nil
	}
	if value := index.info.Types[x].Value; value != nil && value.Kind() == constant.String {
		return []string{constant.StringVal(value)}
	} else if value != nil {
		return []string{value.String()}
	}
	evaluateFirst := func(x ast.Expr) string { return cmp.Or(index.evaluate(x, depth+1)...) }
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		return index.evaluate(index.values[index.info.Uses[x]], depth+1)
	case *ast.IndexExpr:
		return index.evaluate(x.X, depth+1)
	case *ast.BinaryExpr:
		if x.Op == token.ADD {
			return []string{evaluateFirst(x.X) + evaluateFirst(x.Y)}
		}
	case *ast.CompositeLit:
		for _, element := range x.Elts {
			texts = append(texts, index.evaluate(element, depth+1)...)
		}
	case *ast.CallExpr:
		if index.getCalleeName(x) != "fmt.Sprintf" {
			return nil
		}
		args := x.Args
		return []string{formatVerb.ReplaceAllStringFunc(evaluateFirst(args[0]), func(string) string {
			if len(args) == 1 {
				return ""
			}
			args = args[1:]
			return evaluateFirst(args[0])
		})}
	}
	return texts
}

// listKeywords returns the short constant strings among the keys of a map, or the elements of a list.
func (index *Index) listKeywords(literal *ast.CompositeLit) (keywords []string) {
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Key
		}
		if value := index.info.Types[element].Value; value != nil && value.Kind() == constant.String && len(constant.StringVal(value)) <= maxKeywordLength {
			keywords = append(keywords, constant.StringVal(value))
		}
	}
	return keywords
}
