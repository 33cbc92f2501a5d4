package vet

import "golang.org/x/tools/go/analysis"

// Directive reports a //randgen: comment that is wrong.
var Directive = &analysis.Analyzer{
	Name: "baddirective",
	Doc: `report a //randgen: comment that is wrong

The check reports a directive that is malformed, does not type-check, or is
attached to nothing. randgen refuses to write tests for such a package.`,
	URL: docURL + "baddirective",
	Run: quietly(func(pass *analysis.Pass) error {
		if settings, err := readConfig(pass); err != nil || settings.ExcludesPackage(pass.Pkg.Path()) {
			return err
		}
		for _, problem := range read(pass).Package.Problems {
			pass.Report(analysis.Diagnostic{Pos: problem.Pos, End: problem.End, Message: problem.Message})
		}
		return nil
	}),
}
