package infer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var floatPrecision = regexp.MustCompile(`%[-+# 0-9]*(?:\.[0-9*]*[efgEFG]|[efEF])`)

// losesDetail reports whether the code rounds, truncates or normalises.
func (p *Package) losesDetail(k *Codec) bool {
	src := p.reachableFrom(k.Encoder.Func)
	vars := k.ValueVars()
	narrows := func(from, to types.Type) bool {
		return gotype.IsFloat(from) && (gotype.IsInteger(to) || gotype.IsFloat(to) && gotype.BitSize(to) < gotype.BitSize(from))
	}
	widens := func(from, to types.Type) bool { return gotype.IsInteger(from) && gotype.IsFloat(to) }
	switch {
	case src.formatsWithPrecision() || src.calls("time.Round", "time.Truncate", "time.Hours", "time.Minutes", "time.Seconds", "time.Milliseconds", "time.Microseconds"):
		return true
	case gotype.AnyContains(vars, gotype.IsFloat) && (src.computesWithFloats() || src.converts(narrows)):
		return true
	case gotype.AnyContains(vars, gotype.IsString) && (src.normalizesText() || p.reachableFrom(k.Decoder.Func).normalizesText() && k.kind != losslessPair):
		return true
	case gotype.AnyContains(vars, isBigNumber) && p.hasEquality(k.Encoder.Target, k.ValueType()):
		return false // a type with arbitrary precision divides to extract digits
	case k.kind != losslessPair && src.converts(widens):
		return true
	}
	// A quotient whose remainder is never taken has lost it.
	return slices.ContainsFunc(src.operations(token.QUO), func(q operation) bool {
		_, isSelector := q.x.(*ast.SelectorExpr)
		scalesField := isSelector && src.refersTo(q.x, gotype.Fields(k.ValueType())...) && src.constantValue(q.y) != nil
		if k.kind == losslessPair && !scalesField && !gotype.IsNamed(src.info.TypeOf(q.x), "time", "Duration") {
			return false // more likely a size
		}
		dividend := src.info.TypeOf(q.x).Underlying()
		isValueType := gotype.AnyContains(vars, func(t types.Type) bool { return types.Identical(t.Underlying(), dividend) })
		if types.Identical(dividend, gotype.Int) && !isValueType && !gotype.AnyContains(vars, gotype.IsTime) && !src.refersTo(q.x, append(src.fieldsUsed(), boundaries.Inputs(k.Encoder.Object)...)...) {
			return false // a length or an index
		}
		divisor := func(x, _ ast.Expr) bool {
			a, b := src.constantValue(x), src.constantValue(q.y)
			return types.ExprString(x) == types.ExprString(q.y) || a != nil && b != nil && a.ExactString() == b.ExactString()
		}
		return !src.hasOperation(divisor, token.REM, token.MUL)
	})
}

// formatsWithPrecision reports whether src prints a float with a fixed number of digits.
func (src funcSet) formatsWithPrecision() bool {
	return slices.ContainsFunc(src.literals(), floatPrecision.MatchString) || hasNode(src, func(call *ast.CallExpr) bool {
		if !isOneOf(src.calleeName(call), "strconv.FormatFloat", "strconv.AppendFloat") {
			return false
		}
		prec := src.constantValue(call.Args[len(call.Args)-2])
		return prec == nil || constant.Sign(prec) >= 0
	})
}

// ignoresValue reports whether the encoder never reads its values, beyond the size of a text.
func (p *Package) ignoresValue(k *Codec) bool {
	src := p.bodyOf(k.Encoder.Func)
	if k.Encoder.Decl == nil || k.Encoder.Decl.Body == nil {
		return false
	}
	measured := map[ast.Expr]bool{}
	for call := range nodesOf[*ast.CallExpr](src) {
		if src.calleeName(call) == "len" {
			measured[call.Args[0]] = true
		}
	}
	for _, o := range src.operations(token.EQL, token.NEQ) {
		measured[o.x] = isOneOf(types.ExprString(o.y), `""`, "nil")
	}
	return !slices.ContainsFunc(k.ValueInputs, func(j int) bool {
		v := boundaries.Inputs(k.Encoder.Object)[j]
		return hasNode(src, func(id *ast.Ident) bool { return src.refersTo(id, v) && !(measured[id] && boundaries.IsText(v.Type())) })
	})
}

var (
	formatVerb = regexp.MustCompile(`%[-+# 0-9.*]*[a-zA-Z]`)
	decoration = regexp.MustCompile(`[a-zA-Z]{3,}|[{(\[<=]`)
)

// isParseableString reports whether String writes the language that Parse reads,
// rather than a description.
func (p *Package) isParseableString(k *Codec) bool {
	t := k.ValueType()
	// Beside String, a method that is documented as readable is for people.
	isDisplayForm := k.Encoder.IsMethod() && startsWithWord(k.Encoder.Object.Name(), "format") && p.hasMethodNamed(t, "String") && displayTopic.matches(k.Encoder.Doc)
	switch {
	case isDisplayForm:
		return false
	case k.kind != stringPair || mentionsName(k.Encoder.Doc, k.Decoder.Object.Name()) || strings.Contains(k.Decoder.Doc, "."+k.Encoder.Object.Name()):
		return true
	case displayTopic.matches(k.Encoder.Doc):
		return false
	case p.isEnum(t):
		return true
	case slices.ContainsFunc(gotype.Fields(t), func(field *types.Var) bool { return field.Name() == "Raw" }): // it has the syntax, and String the content
		return false
	}
	if hidden := p.reachableFrom(k.Encoder.Func).unusedFields(t); len(hidden) > len(gotype.Fields(t))/2 {
		return false
	}
	known := strings.Join(p.reachableFrom(k.Decoder.Func).literals(), " ")
	return !slices.ContainsFunc(p.bodyOf(k.Encoder.Func).literals(), func(text string) bool {
		marks := decoration.FindAllString(formatVerb.ReplaceAllString(text, " "), -1)
		return formatVerb.MatchString(text) && slices.ContainsFunc(marks, func(s string) bool { return !strings.Contains(known, s) })
	})
}
