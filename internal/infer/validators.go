package infer

import (
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

// AddValidatorConditions returns the summary of c, with what its validators accept added to what it accepts. A validator is
// a callee with a name such as validate, whose only input has the type of a configuration that c takes. The summary alone
// loses its conditions if there are many, and then few drawn values get past it.
func (index *PackageIndex) AddValidatorConditions(c *Callable) *b.Summary {
	extended := *c.Summary
	for _, callee := range index.ListReachable(c.Func) {
		inputs := b.Inputs(callee.Object)
		if callee == c.Func || len(inputs) != 1 || !returnsError(callee) || !startsWithWord(callee.Object.Name(), "validate", "verify", "check") {
			continue
		}
		for i, input := range c.Inputs {
			isReceiver := i == 0 && c.IsMethod()
			if isReceiver || !isConfigurationType(input.Type()) || b.NameOf(input.Type()) != b.NameOf(inputs[0].Type()) {
				continue
			}
			argument := adaptPointer(c.InputTerms()[i], input.Type(), inputs[0].Type())
			for _, condition := range callee.Summary.Accepts {
				extended.Accepts = b.AppendNew(slices.Clip(extended.Accepts), condition.Bind([]*b.Term{argument}))
			}
		}
	}
	return &extended
}

func isConfigurationType(t types.Type) bool {
	return b.NameOf(t) != nil && configurationName.MatchString(b.NameOf(t).Name())
}

// adaptPointer returns x, which has the type from, as a value of the type to. The two differ by at most a pointer.
func adaptPointer(x *b.Term, from, to types.Type) *b.Term {
	switch {
	case b.IsPointer(from) == b.IsPointer(to):
		return x
	case b.IsPointer(to):
		return b.New(b.Addr, b.Type{}, x)
	}
	return b.New(b.Deref, b.TypeOf(to), x)
}
