package infer

import (
	"cmp"
	"go/constant"
	"go/types"
	"math/bits"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var enumRule = &Rule{"enum", "the constants of a type are its values or its bits, and no units or limits"}

// An Enum is what the constants of a named type say about its values.
// Generators, laws and the prover each need another degree of certainty.
type Enum struct {
	// HasConstants is set if the type has any, and so may have invariants.
	HasConstants bool
	// Meaningful are the constants that stand for a value of their own, in order.
	// A law is claimed only for them. It is nil if the constants are units, such as KB and MB.
	Meaningful []*types.Const
	// Members are all the values that the type is meant to have, or all its
	// bits if IsFlags is set. It is nil unless the constants are evidently complete.
	Members []*types.Const
	IsFlags bool
}

// An EnumFinder indexes the constants of each package once. The zero value is ready to use.
type EnumFinder struct {
	constants map[*types.Package]map[types.Type][]*types.Const // in order of name
}

// Find classifies t by those of its package's constants that are visible. A nil isVisible accepts all.
func (f *EnumFinder) Find(t types.Type, isVisible func(*types.Const) bool) Enum {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return Enum{}
	}
	constants := slices.DeleteFunc(slices.Clone(f.listConstants(named)), func(c *types.Const) bool { return isVisible != nil && !isVisible(c) })
	enum := Enum{HasConstants: len(constants) > 0}
	if gotype.IsInteger(t) || gotype.IsString(t) {
		enum.Meaningful = findMeaningful(named, constants)
		enum.Members, enum.IsFlags = findMembers(named, constants)
	}
	return enum
}

func (f *EnumFinder) listConstants(t *types.Named) []*types.Const {
	pkg := t.Obj().Pkg()
	if f.constants == nil {
		f.constants = map[*types.Package]map[types.Type][]*types.Const{}
	}
	if f.constants[pkg] == nil {
		byType := map[types.Type][]*types.Const{}
		for _, name := range pkg.Scope().Names() {
			if c, ok := pkg.Scope().Lookup(name).(*types.Const); ok {
				typ := types.Unalias(c.Type())
				byType[typ] = append(byType[typ], c)
			}
		}
		f.constants[pkg] = byType
	}
	return f.constants[pkg][t]
}

// markerWords are in the names of constants that stand for no value of their own.
var markerWords = []string{"unknown", "invalid", "undefined", "unspecified", "illegal", "none", "min", "max", "num", "count", "end", "last", "mask"}

func findMeaningful(t *types.Named, constants []*types.Const) []*types.Const {
	values := slices.DeleteFunc(slices.Clone(constants), func(c *types.Const) bool {
		return hasWord(c.Name(), markerWords...) || t.Obj().Exported() && !c.Exported()
	})
	slices.SortStableFunc(values, func(a, b *types.Const) int { return cmp.Compare(Ordinal(a), Ordinal(b)) })
	values = slices.CompactFunc(values, func(a, b *types.Const) bool { return a.Val().ExactString() == b.Val().ExactString() })
	for i := 1; i < len(values); i++ {
		// Each unit is a multiple, by more than two, of the one before.
		previous, next := Ordinal(values[i-1]), Ordinal(values[i])
		if gotype.IsString(t) || next-previous == 1 || previous != 0 && (next%previous != 0 || next/previous == 2) {
			return values
		}
	}
	return nil
}

// Ordinal returns the value of an integer constant, and 0 for a string.
func Ordinal(c *types.Const) int64 {
	n, _ := constant.Int64Val(constant.ToInt(c.Val()))
	return n
}

const (
	// minSparseCount is the least number of constants that can be flags, or an enum with gaps.
	minSparseCount = 3
	// maxSparseRange bounds the values of an enum with gaps, such as HTTP status codes.
	maxSparseRange = 1024
)

