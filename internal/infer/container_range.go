package infer

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var rangeUpdateRule = &Rule{"range-update", "a method adds or removes all keys between two bounds, or removes all with a prefix"}

// A RangeUpdate is a method that adds or removes the keys from its first argument to its second, or removes those with a prefix.
type RangeUpdate struct {
	*Target
	Adds, IsPrefix bool
	// UpperBound has the relation of the keys to the second argument. If it is MayInclude, the model has a membership test to ask.
	UpperBound KeyBound
}

// followRangeUpdates sets the range updates of an exact model, and returns their methods.
func (x *containerSearch) followRangeUpdates() (methods []*Target) {
	for _, f := range x.candidates {
		if update, ok := x.parseRangeUpdate(f); ok && !f.IsVariadic() && !f.ReturnsError() && x.updatesContents(f) {
			x.Keyed.RangeUpdates, methods = append(x.Keyed.RangeUpdates, update), append(methods, f)
		}
	}
	if len(methods) > 0 {
		x.cite(rangeUpdateRule.Explainf(x.Machine.Object.Pos(), "the model follows %s", joinNames(methods)))
		x.followVersions(methods...)
	}
	return methods
}

// parseRangeUpdate reads the name, the signature and the documentation of a method such as RemoveRange or DeletePrefix.
func (x *containerSearch) parseRangeUpdate(f *Target) (update RangeUpdate, ok bool) {
	words := slices.DeleteFunc(splitWords(f.Object.Name()), func(word string) bool { return isOneOf(word, "by", "with", "all", "keys") })
	if len(words) != 2 {
		return update, false
	}
	model, params := x.Keyed, f.Params()
	update = RangeUpdate{Target: f, Adds: isOneOf(words[0], "add", "set", "insert"), IsPrefix: words[1] == "prefix"}
	switch {
	case !update.Adds && !isOneOf(words[0], "remove", "delete", "clear", "unset"):
		return update, false
	case update.IsPrefix:
		return update, !update.Adds && boundaries.IsText(model.Key) && takesElement(model.Key)(f)
	case words[1] != "range" || len(params) != 2 || !types.Identical(params[0].Type(), params[1].Type()) || !holdsEveryKey(params[0].Type(), model.Key):
		return update, false
	case update.Adds && (model.Value != nil || !x.growsOnDemand(f) || slices.ContainsFunc(model.Inserts, func(insert Insert) bool { return insert.MayIgnore })):
		return update, false
	}
	// In a bit set, an index is a key.
	takesRanks := rankTopic.matches(f.Doc) && !bitTopic.matches(nameToProse(x.Subject)) || isIndexName(params[0].Name())
	// Two bounds are compared with each other, and a start and a length are not.
	src, inputs := x.bodyOf(f.Func), boundaries.Inputs(f.Object)
	comparesParams := src.hasOperation(func(low, high ast.Expr) bool {
		return isNode[*ast.Ident](low) && src.refersTo(low, inputs[1]) && isNode[*ast.Ident](high) && src.refersTo(high, inputs[2])
	}, inequalities...)
	takesLength := !comparesParams && !hasWord(params[1].Name(), "end", "to", "hi", "high", "max", "upper", "last", "stop")
	update.UpperBound = KeyRange{Listing: &Listing{Target: f}}.parseBound(1, len(params))
	if interval := intervalPattern.FindStringSubmatch(f.Doc); interval != nil && interval[1] == "(" {
		return update, false
	}
	canDecideBound := !update.UpperBound.MayInclude || len(model.MembershipTests) > 0
	return update, !takesRanks && !takesLength && canDecideBound && update.UpperBound.isUpper() && !openBoundTopic.matches(f.Doc)
}

// holdsEveryKey reports whether bound and key are integer types, and every key converts to a bound without loss.
func holdsEveryKey(bound, key types.Type) bool {
	return gotype.IsInteger(bound) && gotype.IsInteger(key) && gotype.IsSigned(bound) == gotype.IsSigned(key) && gotype.BitSize(bound) >= gotype.BitSize(key)
}
