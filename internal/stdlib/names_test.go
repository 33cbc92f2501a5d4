package stdlib

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// listDeclaredNames returns the package-level names and the methods of the packages that patterns name.
func listDeclaredNames(t *testing.T, patterns []qualifiedName) []qualifiedName {
	paths := map[string]bool{}
	for _, pattern := range patterns {
		paths[pattern.pkgPath] = true
	}
	delete(paths, "*")
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, slices.Collect(maps.Keys(paths))...)
	if err != nil {
		t.Fatal(err)
	}
	var declared []qualifiedName
	for _, pkg := range pkgs {
		for _, name := range pkg.Types.Scope().Names() {
			declared = append(declared, qualifiedName{pkg.PkgPath, name})
			obj, isType := pkg.Types.Scope().Lookup(name).(*types.TypeName)
			if !isType {
				continue
			}
			for _, method := range typeutil.IntuitiveMethodSet(obj.Type(), nil) {
				declared = append(declared, qualifiedName{pkg.PkgPath, name + "." + method.Obj().Name()})
			}
		}
	}
	return declared
}

func TestEveryNameExistsInThisRelease(t *testing.T) {
	lists := slices.Concat(slices.Collect(maps.Values(modelledFunctions)), slices.Collect(maps.Keys(DurationUnits)))
	for typeName, constructors := range Constructors {
		lists = append(append(lists, typeName), constructors...)
	}
	patterns := parseNames(strings.Join(lists, " ")).patterns
	for _, names := range []Names{
		PanicsOnInvalidArgument, AllocatesLastArgument, CostsByIntegerArguments, FillsFirstArgument,
		Panics, Waits, CreatesError, DecodesUTF8, NormalizesText, TakesCharacterSet, ConcatenatesText,
	} {
		patterns = append(patterns, names.patterns...)
	}
	declared := listDeclaredNames(t, patterns)
	for _, pattern := range patterns {
		names := Names{[]qualifiedName{pattern}}
		if !slices.ContainsFunc(declared, func(d qualifiedName) bool { return names.Contains(d.pkgPath, d.name) }) {
			t.Errorf("the standard library has no %s.%s", pattern.pkgPath, pattern.name)
		}
	}
	declared = append(declared, listDeclaredNames(t, parseNames("sync/atomic.* hash.*").patterns)...)
	for _, pattern := range slices.Concat(argumentWriters, receiverReaders) {
		if !slices.ContainsFunc(declared, func(d qualifiedName) bool { return matchGlob(pattern, trimReceiver(d.name)) }) {
			t.Errorf("the standard library has no function or method %s", pattern)
		}
	}
}

func TestEachFunctionHasOneModel(t *testing.T) {
	for model, list := range modelledFunctions {
		for _, function := range parseNames(list).patterns {
			if got := LookupModel(function.pkgPath, function.name); got != model {
				t.Errorf("%v has the models %d and %d", function, got, model)
			}
		}
	}
}

func TestNamesMatchByPathOrByNamesake(t *testing.T) {
	names := parseNames("math/big.*.Div* *.Must*")
	for _, test := range []struct {
		match     func(pkg, name string) bool
		pkg, name string
		expected  bool
	}{
		{names.Contains, "math/big", "Int.DivMod", true},
		{names.Contains, "math/big", "Div", false},
		{names.Contains, "big", "Int.Div", false},
		{names.Contains, "net/netip", "MustParseAddr", true},
		{names.ContainsNamesake, "big", "Div", true},
		{names.ContainsNamesake, "bits", "Div", false},
	} {
		if test.match(test.pkg, test.name) != test.expected {
			t.Errorf("match(%q, %q) is not %t", test.pkg, test.name, test.expected)
		}
	}
}
