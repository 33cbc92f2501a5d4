package infer

import (
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	detachedChild  = &Rule{"detached-child", "a node that is added to a tree is not part of that tree already"}
	storedNilField = &Rule{"stored-nil-field", "a nil dereference is no failure in a method that reads a field which tests left nil in an earlier argument"}

	treeTopic = newTopic(`subtree|child\b|children|tree`)
	// cycleTopic shows that a function is meant for nodes that are linked already.
	cycleTopic = newTopic(`cycl|graph|ancestor|already|detach|moves|reparent`)
)

// FindDetachedChild reports whether c links its last input, a node, below another input.
// A function that can reject the node, or whose doc comment considers a linked one, gets any.
func FindDetachedChild(c *Callable) (Evidence, bool) {
	last := len(c.Inputs) - 1
	name := c.Object.Name()
	if last < 1 || c.canRejectInput() || len(c.Summary.Panics) > 0 || !startsWithWord(name, "add", "append", "attach", "insert", "prepend", "push", "set") {
		return Evidence{}, false
	}
	nodeType := c.InputTypes[last]
	if b.NameOf(nodeType) == nil || !b.IsPointer(nodeType) && !types.IsInterface(nodeType) {
		return Evidence{}, false
	}
	isParent := func(t types.Type) bool {
		return b.IsPointer(t) && types.AssignableTo(t, nodeType) && slices.ContainsFunc(gotype.Fields(t), func(field *types.Var) bool {
			return types.Identical(getElementType(field.Type()), nodeType)
		})
	}
	texts := []string{c.Doc, nameToProse(name), nameToProse(c.Inputs[last].Name())}
	parent := slices.IndexFunc(c.InputTypes[:last], isParent)
	// In InsertBefore(child, sibling), it is not known which of the two is linked already.
	hasSibling := parent >= 0 && slices.ContainsFunc(c.InputTypes[parent+1:last], func(t types.Type) bool { return types.AssignableTo(t, nodeType) })
	if parent < 0 || hasSibling || !treeTopic.matches(texts...) || cycleTopic.matches(c.Doc) {
		return Evidence{}, false
	}
	return detachedChild.Explainf(c.Object.Pos(), "%q describes %s, which links %s below %s", treeTopic.find(texts...), name, c.Inputs[last].Name(), c.Inputs[parent].Name()), true
}

// getElementType returns the element type of a slice, an array or a map, and any other type itself.
func getElementType(t types.Type) types.Type {
	if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok && !b.IsPointer(t) {
		return container.Elem()
	}
	return t
}

// ExpectStoredNilPanics returns the panics of the method c if it reads one of
// nilFields, which tests leave nil in the arguments of other calls on its receiver.
func (index *PackageIndex) ExpectStoredNilPanics(c *Callable, nilFields []*types.Var) []ExpectedPanic {
	if len(nilFields) == 0 {
		return nil
	}
	used := index.findUsedFields(c.Func)
	for _, field := range nilFields {
		if used[field.Origin()] {
			evidence := storedNilField.Explainf(field.Pos(), "it reads the field %s, for which no value can be drawn", field.Name())
			return []ExpectedPanic{{Evidence: evidence, Patterns: []b.PanicPattern{{Message: b.NilPointer}}}}
		}
	}
	return nil
}
