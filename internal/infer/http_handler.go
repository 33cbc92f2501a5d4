package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// A ServedHandler is a handler that a call of a function gives.
type ServedHandler struct {
	Finding
	// MuxInput is the index of the ServeMux on which the function registers routes. It is -1 if the handler derives from the first result.
	MuxInput int
	// Next is the parameter type of the first result if that is middleware, and otherwise nil.
	Next types.Type
	// Type is that of the handler.
	Type types.Type
}

// FindServedHandler returns the handler to which a test of f can send requests, or nil.
func (p *Package) FindServedHandler(f *Target) *ServedHandler {
	served := &ServedHandler{Finding: Finding{Subject: f.Name()}}
	served.MuxInput = slices.IndexFunc(f.Inputs, func(v *types.Var) bool { return isServeMux(v.Type()) })
	outputs := f.Outputs()
	if len(outputs) == 1 {
		served.Type = outputs[0].Type()
		if wrap, ok := served.Type.Underlying().(*types.Signature); ok && wrap.Params().Len() == 1 && wrap.Results().Len() == 1 && isDrawnHandler(wrap.Params().At(0).Type()) {
			served.Next, served.Type = wrap.Params().At(0).Type(), wrap.Results().At(0).Type()
		}
	}
	switch {
	case served.Type != nil && gotype.IsHandler(served.Type):
		served.MuxInput = -1
	case served.MuxInput >= 0:
		served.Next, served.Type = nil, f.Inputs[served.MuxInput].Type()
	default:
		return nil
	}
	if p.MachineFor(served.Type) != nil && gotype.HasServeHTTP(served.Type) && served.Next == nil {
		return nil // its call sequences serve requests
	}
	served.cite(servedHandlerRule.Explainf(f.Object.Pos(), "%s gives a %s", f.Name(), types.TypeString(served.Type, (*types.Package).Name)))
	// The effects of a function or of an interface are those of f, but not the effects of a concrete type's method.
	if !gotype.IsHandlerFunc(served.Type) && !types.IsInterface(served.Type) && !isServeMux(served.Type) {
		method, _, _ := types.LookupFieldOrMethod(served.Type, true, nil, "ServeHTTP")
		p.FindPartner(&served.Finding, f, method.(*types.Func))
	}
	return served
}

func isServeMux(t types.Type) bool {
	return boundaries.IsPointer(t) && gotype.IsNamed(boundaries.Pointee(t), "net/http", "ServeMux")
}

func isDrawnHandler(t types.Type) bool {
	return gotype.IsHandlerFunc(t) || gotype.IsNamed(t, "net/http", "Handler")
}

// CanReturnNil reports whether the first result of f can be nil without an error, as that of a lookup or a getter can.
func (f *Target) CanReturnNil() bool {
	cases, _ := boundaries.Cases(f.Summary.Returning(0, f.InputTerms()), nil)
	return slices.ContainsFunc(cases, func(c boundaries.Case) bool {
		isMade := c.Value.HasOp(boundaries.Boxed, boundaries.Closure, boundaries.Addr)
		return !isMade && (c.Value.Op != boundaries.Zero || !f.ReturnsError())
	})
}