func findMembers(t *types.Named, constants []*types.Const) (members []*types.Const, isFlags bool) {
	members = slices.DeleteFunc(slices.Clone(constants), func(c *types.Const) bool { return !c.Exported() })
	if len(members) < 2 { // otherwise the unexported ones are markers, such as a count
		members = slices.Clone(constants)
	}
	term := func(c *types.Const) *boundaries.Term { return boundaries.Constant(boundaries.TypeOf(t), c.Val()) }
	slices.SortStableFunc(members, func(a, b *types.Const) int {
		return cmp.Or(cmp.Compare(term(a).Magnitude(), term(b).Magnitude()), cmp.Compare(term(a).Text, term(b).Text))
	})
	members = slices.CompactFunc(members, func(a, b *types.Const) bool { return term(a).Is(term(b)) })
	if n := len(members); n > 2 && isBound(members[n-1]) {
		members = members[:n-1]
	}
	if len(members) < 2 {
		return nil, false
	}
	if gotype.IsString(t) {
		return members, false
	}
	var singleBits []*types.Const
	var union uint64
	for _, c := range members {
		if n, _ := constant.Uint64Val(c.Val()); bits.OnesCount64(n) == 1 {
			singleBits = append(singleBits, c)
			union |= n
		}
	}
	valueRange := term(members[len(members)-1]).Magnitude() - term(members[0]).Magnitude()
	bitRange := bits.Len64(union) - bits.TrailingZeros64(union)
	switch {
	case valueRange < float64(len(members)):
		return members, false
	case len(singleBits) >= minSparseCount && 2*len(singleBits) >= len(members) && bitRange < 2*len(singleBits):
		return singleBits, true
	case len(members) >= minSparseCount && valueRange < maxSparseRange && !slices.ContainsFunc(members, isBound) && !hasWiderMask(members):
		return members, false
	}
	return nil, false
}

// hasWiderMask reports whether a constant named as a mask is much wider than the others, which shows that the type has more values.
func hasWiderMask(constants []*types.Const) bool {
	var maskBits, valueBits uint64
	for _, c := range constants {
		if hasWord(c.Name(), "mask", "bitmask") {
			maskBits |= uint64(Ordinal(c))
		} else {
			valueBits |= uint64(Ordinal(c))
		}
	}
	return valueBits != 0 && bits.Len64(maskBits) > bits.Len64(valueBits)+1
}

// isBound reports whether the name of c says that it is a bound and not a member.
func isBound(c *types.Const) bool {
	name := strings.ToLower(c.Name())
	startsName := func(word string) bool { return strings.HasPrefix(name, word) && name != word }
	endsName := func(word string) bool { return strings.HasSuffix(name, word) }
	words := []string{"max", "count", "last", "sentinel", "limit"}
	return slices.ContainsFunc(words, endsName) || slices.ContainsFunc(append(words, "min", "num", "end"), startsName)
}

// FindEnumValues returns the Meaningful constants of a type that the package declares, or nil.
func (p *Package) FindEnumValues(t types.Type) ([]*types.Const, Evidence) {
	declaration := p.DeclarationOf(t)
	if declaration == nil {
		return nil, Evidence{}
	}
	values := p.enums.Find(t, func(c *types.Const) bool {
		file := p.pkg.FileAt(c.Pos())
		return file != nil && !file.Test && isOneOf(file.Constraint, "", declaration.File.Constraint)
	}).Meaningful
	if values == nil {
		return nil, Evidence{}
	}
	return values, enumRule.Explainf(declaration.Object.Pos(), "only %d named values of %s are used", len(values), declaration.Object.Name())
}

func (p *Package) isEnum(t types.Type) bool {
	values, _ := p.FindEnumValues(t)
	return values != nil
}

// ExplainEnum returns the evidence that members, as found by an EnumFinder, are all the values or bits of t.
func ExplainEnum(t *types.Named, members []*types.Const) Evidence {
	return enumRule.Explainf(t.Obj().Pos(), "%s has %d constants, which are no units or limits", t.Obj().Name(), len(members))
}
