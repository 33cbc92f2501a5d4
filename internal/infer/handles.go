package infer

import (
	"go/types"
	"regexp"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

var (
	handleArgument = &Rule{"handle", "a value with private state that a method returns is passed only to the same receiver"}
	staleHandle    = &Rule{"stale-handle", "handles are not used again after a method that may remove what they refer to"}

	clearName  = regexp.MustCompile(`^(Clear|Reset|Init|Purge)`)
	removeName = regexp.MustCompile(`^(Pop|Remove|Delete|Release|Free|Cancel|Evict|Take|Extract|Dequeue|Drain)`)
)

// FindHandle reports whether values of the type obj, which come from the given
// constructors, are returned by an owner and so mean nothing to any other.
func FindHandle(obj, owner *types.TypeName, constructors []*b.Func) (Evidence, bool) {
	fields, ok := obj.Type().Underlying().(*types.Struct)
	i := slices.IndexFunc(constructors, func(f *b.Func) bool { return b.Receiver(f.Object) == owner })
	if owner == nil || obj == owner || !ok || !b.HasPrivateState(fields) || i < 0 {
		return Evidence{}, false
	}
	return handleArgument.Explainf(constructors[i].Object.Pos(), "%s has unexported fields, and comes from %s", obj.Name(), constructors[i].Name()), true
}

// FindStaleHandles reports whether the method c may invalidate earlier handles. That
// matters if another method does not check its handle, or after Clear cannot.
func FindStaleHandles(c *Callable) (Evidence, bool) {
	if c.MethodOf == nil {
		return Evidence{}, false
	}
	name := c.Object.Name()
	clears := clearName.MatchString(name)
	if !clears && !removeName.MatchString(name) {
		return Evidence{}, false
	}
	for _, method := range c.MethodOf.Methods {
		if slices.ContainsFunc(method.Handles, func(i int) bool { return clears || !comparesField(method.Summary, i) }) {
			return staleHandle.Explainf(method.Object.Pos(), "the method is named %s, and %s takes a handle", name, method.Object.Name()), true
		}
	}
	return Evidence{}, false
}

// comparesField reports whether a function compares a field of the given input.
func comparesField(s *b.Summary, input int) bool {
	return slices.ContainsFunc(s.Uses, func(use b.Use) bool {
		return isComparison(use) && use.Term.Op == b.Field && use.Term.Root().Bits == uint64(input)
	})
}

func isComparison(use b.Use) bool { return use.Kind == b.Compared || use.Kind == b.Checked }
