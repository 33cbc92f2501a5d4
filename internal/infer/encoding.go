package infer

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	jsonOutputRule    = &Rule{"json-output", "a MarshalJSON method assembles its output itself, and package json requires that to be valid"}
	borrowedInputRule = &Rule{"borrowed-input", "a decoder of a standard interface stores a byte slice, and its caller may reuse the buffer"}

	retentionTopic = newTopic(`retain|alias|shar(?:e|ing)|view|ownership|reference|borrow|points? into`)
	// zeroCopyTopic has the phrases with a negation, which findAffirmed skips.
	zeroCopyTopic = newTopic(`zero.copy|(?:no|not|never|doesn.t|without|avoids?) (?:\w+ ){0,2}cop[iy]|(?:must|should) not (?:be )?(?:modif|chang|reus|mutat)`)
)

// findJSONValidity claims that the method MarshalJSON returns JSON.
func (p *Package) findJSONValidity(f *Target) []*Agreement {
	if f.Object.Name() != "MarshalJSON" || !f.IsMethod() || len(f.Inputs) != 1 || len(f.Results) != 2 || !f.ReturnsError() || !gotype.IsBytes(f.Results[0].Type()) {
		return nil
	}
	body := p.bodyOf(f.Func)
	returnsOwnText := hasNode(body, func(r *ast.ReturnStmt) bool {
		if len(r.Results) == 0 {
			return true
		}
		call, isCall := r.Results[0].(*ast.CallExpr)
		isConstant := isCall && len(call.Args) == 1 && body.constantValue(call.Args[0]) != nil
		return !body.info.Types[r.Results[0]].IsNil() && !isConstant && !(isCall && body.calleeName(call) == "json.Marshal")
	})
	// The caller vouches for text that a value holds in encoded form.
	receiver := f.Inputs[0].Type()
	if !returnsOwnText || gotype.Contains(receiver, gotype.IsBytes) || hasWord(p.typeDoc(receiver), "raw", "literal", "number") || body.emitsUnquotedText(f.Object.Signature().Recv()) {
		return nil
	}
	a := newAgreement("interface", f, jsonOutputRule.Explainf(f.Object.Pos(), "%s implements json.Marshaler", f.Name()))
	encoded := newCall("encoded", f, listInputs(f, 0)...).result(0)
	a.claimf(callStdPredicate("encoding/json", "Valid", encoded), Literal{true}, "%s returns valid JSON", f.Name())
	a.Domain = ValueDomain{Valid: true, Unicode: true, Moderate: true} // JSON has no NaN or infinity
	return []*Agreement{a}
}

// emitsUnquotedText reports whether src returns a string of receiver as it is, or appends one to a constant that opens no JSON string.
func (src funcSet) emitsUnquotedText(receiver *types.Var) bool {
	isStoredText := func(e ast.Expr) bool {
		return (isNode[*ast.Ident](e) || isNode[*ast.SelectorExpr](e)) && gotype.IsString(src.info.TypeOf(e)) && src.refersTo(e, receiver)
	}
	for _, o := range src.operations(token.ADD) {
		left := o.x
		if sum, isSum := left.(*ast.BinaryExpr); isSum {
			left = sum.Y
		}
		if prefix := src.constantValue(left); prefix != nil && isStoredText(o.y) && !strings.HasSuffix(constant.StringVal(prefix), `"`) {
			return true
		}
	}
	return hasNode(src, func(r *ast.ReturnStmt) bool {
		if len(r.Results) == 0 {
			return false
		}
		call, isCall := r.Results[0].(*ast.CallExpr)
		return isCall && src.info.Types[call.Fun].IsType() && isStoredText(call.Args[0])
	})
}

// findInputRetention claims that a decoder copies its input, as packages encoding, json and sql require.
func (p *Package) findInputRetention(f *Target) []*Agreement {
	isStandard := isOneOf(f.Object.Name(), "UnmarshalBinary", "UnmarshalText", "UnmarshalJSON", "GobDecode")
	if !isStandard || !f.IsMethod() || len(f.Inputs) != 2 || !boundaries.IsPointer(f.Inputs[0].Type()) || !gotype.IsBytes(f.Inputs[1].Type()) {
		return nil
	}
	if !gotype.Contains(f.Inputs[0].Type(), gotype.IsBytes) || !p.reachableFrom(f.Func).storesBytes() {
		return nil
	}
	a := newAgreement("independence", f, borrowedInputRule.Explainf(f.Object.Pos(), "%s stores a byte slice", f.Name()))
	call := newCall("", f, listInputs(f, 0)...)
	before := &Snapshot{call.argumentAfter(0)}
	claim := a.claimf(call.argumentAfter(0), before, "%s copies what it keeps of %s", f.Name(), f.Inputs[1].Name())
	claim.Steps, claim.IsIdentical = []Value{before, &Cleared{call.argumentAfter(1)}}, true
	docs := []string{f.Doc, p.typeDoc(f.Inputs[0].Type())}
	if words := cmp.Or(zeroCopyTopic.find(docs...), retentionTopic.findAffirmed(docs...)); words != "" {
		a.reject(sharingRule.explainKeyword(f.Object, words))
	}
	return []*Agreement{a}
}

// storesBytes reports whether src puts a variable of type []byte, or a part of one, in a field, or behind a pointer.
func (src funcSet) storesBytes() bool {
	isShared := func(e ast.Expr) bool {
		if call, isCall := e.(*ast.CallExpr); isCall && src.info.Types[call.Fun].IsType() {
			e = call.Args[0]
		}
		if slice, isSlice := e.(*ast.SliceExpr); isSlice {
			e = slice.X
		}
		t := src.info.TypeOf(e)
		return t != nil && gotype.IsBytes(t) && isNode[*ast.Ident](e)
	}
	return hasNode(src, func(e *ast.KeyValueExpr) bool { return isShared(e.Value) }) || hasNode(src, func(s *ast.AssignStmt) bool {
		return !isNode[*ast.Ident](s.Lhs[0]) && isShared(s.Rhs[0])
	})
}

func callStdPredicate(path, name string, arg Value) *StdCall {
	return &StdCall{Path: path, Name: name, Args: []Value{arg}, Returns: types.Typ[types.Bool]}
}
