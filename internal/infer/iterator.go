package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	iteratorResultRule    = &Rule{"iterator-result", "a result that can be ranged over stops when yield returns false, and yields the same again"}
	singleUseRule         = &Rule{"single-use-iterator", "an iterator is ranged over once if it is documented as single-use, or consumes or changes an input"}
	iterationCallbackRule = &Rule{"iteration-callback", "a function that calls back for each element stops when the callback's result asks for that"}
	pruningCallbackRule   = &Rule{"pruning-callback", "the result of a callback may only skip a subtree or select elements"}
)

var (
	singleUseTopic = newTopic(`single[- ]use|one[- ](?:shot|time)|only (?:be \w+ (?:over )?)?once|once only|more than once|` +
		`(?:not|n't|cannot) (?:be )?(?:re-?us|restart|rewound|re-?iter)|consum|drain|exhaust`)
	stopTopic = newTopic(`(?:stop|terminat|abort|halt|break|exit|interrupt|until|as long as|while|ends?\b|continu)[^.]*\b(?:true|false)|` +
		`(?:true|false)\b[^.]*\b(?:stop|terminat|abort|halt|break|exit|interrupt|ends?\b)`)
	pruningTopic = newTopic(`skip|prun|child|sub-?tree|descendant|descend into|recurs|branch|sibling|concurrently|parallel|(?:each|every|per|current) (?:bucket|shard)`)
)

// An Iteration is a function that returns an iterator, or that iterates by calling back.
type Iteration struct {
	Finding
	// Callback is the index of the callback among the inputs, or -1 if the first result is an iterator.
	Callback int
	// IsRepeatable is set if a second range over the iterator must yield the same.
	IsRepeatable bool
}

// FindIteration recognises functions such as All() iter.Seq[T] and Range(func(T) bool). It returns nil for others.
func (p *Package) FindIteration(f *Target) *Iteration {
	if len(f.Outputs()) != 1 || !isIterator(f.Results[0].Type()) {
		return p.findCallbackIteration(f)
	}
	iteration := &Iteration{Finding: Finding{Subject: f.Name()}, Callback: -1}
	iteration.cite(iteratorResultRule.Explainf(f.Object.Pos(), "%s returns an iterator", f.Name()))
	src := p.reachableFrom(f.Func)
	switch words := singleUseTopic.find(f.Doc, p.typeDoc(f.Results[0].Type())); {
	case words != "":
		iteration.cite(singleUseRule.explainKeyword(f.Object, words))
	case len(f.Summary.Mutated) > 0 || src.usesChannels() || slices.ContainsFunc(f.Inputs, isConsumable):
		iteration.cite(singleUseRule.Explainf(f.Object.Pos(), "%s can change or consume an input", f.Name()))
	case f.SideEffects.Varies || f.SideEffects.Spawns || src.rangesOver(boundaries.Is[*types.Map]) || src.calls("maps."):
		iteration.cite(explainNondeterminism(f))
	default:
		iteration.IsRepeatable = f.StatusIndex() < 0
	}
	return iteration
}

// findCallbackIteration recognises a function whose only callback decides whether the iteration goes on.
func (p *Package) findCallbackIteration(f *Target) *Iteration {
	i := slices.IndexFunc(f.Inputs, func(v *types.Var) bool { return isBoolCallback(v.Type()) })
	if i < 0 || i == 0 && f.IsMethod() || hasWord(f.Inputs[i].Name(), "less", "cmp", "equal", "eq") {
		return nil
	}
	isOtherCallback := func(v *types.Var) bool {
		return v != f.Inputs[i] && boundaries.Is[*types.Signature](v.Type()) && !isIterator(v.Type())
	}
	if slices.ContainsFunc(f.Inputs, isOtherCallback) || slices.ContainsFunc(f.Results, func(v *types.Var) bool { return !gotype.IsStatus(v.Type()) }) {
		return nil
	}
	name, callback := f.Object.Name(), f.Inputs[i]
	docs := []string{f.Doc, p.typeDoc(callback.Type())}
	iteration := &Iteration{Finding: Finding{Subject: f.Name()}, Callback: i}
	words := stopTopic.find(docs...)
	switch {
	case callback.Name() == "yield":
		iteration.cite(iterationCallbackRule.explainKeyword(f.Object, "yield"))
		words = "yield"
	case words != "":
		iteration.cite(iterationCallbackRule.explainKeyword(f.Object, words))
	case hasWord(name, "range", "each", "foreach", "iterate", "iter", "scan", "ascend", "descend") && !hasWord(name, "if", "func", "where"):
		iteration.cite(iterationCallbackRule.explainKeyword(f.Object, name))
	default:
		return nil
	}
	switch pruning := pruningTopic.find(docs...); {
	case pruning != "":
		iteration.reject(pruningCallbackRule.explainKeyword(f.Object, pruning))
	case words == "" && len(f.Summary.Mutated) > 0:
		iteration.reject(pruningCallbackRule.Explainf(f.Object.Pos(), "%s changes an input, and no sentence says that it stops", f.Name()))
	case f.SideEffects.Spawns:
		iteration.reject(explainNondeterminism(f))
	}
	return iteration
}

// isBoolCallback reports whether t is a function of some values that returns only a bool.
func isBoolCallback(t types.Type) bool {
	signature, ok := t.Underlying().(*types.Signature)
	return ok && signature.Params().Len() > 0 && signature.Results().Len() == 1 && gotype.IsBool(signature.Results().At(0).Type())
}

// isIterator reports whether t is shaped like iter.Seq or iter.Seq2.
func isIterator(t types.Type) bool {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok || signature.Params().Len() != 1 || signature.Results().Len() != 0 {
		return false
	}
	yield := signature.Params().At(0).Type()
	return isBoolCallback(yield) && yield.Underlying().(*types.Signature).Params().Len() <= 2
}

// isConsumable reports whether v is a reader, a channel or a function that may return the next value of a stream.
func isConsumable(v *types.Var) bool {
	if signature, ok := v.Type().Underlying().(*types.Signature); ok {
		return signature.Params().Len() == 0
	}
	return boundaries.Is[*types.Chan](v.Type()) || gotype.HasMethod(v.Type(), "Read")
}
