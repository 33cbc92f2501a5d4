package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
)

// drawReader declares the reader for a decoder that takes one, in a test of f. Its read sizes are
// inputs of the case, so it is drawn and noted before any call that can fail.
func (x codecBuilder) drawReader(f *Target) codecBuilder {
	if !x.ReadsStream() {
		return x
	}
	// The reproducer declares it beside the inputs of f.
	for x.readerName == "" || slices.ContainsFunc(f.Inputs, func(v *types.Var) bool { return v.Name() == x.readerName }) {
		x.readerName = x.name("source")
	}
	x.emit(jen.Id(x.readerName).Op(":=").Add(x.env.Prop("NewReader")).Call(x.source(), jen.Nil()))
	x.note(x.readerName, jen.Id(x.readerName))
	return x
}

// fillReader returns the reader, after making wire its data.
func (x codecBuilder) fillReader(wire jen.Code) jen.Code {
	x.emit(op(jen.Id(x.readerName).Dot("Data"), "=", x.convert(wire, x.Encoding, gotype.Bytes)))
	return jen.Id(x.readerName)
}

// requireRead is requireSuccess for a call of a decoder. The reader may return
// nothing once, as io.Reader allows, and a decoder may then report io.ErrNoProgress.
func (x codecBuilder) requireRead(v status, claim string) {
	if x.readerName != "" && v.isError {
		x.assume(jen.Op("!").Id(x.readerName).Dot("CausedError").Call(v.value))
	}
	x.requireSuccess(v, claim)
}

// forReproducer returns x with r, the builder of its reproducer.
func (x codecBuilder) forReproducer(r *builder) codecBuilder {
	r.taken[x.readerName] = true
	x.builder = r
	return x
}
