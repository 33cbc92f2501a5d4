package probe

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/internal/overlay/wire"
)

// textCall measures the two texts that a function of the standard library is to compare.
func (r *rewriter) textCall(call *ast.CallExpr) {
	function := textProbe(typeutil.StaticCallee(r.pkg.Info, call))
	if function == "" || len(call.Args) != 2 || !r.isText(call.Args[0]) || !r.isText(call.Args[1]) {
		return
	}
	site := r.site(call.Lparen, call, token.EQL, wire.Text, slices.ContainsFunc(call.Args, r.isConstant))
	r.open(call.Args[0].Pos(), fmt.Sprintf("%s.%s(%d, ", r.name, function, site))
	r.close(call.Args[1].End(), ")")
}

func (r *rewriter) isText(e ast.Expr) bool {
	t := r.pkg.Info.TypeOf(e).Underlying()
	return !r.pkg.Info.Types[e].IsNil() && (types.Identical(t, types.Typ[types.String]) || types.Identical(t, types.NewSlice(types.Typ[types.Byte])))
}

// textProbe returns the function of package trace that measures what callee compares, or "".
func textProbe(callee *types.Func) string {
	if callee == nil || callee.Pkg() == nil || callee.Signature().Recv() != nil {
		return ""
	}
	switch name := callee.Name(); {
	case !slices.Contains([]string{"bytes", "strings", "slices", "crypto/hmac", "crypto/subtle"}, callee.Pkg().Path()):
	case strings.HasSuffix(name, "Prefix"):
		return "Prefix"
	case strings.HasSuffix(name, "Suffix"):
		return "Suffix"
	case strings.HasPrefix(name, "Equal") || strings.HasSuffix(name, "Compare"):
		return "Whole"
	case slices.Contains([]string{"Contains", "Index", "LastIndex", "Cut", "Count", "Split"}, name):
		return "Inside"
	}
	return ""
}

// probeNumeral measures how far the text that package strconv is to parse is from a number. That package has no probes of its own.
func (r *rewriter) probeNumeral(call *ast.CallExpr) {
	callee := typeutil.StaticCallee(r.pkg.Info, call)
	if callee == nil || !slices.Contains([]string{"strconv.Atoi", "strconv.ParseInt", "strconv.ParseUint", "strconv.ParseFloat"}, callee.FullName()) {
		return
	}
	if text := call.Args[0]; r.isText(text) && !r.isConstant(text) {
		site := r.site(call.Lparen, call, token.EQL, wire.Text, false)
		r.Sites[site].IsNumeral = true
		r.open(text.Pos(), fmt.Sprintf("%s.Numeral(%d, ", r.name, site))
		r.close(text.End(), ")")
	}
}
