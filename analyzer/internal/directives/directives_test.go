package directives

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/randgen/randgen/boundaries"
)

const prelude = `package p
import (
	"strings"
	_ "math"
)
var _ = strings.ToUpper
const limit = 10
type Queue struct{ count int }
func (q *Queue) Len() int { return q.count }
func (q *Queue) addSlow(n int) {}
func sumSlow(xs []int, scale uint8) (int, error) { return 0, nil }
`

const (
	sum   = "func Sum(xs []int, scale uint8) (int, error) { local := 0; return local, nil }"
	add   = "func (q *Queue) Add(n int) {}"
	upper = "func Upper(s string) (out string) { return }"
	most  = "func Most[S ~[]E, E ~int | ~float64](xs S) E { return xs[0] }"
)

var imports = importer.Default()

// load reads the directives of a package that ends in src.
func load(t *testing.T, src string) *boundaries.Package {
	t.Helper()
	pkg := &boundaries.Package{Fset: token.NewFileSet(), Info: &types.Info{
		Defs:   map[*ast.Ident]types.Object{},
		Scopes: map[ast.Node]*types.Scope{},
	}}
	syntax, err := parser.ParseFile(pkg.Fset, "p.go", prelude+src, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	if pkg.Types, err = (&types.Config{Importer: imports}).Check("p", pkg.Fset, []*ast.File{syntax}, pkg.Info); err != nil {
		t.Fatal(err)
	}
	file := &boundaries.File{Name: "p.go", Syntax: syntax}
	pkg.Files = []*boundaries.File{file}
	for n := range ast.Preorder(syntax) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			pkg.Funcs = append(pkg.Funcs, &boundaries.Func{Object: pkg.Info.Defs[n.Name].(*types.Func), File: file, Decl: n})
		case *ast.TypeSpec:
			pkg.Named = append(pkg.Named, &boundaries.Named{Object: pkg.Info.Defs[n.Name].(*types.TypeName), File: file})
		}
	}
	Read(pkg)
	return pkg
}

func describe(c boundaries.Contract) string {
	var parts []string
	say := func(args ...any) { parts = append(parts, strings.TrimSpace(fmt.Sprintln(args...))) }
	for _, e := range append(c.Requires, c.Ensures...) {
		say(e.Text)
	}
	for _, v := range c.Values {
		for _, e := range v.List {
			say(v.Param.Name() + "=" + e.Text)
		}
	}
	for _, m := range c.Metamorphics {
		say(m.Relation, len(m.Params), m.By != nil, m.Claim != nil, m.Tolerance != nil, m.Outcome)
		if m.Statistical {
			say("statistical")
		}
	}
	for _, fn := range []*types.Func{c.Reference, c.Inverse} {
		if fn != nil {
			say(fn.FullName())
		}
	}
	if c.Weight != 0 || c.Skips != nil || c.Allow != "" {
		say(c.Weight, c.Skips, c.Allow)
	}
	return strings.Join(parts, "; ")
}

func TestRightDirectives(t *testing.T) {
	for _, tt := range []struct{ directive, decl, want string }{
		{"require len(xs) < limit // why", sum, "len(xs) < limit"},
		{"require \t scale < math.MaxInt8 \r", sum, "scale < math.MaxInt8"},
		{"ensure err != nil || result >= old(xs[0])", sum, "err != nil || result >= old(xs[0])"},
		{"ensure q.count == old(q.Len())+n", add, "q.count == old(q.Len())+n"},
		{`ensure !strings.Contains(out, "//")`, upper, `!strings.Contains(out, "//")`},
		{"values n 1 -2, limit - 1 1<<3", add, "n=1; n=-2; n=limit - 1; n=1<<3"},
		{`values s "a, b" "c"`, upper, `s="a, b"; s="c"`},
		{"values xs nil []int{1, 2}", sum, "xs=nil; xs=[]int{1, 2}"},
		{"reference sumSlow", sum, "p.sumSlow"},
		{"reference addSlow", add, "(*p.Queue).addSlow"},
		{"reference (*Queue).addSlow", add, "(*p.Queue).addSlow"},
		{"inverse strings.ToLower", upper, "strings.ToLower"},
		{"inverse Upper", upper, "p.Upper"},
		{"weight 5", add, "5 map[]"},
		{"skip order by design", sum, "0 map[order:by design]"},
		{"skip too slow", sum, "0 map[:too slow]"},
		{"allow reads a file", sum, "0 map[] reads a file"},
		{"metamorphic permute xs", sum, "permute 1 false false false unchanged"},
		{"metamorphic multiply xs by -2 scales within 1e-3", sum, "multiply 1 true false true scales"},
		{"metamorphic add xs: result == old(result)+k*len(xs[0:])", sum, "add 1 false true false"},
		{"metamorphic add xs shifts statistically within 0.1", sum, "add 1 false false true shifts; statistical"},
		{"metamorphic permute xs within 0.1 statistically", sum, "permute 1 false false true unchanged; statistical"},
		{"metamorphic include xs grows", most, "include 1 false false false grows"},
	} {
		pkg := load(t, prefix+tt.directive+"\n"+tt.decl)
		if got := describe(pkg.Funcs[len(pkg.Funcs)-1].Contract); got != tt.want || pkg.Problems != nil {
			t.Errorf("%s: got %q and problems %v, want %q", tt.directive, got, pkg.Problems, tt.want)
		}
	}
}

