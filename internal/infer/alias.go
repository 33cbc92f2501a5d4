package infer

import (
	"go/types"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	aliasRule          = &Rule{"aliased-operand", "a method sets its receiver from operands of the same pointer type, so the receiver may be one of them"}
	forbiddenAliasRule = &Rule{"forbidden-aliasing", "the documentation forbids aliasing, or the type is linked or holds a lock"}
)

var (
	noAliasingTopic = newTopic(`(?:not|never|n't|cannot|no) [^.]{0,40}(?:alias|overlap|the same|share)|` +
		`distinct|must (?:be )?differ|panics? if[^.]*(?:alias|same|==)|(?:alias|overlap)[^.]*(?:undefined|not (?:allowed|supported|permitted|safe))`)
	aliasingTopic   = newTopic(`(?:may|can|allowed to) (?:be )?(?:alias|overlap|the same)|alias\w* is (?:allowed|fine|safe|ok)`)
	assignmentTopic = newTopic(`sets? \w+ (?:to|=)|stor\w+ [^.]*\bin\b`)
)

// An Aliasing is a function whose first input may be the same pointer as another.
type Aliasing struct {
	Finding
	// Operands are the indexes of those other inputs.
	Operands []int
}

// FindAliasing recognises functions such as z.Add(x, y). It returns nil for others.
func (p *Package) FindAliasing(f *Target) *Aliasing {
	if len(f.Inputs) < 2 || !f.Mutates(0) || f.SideEffects.Varies || !boundaries.Is[*types.Pointer](f.Inputs[0].Type()) {
		return nil
	}
	t := f.Inputs[0].Type()
	a := &Aliasing{Finding: Finding{Subject: f.Name()}}
	for i, v := range f.Inputs {
		if i > 0 && types.Identical(v.Type(), t) && !f.Mutates(i) {
			a.Operands = append(a.Operands, i)
		}
	}
	if len(a.Operands) == 0 {
		return nil
	}
	outerDocs := []string{p.typeDoc(t), p.packageDoc()}
	ownPermission := aliasingTopic.find(f.Doc)
	outerPermission := aliasingTopic.find(outerDocs...)
	chains := len(f.Results) > 0 && types.Identical(f.Results[0].Type(), t)
	switch {
	case ownPermission != "":
		a.cite(aliasRule.explainKeyword(f.Object, ownPermission))
	case !f.IsMethod():
		return nil
	case outerPermission != "":
		a.cite(aliasRule.explainKeyword(f.Object, outerPermission))
	case chains && (len(a.Operands) > 1 || assignmentTopic.matches(f.Doc)):
		a.cite(aliasRule.Explainf(f.Object.Pos(), "%s sets its receiver from operands of its type, and returns that type", f.Name()))
	default:
		return nil
	}

	// In a linked structure the identity of a node matters, and a lock cannot be taken twice.
	linked := gotype.AnyContains(gotype.Fields(t), func(part types.Type) bool { return types.Identical(part, t) })
	switch ownBan, outerBan := noAliasingTopic.find(f.Doc), noAliasingTopic.find(outerDocs...); {
	case ownBan != "":
		a.reject(forbiddenAliasRule.explainKeyword(f.Object, ownBan))
	case ownPermission != "":
	case outerBan != "":
		a.reject(forbiddenAliasRule.explainKeyword(f.Object, outerBan))
	case linked || boundaries.HoldsLock(boundaries.Pointee(t)):
		a.reject(forbiddenAliasRule.Explainf(f.Object.Pos(), "the receiver is a linked structure, or holds a lock"))
	}
	return a
}
