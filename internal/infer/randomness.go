package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var randomInputRule = &Rule{"random-input", "a generator of math/rand, a reader named for randomness or an integer named seed is drawn anew for each run"}

// A RandomKind says in what form a function is given its randomness.
type RandomKind int

// The kinds of random input.
const (
	RandomSeed      RandomKind = iota + 1 // an integer
	RandomGenerator                       // a type to which a *rand.Rand of math/rand can be assigned
	RandomV2                              // a *rand.Rand of math/rand/v2
)

// A RandomInput is an input of a function, or a field inside one, that supplies its randomness.
type RandomInput struct {
	Kind     RandomKind
	Input    int
	Fields   []*types.Var // the access path from the input
	Evidence Evidence
}

// FindRandomInputs returns what must differ between the runs of f for its results to be a sample of their distribution.
func (p *Package) FindRandomInputs(f *Target) (found []RandomInput) {
	const maxDepth = 2
	var visit func(input int, v *types.Var, path []*types.Var)
	visit = func(input int, v *types.Var, path []*types.Var) {
		if kind := classifyRandomInput(v); kind != 0 {
			evidence := randomInputRule.Explainf(f.Object.Pos(), "%s supplies the randomness of %s", v.Name(), f.Name())
			found = append(found, RandomInput{kind, input, path, evidence})
			return
		}
		t := v.Type()
		if pointer, ok := t.Underlying().(*types.Pointer); ok && len(path) == 0 { // a field may be nil
			t = pointer.Elem()
		}
		if !boundaries.Is[*types.Struct](t) || len(path) == maxDepth {
			return
		}
		for _, field := range gotype.Fields(t) {
			if field.Name() != "_" && (field.Exported() || field.Pkg() == p.pkg.Types) {
				visit(input, field, append(slices.Clip(path), field))
			}
		}
	}
	for i, v := range f.Inputs {
		visit(i, v, nil)
	}
	return found
}

func classifyRandomInput(v *types.Var) RandomKind {
	t, words := v.Type(), splitWords(v.Name())
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		switch {
		case gotype.IsNamed(pointer.Elem(), "math/rand", "Rand"):
			return RandomGenerator
		case gotype.IsNamed(pointer.Elem(), "math/rand/v2", "Rand"):
			return RandomV2
		}
		return 0
	}
	switch {
	case gotype.IsNamed(t, "math/rand", "Source") || gotype.IsNamed(t, "math/rand", "Source64") || gotype.IsNamed(t, "math/rand/v2", "Source"):
		return RandomGenerator
	case gotype.IsNamed(t, "io", "Reader") && hasWord(v.Name(), "rand", "random", "rng", "entropy"):
		return RandomGenerator
	case gotype.IsInteger(t) && gotype.BitSize(t) >= 32 && len(words) > 0 && words[len(words)-1] == "seed":
		return RandomSeed
	}
	return 0
}

// MayBeRandom reports whether chance or scheduling can decide the result of f.
func (p *Package) MayBeRandom(f *Target) bool {
	return p.isNondeterministic(f) || f.SideEffects.Spawns || p.reachableFrom(f.Func).rangesOver(boundaries.Is[*types.Map]) || len(p.FindRandomInputs(f)) > 0
}
