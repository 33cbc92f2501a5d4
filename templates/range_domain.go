package templates

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// The largest plausible settings of a retry policy. With them, only exponential growth overflows a duration.
const (
	maxDelayHours   = 24
	maxAttemptCount = 1000
	maxDelayFactor  = 100
)

// assumeDomain discards the cases whose inputs are outside the domain of r.
func (d *builder) assumeDomain(r *infer.Range, in []jen.Code) {
	if r.NonNil {
		return
	}
	for i, v := range r.Inputs {
		// The hidden state of a value is for its own code to keep in range, unless it holds settings.
		if !gotype.IsOpaque(v.Type()) || r.Domain == infer.DelayInputs {
			d.restrict(in[i], v.Type(), d.restrictToDomain(r.Domain), d.listed, d.valid(r.Target))
		}
	}
}

// restrictToDomain returns the restriction of numbers to domain.
func (d *builder) restrictToDomain(domain infer.InputDomain) restriction {
	return func(v jen.Code, t types.Type) jen.Code {
		var limit jen.Code
		switch {
		case domain == infer.FiniteInputs:
			return d.finite(v, t)
		case !gotype.IsNumber(t), gotype.IsUnsigned(t) && (domain != infer.DelayInputs || gotype.BitSize(t) == 8):
			return nil
		case domain == infer.DelayInputs && gotype.IsNamed(t, "time", "Duration"):
			limit = jen.Lit(maxDelayHours).Op("*").Qual("time", "Hour")
		case domain == infer.DelayInputs && gotype.IsFloat(t):
			limit = jen.Lit(maxDelayFactor)
		case domain == infer.DelayInputs && gotype.BitSize(t) > 8:
			limit = jen.Lit(maxAttemptCount)
		case gotype.IsFloat(t):
			limit = jen.Id("1e6")
		default:
			limit = jen.Lit(1).Op("<<").Lit(gotype.BitSize(t)/2 - 2)
		}
		upper := op(v, "<=", limit)
		switch {
		case gotype.IsUnsigned(t):
			return upper
		case domain == infer.SmallInputs:
			return jen.Op("-").Add(limit).Op("<=").Add(v).Op("&&").Add(upper)
		}
		return jen.Lit(0).Op("<=").Add(v).Op("&&").Add(upper)
	}
}