func TestDirectivesOnTypes(t *testing.T) {
	pkg := load(t, "//randgen:skip container evicts\ntype A int\ntype (\n//randgen:allow safe\nB int\nC int\n)")
	var got []string
	for _, n := range pkg.Named[1:] {
		got = append(got, describe(n.Contract))
	}
	if diff := cmp.Diff([]string{"0 map[container:evicts]", "0 map[] safe", ""}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWrongDirectives(t *testing.T) {
	// The problem must start at the ‸.
	for _, tt := range []struct{ comment, decl, want string }{
		{"//randgen:‸requires true", sum, "did you mean require?"},
		{"‸// randgen:require true", sum, "did you mean //randgen:require?"},
		{"‸//randgen: require true", sum, "did you mean //randgen:require?"},
		{"‸//rangen:ensure true", sum, "did you mean //randgen:ensure?"},
		{"‸//randgen:require true\n", sum, "attached to nothing"},
		{"‸//randgen:skip no", "var v int", "attached to nothing"},
		{"//randgen:‸weight 2", "type T int", "not on a type"},
		{"//randgen:require‸", sum, "want an expression"},
		{"//randgen:require ‸scale", sum, "not a condition"},
		{"//randgen:require ‸scael > 0", sum, "did you mean scale?"},
		{"//randgen:require ‸local > 0", sum, "undefined: local"},
		{`//randgen:require ‸out != ""`, upper, "undefined: out"},
		{"//randgen:require q.‸cuont > 0", add, "did you mean count?"},
		{"//randgen:require ‸unicode.IsUpper(1)", add, "must import it"},
		{"//randgen:require true‸); panic(1", sum, "expected 'EOF'"},
		{"//randgen:values scale 1 ‸256", sum, "not a value of type uint8"},
		{"//randgen:values ‸sacle 1", sum, "did you mean scale?"},
		{"//randgen:values ‸scale", sum, "want the values"},
		{"//randgen:weight ‸0", sum, "from 1 to"},
		{"//randgen:skip ‸round-trip lossy", sum, "did you mean roundtrip?"},
		{"//randgen:skip ‸crash", sum, "want a reason"},
		{"//randgen:allow‸", sum, "want a reason"},
		{"//randgen:reference ‸sumSlwo", sum, "did you mean sumSlow?"},
		{"//randgen:reference ‸sumSlow", upper, "must take and return"},
		{"//randgen:reference ‸limit", sum, "not a declared function"},
		{"//randgen:inverse ‸strings.ToLowr", upper, "did you mean ToLower?"},
		{"//randgen:inverse ‸sumSlow", upper, "must take what"},
		{"//randgen:metamorphic ‸permutes xs", sum, "did you mean permute?"},
		{"//randgen:metamorphic permute ‸scale", sum, "applies to slices"},
		{"//randgen:metamorphic add xs ‸shift", sum, "did you mean shifts?"},
		{"//randgen:metamorphic permute xs ‸statisticaly", sum, "did you mean statistically?"},
		{"//randgen:metamorphic add xs statistically ‸shifts", sum, "after statistically"},
		{"//randgen:metamorphic add xs ‸statistically: result > 0", sum, "needs an outcome"},
		{"//randgen:metamorphic permute xs ‸scales", sum, "no amount"},
		{"//randgen:metamorphic add n ‸grows", add, "has no result"},
		{"//randgen:metamorphic add xs within ‸NaN", sum, "want a tolerance"},
	} {
		before, after, _ := strings.Cut(tt.comment, "‸")
		pkg := load(t, before+after+"\n"+tt.decl)
		if len(pkg.Problems) != 1 {
			t.Errorf("%s: got problems %v, want one", tt.comment, pkg.Problems)
			continue
		}
		p := pkg.Problems[0]
		if column := pkg.Fset.Position(p.Pos).Column; column != len(before)+1 || !strings.Contains(p.Message, tt.want) {
			t.Errorf("%s: got %q at column %d, want %q", tt.comment, p.Message, column, tt.want)
		}
	}
}

func TestProseIsNoDirective(t *testing.T) {
	pkg := load(t, "// randgen: writes tests. Use\n//\n//\t//randgen:skip REASON\n//\n// or randgen:allow.\n//go:noinline\n"+sum)
	if pkg.Problems != nil {
		t.Error(pkg.Problems)
	}
}
