package infer

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var structInputRule = &Rule{"tagged-struct", "a function that takes one value of type any, reads struct tags and returns an error gets structs of drawn types"}

// A StructInput is a parameter of type any that is meant for the caller's structs.
type StructInput struct {
	Evidence
	Index int
	// TagKey is the key of the tags that the function reads.
	TagKey string
	// IsDestination is set if the function fills the struct, and so needs a pointer.
	IsDestination bool
}

// FindStructInput returns the input of f that takes structs, or nil.
func (index *PackageIndex) FindStructInput(f *Target) *StructInput {
	var input *StructInput
	for i, v := range boundaries.Inputs(f.Object) {
		if !isEmptyInterface(v.Type()) {
			continue
		}
		if input != nil {
			return nil
		}
		input = &StructInput{Index: i}
	}
	if input == nil || !f.ReturnsError() || len(f.Contract.Values) > 0 {
		return nil
	}
	src := funcSet{index.pkg.Info, index.ListReachable(f.Func)}
	name := f.Object.Name()
	isEncoder, isDecoder := hasWord(name, "marshal", "encode"), hasWord(name, "unmarshal", "decode")
	input.TagKey = src.findTagKey(index.pkg.Types.Name())
	// A codec may reach the tags through closures or a table of functions.
	if isOneOf(name, "Marshal", "Encode", "Unmarshal", "Decode") && input.TagKey == "" && src.calls("reflect.ValueOf") {
		input.TagKey = funcSet{index.pkg.Info, index.listFuncs()}.findTagKey(index.pkg.Types.Name())
	}
	if input.TagKey == "" {
		return nil
	}
	// An encoder may share its code for struct fields with a decoder.
	input.IsDestination = isDecoder || !isEncoder && src.calls("reflect.Set")
	input.Evidence = structInputRule.Explainf(f.Object.Pos(), "%s reads struct tags", f.Name())
	return input
}

// listFuncs returns the functions outside test files, in source order.
func (index *PackageIndex) listFuncs() []*boundaries.Func {
	return slices.DeleteFunc(slices.Clone(index.pkg.Funcs), func(f *boundaries.Func) bool { return f.File.Test })
}

func isEmptyInterface(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && iface.Empty() && !gotype.IsTypeParam(t)
}

// findTagKey returns the key of the first struct tag that src reads, fallback if that is no constant, or "" if it reads none.
func (src funcSet) findTagKey(fallback string) string {
	for call := range nodesOf[*ast.CallExpr](src) {
		method, isMethod := call.Fun.(*ast.SelectorExpr)
		if !isMethod || !isOneOf(src.calleeName(call), "reflect.Get", "reflect.Lookup") || !gotype.IsNamed(src.info.TypeOf(method.X), "reflect", "StructTag") {
			continue
		}
		if key := src.constantValue(call.Args[0]); key != nil {
			return constant.StringVal(key)
		}
		return fallback
	}
	return ""
}

// pairsStructInputs reports whether the encoder of k reads a struct from its input at encoderIndex, and the decoder fills one at decoderIndex.
func (p *Package) pairsStructInputs(k *Codec, encoderIndex, decoderIndex int) bool {
	source, destination := p.index.FindStructInput(k.Encoder.Target), p.index.FindStructInput(k.Decoder.Target)
	return source != nil && source.Index == encoderIndex && !source.IsDestination && destination != nil && destination.Index == decoderIndex && destination.IsDestination
}
