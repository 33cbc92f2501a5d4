package infer

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// findDomain says which values of type t the encoder can be trusted to take, and why if that is not all.
func (p *Package) findDomain(k *Codec, t types.Type) (Domain, string) {
	validates := p.validatesArguments(k.Encoder.Target)
	isForeign := func(t types.Type) bool { return gotype.IsOpaque(t) && p.DeclarationOf(t) == nil && !isBigNumber(t) }
	plainBytes := gotype.IsBytes(t) && boundaries.NameOf(t) == nil
	unbounded := gotype.Contains(t, gotype.IsString) || boundaries.Is[*types.Slice](t) && !plainBytes || boundaries.Is[*types.Map](t)
	switch {
	case gotype.Contains(t, gotype.AnyOf(gotype.IsBehavior, gotype.IsTime, isForeign)):
		return ParsedValues, "a value holds a time, an interface or the private state of another package"
	case gotype.Contains(t, isRawEncoding):
		return ParsedValues, "a value holds bytes that must be an encoding themselves"
	case p.isEnum(t), isBigNumber(t):
		return AllValues, ""
	case k.kind != losslessPair && gotype.IsOpaque(t):
		return p.findBuiltDomain(k, t)
	case k.kind == joinPair && p.escapesElements(k):
		return AllValues, ""
	case k.kind != losslessPair && unbounded && !(validates && k.kind == formatPair):
		return ParsedValues, "a value may hold the separators of the format"
	case gotype.Contains(t, gotype.IsString) && k.Encoder.Constructor != nil && p.reachableFrom(k.Encoder.Func).isLineOriented():
		return ParsedValues, "the encoder may rewrite line endings"
	case !validates && p.fixesLength(k, t):
		return ParsedValues, "the decoder fixes the length of a list"
	case gotype.IsBytes(t) && !plainBytes && p.returnsValueAsIs(k):
		return DecodableValues, "the value is its own encoding, which only the decoder checks"
	case !gotype.Contains(t, boundaries.Is[*types.Struct]):
		return AllValues, ""
	case gotype.IsOpaque(t):
		return p.findBuiltDomain(k, t)
	case p.hasDependentFields(k, t):
		return ParsedValues, "one field decides whether another is written"
	case !validates && (k.kind != losslessPair || p.wrapsString(k) || p.packsFields(k)):
		return ParsedValues, "the encoder formats or packs fields that it does not check"
	case p.masksUncheckedField(k):
		return ParsedValues, "the encoder masks a field that it does not check"
	case validates || !p.checksValues(k):
		return AllValues, ""
	}
	return DecodableValues, "only the decoder checks the fields"
}

// isRawEncoding reports whether t is a type such as RawMessage.
func isRawEncoding(t types.Type) bool {
	return gotype.IsBytes(t) && boundaries.NameOf(t) != nil && isOneOf(boundaries.NameOf(t).Name(), "RawMessage", "RawValue", "RawJSON")
}

// returnsValueAsIs reports whether the encoder calls nothing, while the decoder can reject its input.
func (p *Package) returnsValueAsIs(k *Codec) bool {
	src := p.bodyOf(k.Encoder.Func)
	hasCall := hasNode(src, func(call *ast.CallExpr) bool { return !src.info.Types[call.Fun].IsType() })
	return !hasCall && p.validatesArguments(k.Decoder.Target)
}

// fixesLength reports whether the decoder gives a list in t a length that it
// does not read, but takes from a constant or a setting, as for a point's coordinates.
func (p *Package) fixesLength(k *Codec, t types.Type) bool {
	return slices.ContainsFunc(p.reachableFrom(k.Decoder.Func).funcs, func(f *boundaries.Func) bool {
		src := p.bodyOf(f)
		return hasNode(src, func(call *ast.CallExpr) bool {
			if src.calleeName(call) != "make" || len(call.Args) != 2 {
				return false
			}
			list, length := src.info.TypeOf(call), call.Args[1]
			inValue := gotype.Contains(t, func(part types.Type) bool { return types.Identical(part, list) })
			if !inValue || !boundaries.Is[*types.Slice](list) || gotype.IsBytes(list) {
				return false
			}
			if n := src.constantValue(length); n != nil {
				return constant.Sign(n) > 0
			}
			field, ok := length.(*ast.SelectorExpr)
			recv := f.Object.Signature().Recv()
			return ok && recv != nil && !boundaries.IsPointer(recv.Type()) && src.refersTo(field.X, recv)
		})
	})
}

// escapesElements reports whether the encoder takes one list, and quotes or escapes the text in it.
func (p *Package) escapesElements(k *Codec) bool {
	src := p.reachableFrom(k.Encoder.Func)
	hasEscape := func(text string) bool { return strings.Contains(text, `\`) || strings.Contains(text, "%q") }
	escapes := src.callsNameWith("quote", "escape") || slices.ContainsFunc(src.literals(), hasEscape)
	return len(k.ValueInputs) == 1 && boundaries.IsText(gotype.Scalar(k.ValueType())) && escapes
}

// checksValues reports whether the decoder may refuse a well-formed encoding
// because of what a field holds.
func (p *Package) checksValues(k *Codec) bool {
	src := p.reachableFrom(k.Decoder.Func)
	return p.validatesArguments(k.Decoder.Target) && (src.branchesOn(p.reachableFrom(k.Encoder.Func).fieldsUsed()...) ||
		src.callsNameWith("valid", "validate", "check") ||
		hasNode[*ast.SwitchStmt](src, nil))
}

// wrapsString reports whether the encoder has the text from its value's String
// method, which cannot refuse a value and so is only meant for valid ones.
func (p *Package) wrapsString(k *Codec) bool {
	src, value := p.bodyOf(k.Encoder.Func), boundaries.Inputs(k.Encoder.Object)[k.ValueInputs[0]]
	return hasNode(src, func(e *ast.SelectorExpr) bool {
		return e.Sel.Name == "String" && isNode[*ast.Ident](e.X) && src.refersTo(e.X, value)
	})
}

var sizedInteger = regexp.MustCompile(`^(?:u|i|u?int)(\d+)$`)

// isEncodingTooNarrow reports whether the encoding has fewer bits than the values.
func (p *Package) isEncodingTooNarrow(k *Codec) bool {
	bits := 0
	for _, v := range k.ValueVars() {
		if gotype.IsNumber(v.Type()) && !p.isEnum(v.Type()) {
			bits += gotype.BitSize(v.Type())
		}
	}
	for _, w := range splitWords(k.Encoder.Object.Name()) {
		if m := sizedInteger.FindStringSubmatch(w); m != nil {
			n, _ := strconv.Atoi(m[1])
			return n < bits
		}
	}
	if gotype.IsNumber(k.Encoding) {
		return gotype.BitSize(k.Encoding) < bits || gotype.AnyContains(k.ValueVars(), boundaries.IsText)
	}
	return boundaries.Is[*types.Array](k.Encoding) && gotype.BitSize(k.Encoding) < bits
}
