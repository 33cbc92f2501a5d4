package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var nondeterminismRule = &Rule{"nondeterministic-result", "equal arguments can give different results, so two calls cannot be compared"}

// isNondeterministic reports whether equal arguments can give f different results.
func (p *Package) isNondeterministic(f *Target) bool {
	src := p.reachableFrom(f.Func)
	listsMap := (src.rangesOver(boundaries.Is[*types.Map]) || src.calls("maps.Keys", "maps.Values")) && !src.calls("sort.", "slices.Sort")
	return f.SideEffects.Varies || listsMap && gotype.AnyContains(f.Results, boundaries.IsList)
}

func explainNondeterminism(f *Target) Evidence {
	return nondeterminismRule.Explainf(f.Object.Pos(), "the result of %s does not follow from its arguments", f.Name())
}

// MayVary reports whether the same calls can build different values of type t, as with a constructor that reads the clock.
func (p *Package) MayVary(t types.Type) bool {
	return slices.ContainsFunc(p.targets, func(f *Target) bool {
		if !f.SideEffects.Varies {
			return false
		}
		return gotype.Contains(t, func(part types.Type) bool {
			name := boundaries.NameOf(part)
			return name != nil && (name == f.receiverName() || len(f.Results) > 0 && name == boundaries.NameOf(f.Results[0].Type()))
		})
	})
}

// MayPanic reports whether f documents a panic or a precondition, or calls panic.
func (p *Package) MayPanic(f *Target) bool {
	return len(ParseDocContract(f.Func).Statements) > 0 || p.reachableFrom(f.Func).panics()
}

// ChecksForNil reports whether f compares a pointer of type t with nil. Its generator then draws nil, only to reach that check.
func (p *Package) ChecksForNil(f *Target, t types.Type) bool {
	return boundaries.Is[*types.Pointer](t) && p.reachableFrom(f.Func).comparesWithNil(t)
}

// Multiplies reports whether f can multiply, which halves the bits that its integers may have.
func (p *Package) Multiplies(f *Target) bool {
	return len(p.reachableFrom(f.Func).operations(token.MUL)) > 0
}

// DecodesRunes reports whether f can treat text as UTF-8, which loses invalid bytes.
func (p *Package) DecodesRunes(f *Target) bool { return p.reachableFrom(f.Func).decodesRunes() }

// validatesArguments reports whether f has a way to refuse its arguments, and uses it.
func (p *Package) validatesArguments(f *Target) bool {
	src := p.reachableFrom(f.Func)
	// Passing on the error of a writer, even in a panic, is no check of the value.
	objects := hasNode(src, func(call *ast.CallExpr) bool {
		name := src.calleeName(call)
		passesOn := name == "panic" && isNode[*ast.Ident](call.Args[0]) && boundaries.IsError(src.info.TypeOf(call.Args[0]))
		return !passesOn && (name == "panic" || strings.HasPrefix(name, "log.Panic"))
	})
	if objects || f.StatusIndex() >= 0 && !f.ReturnsError() {
		return true
	}
	return (f.ReturnsError() || src.panics()) && src.createsErrors()
}

// isReferenced reports whether code outside tests names g.
func (p *Package) isReferenced(g *boundaries.Func) bool {
	return slices.ContainsFunc(p.pkg.Funcs, func(f *boundaries.Func) bool { return f != g && !f.File.Test && p.countReferences(f, g) > 0 })
}

func (p *Package) countReferences(in, g *boundaries.Func) int {
	n := 0
	for fn := range usedObjects[*types.Func](p.bodyOf(in)) {
		if fn.Origin() == g.Object {
			n++
		}
	}
	return n
}
