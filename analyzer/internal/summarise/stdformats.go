package summarise

import (
	"go/types"
	"slices"
	"uuid"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

func (f *frame) recordSamples(text *b.Term, samples []string) {
	for _, sample := range samples {
		f.boundary(b.Index, b.Equal(text, b.String(sample)))
	}
}

// noteFormat notes a call of a standard function that parses text or splits it at an implied separator.
func (f *frame) noteFormat(fn *types.Func, args []*b.Term) {
	if f.idle() || fn.Pkg() == nil || !slices.ContainsFunc(args, func(arg *b.Term) bool { return arg.Op != b.Const }) {
		return
	}
	name := fn.Pkg().Path() + "." + b.FuncName(fn)
	f.token(stdlib.ImpliedSeparators[name])
	if samples, parses := stdlib.FindParserSamples(name); parses {
		f.inheritText(&b.Summary{Samples: samples, Parses: true})
	}
}

// callJSON handles encoding/json, encoding/json/v2 and encoding/json/jsontext. A decoder is modelled as its reader.
func (f *frame) callJSON(model stdlib.Model, args []*b.Term) []*b.Term {
	switch model {
	case stdlib.ParseJSON:
		f.recordSamples(args[0], stdlib.JSONSamples)
	case stdlib.AppendJSON:
		f.recordSamples(args[1], stdlib.JSONSamples)
	case stdlib.ReformatJSON:
		f.recordSamples(f.read(b.New(b.Deref, b.BytesType, args[0])), stdlib.JSONSamples)
	case stdlib.NewJSONDecoder:
		return one(unbox(args[0]))
	case stdlib.ReadJSON:
		f.recordSamples(f.take(unbox(args[0]), nil), stdlib.JSONSamples)
	}
	return nil
}

// callUUID handles package uuid.
func (f *frame) callUUID(model stdlib.Model, site callSite) []*b.Term {
	args := site.args
	switch model {
	case stdlib.ParseUUID:
		f.recordSamples(args[len(args)-1], stdlib.UUIDSamples)
	case stdlib.Compare:
		return f.threeWay(args[0], args[1])
	case stdlib.NilUUID:
		return one(b.ZeroOf(f.kind(site.results.At(0).Type())))
	case stdlib.MaxUUID:
		maximum := uuid.Max()
		return one(b.String(string(maximum[:])))
	}
	return nil
}

func unbox(x *b.Term) *b.Term {
	for x.Op == b.Boxed {
		x = x.Args[0]
	}
	return x
}
