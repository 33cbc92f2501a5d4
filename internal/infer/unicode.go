package infer

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	unicodeTextRule = &Rule{"unicode-text", "a function from text to text knows of runes and also cuts strings by byte offsets, so valid UTF-8 stays valid"}
	byteTextRule    = &Rule{"byte-text", "the name or the documentation says that such a function works on bytes"}

	unicodeTopic  = newTopic(`rune|utf-?8|unicode|grapheme|multi-?byte`)
	byteTextTopic = newTopic(`byte|ascii|binary|decod|unescap|unquot|decrypt|decompress|pars|hash|raw|offset|latin|octal|hex`)
)

// findTextValidity claims that f does not cut a rune in two.
func (p *Package) findTextValidity(f *Target) []*Agreement {
	if len(f.Outputs()) != 1 || !gotype.IsString(gotype.Scalar(f.Results[0].Type())) || !gotype.AnyContains(f.Inputs, gotype.IsString) {
		return nil
	}
	isPlain := func(v *types.Var) bool {
		return gotype.IsString(v.Type()) || gotype.IsBool(v.Type()) || gotype.IsRune(v.Type()) || types.Identical(v.Type(), gotype.Int)
	}
	isSimple := gotype.IsString(f.Results[0].Type()) && !slices.ContainsFunc(f.Inputs, func(v *types.Var) bool { return !isPlain(v) })
	// Only the callers of an unexported function know which of its values are ASCII.
	if !isSimple && (!f.Object.Exported() || gotype.AnyContains(f.Inputs, mayHoldBytes)) {
		return nil
	}
	src := p.reachableFrom(f.Func)
	cutsString := hasNode(src, func(e *ast.SliceExpr) bool { return gotype.IsString(src.info.TypeOf(e.X)) })
	knowsRunes := src.decodesRunes() || unicodeTopic.matches(f.Doc) || f.Object.Exported() && src.changesCaseOfSlice()
	if !cutsString || !knowsRunes {
		return nil
	}
	a := newAgreement("representation", f, unicodeTextRule.Explainf(f.Object.Pos(), "%s knows of runes, and slices strings", f.Name()))
	result := newCall("result", f, listInputs(f, 0)...).result(0)
	if !gotype.IsString(result.Type()) {
		result = &StdCall{Path: "fmt", Name: "Sprintf", Args: []Value{Literal{"%s"}, result}, Returns: types.Typ[types.String]}
	}
	isValid := callStdPredicate("unicode/utf8", "ValidString", Conversion{result, types.Typ[types.String]})
	a.claimf(isValid, Literal{true}, "%s turns valid UTF-8 into valid UTF-8", f.Name())
	a.Domain = ValueDomain{Valid: true, Unicode: !isSimple}
	if words := byteTextTopic.find(nameToProse(f.Object.Name()), unicodeTopic.pattern().ReplaceAllString(f.Doc, "")); words != "" {
		a.reject(byteTextRule.explainKeyword(f.Object, words))
	}
	return []*Agreement{a}
}

// mayHoldBytes reports whether a value of type t can hold text that a test cannot restrict to valid UTF-8.
func mayHoldBytes(t types.Type) bool {
	return types.Identical(t, types.Typ[types.Byte]) || gotype.IsBehavior(t) || boundaries.Is[*types.Map](t) || isLinkedType(t)
}

// changesCaseOfSlice reports whether src passes a slice of a string to a function that maps runes, as in strings.ToUpper(s[:1]).
func (src funcSet) changesCaseOfSlice() bool {
	return hasNode(src, func(call *ast.CallExpr) bool {
		return isOneOf(src.calleeName(call), "strings.ToUpper", "strings.ToLower", "strings.ToTitle") && isNode[*ast.SliceExpr](call.Args[0])
	})
}
