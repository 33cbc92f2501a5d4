package infer

import (
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

var testHelperRule = &Rule{"test-helper", "a mock, or code that exists for the sake of other tests, gets no test"}

var (
	helperPackageName = regexp.MustCompile(`^(mocks?|fakes?)(_\w+)?$|_mock$|mocks$|^test(ing)?_?(utils?|helpers?|support|kit|env|lib|fixtures?)$`)
	helperFileName    = regexp.MustCompile(`^(mocks?|test_?(utils?|helpers?))(_\w+)?\.go$|_mocks?\.go$`)
)

// FindTestHelper reports whether f is a mock or a test helper. The name of a module's root package
// says nothing, since such code is then the product.
func FindTestHelper(pkg *boundaries.Package, f *boundaries.Func, isModuleRoot bool) (Evidence, bool) {
	explain := func(format string, args ...any) (Evidence, bool) {
		return testHelperRule.Explainf(f.Object.Pos(), format, args...), true
	}
	if name := pkg.Types.Name(); !isModuleRoot && (helperPackageName.MatchString(name) || isCompanionPackage(pkg)) {
		return explain("its package is called %s", name)
	}
	if helperFileName.MatchString(f.File.Name) {
		return explain("its file is called %s", f.File.Name)
	}
	signature := f.Object.Signature()
	for parameter := range signature.Params().Variables() {
		if name := boundaries.NameOf(parameter.Type()); name != nil && name.Pkg() != nil && name.Pkg().Path() == "testing" {
			return explain("it takes a testing.%s", name.Name())
		}
	}
	if receiver := boundaries.Receiver(f.Object); isMockType(pkg, receiver) {
		return explain("its receiver is a %s", receiver.Name())
	}
	if signature.Recv() == nil && signature.Results().Len() > 0 {
		if result := boundaries.NameOf(signature.Results().At(0).Type()); isMockType(pkg, result) {
			return explain("it returns a %s", result.Name())
		}
	}
	return Evidence{}, false
}

// isMockType reports whether a type of pkg has a name such as MockStore or storeMock. A type that is only called Mock is a product.
func isMockType(pkg *boundaries.Package, name *types.TypeName) bool {
	if name == nil || name.Pkg() != pkg.Types {
		return false
	}
	words := splitWords(name.Name())
	return len(words) > 1 && (words[0] == "mock" || words[len(words)-1] == "mock")
}

// isCompanionPackage reports whether pkg is named like httptest: "test" after the name of a directory above it or of a package that it imports.
// If it imports package testing, any name with that ending will do.
func isCompanionPackage(pkg *boundaries.Package) bool {
	subject, hasSuffix := strings.CutSuffix(pkg.Types.Name(), "test")
	if !hasSuffix {
		return false
	}
	for _, file := range pkg.Files {
		for _, spec := range file.Syntax.Imports {
			if imported := pkg.Info.PkgNameOf(spec); imported != nil && !file.Test && isOneOf(imported.Imported().Name(), subject, "testing") {
				return true
			}
		}
	}
	return slices.Contains(strings.Split(path.Dir(pkg.Types.Path()), "/"), subject)
}
