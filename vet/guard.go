package vet

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
)

// Guard reports a guard that lets a failing value through.
var Guard = &analysis.Analyzer{
	Name: "guard",
	Doc: `report a guard that lets a failing value through

The check reports a comparison that accepts a value on which the index, read,
narrowing conversion or division behind it fails:

	if i < 0 || i > len(names) { // lets i == len(names) through
		return ""
	}
	return names[i]

It speaks only when it has values that satisfy every branch on the way.`,
	URL: docURL + "guard",
	Run: quietly(checkGuards),
}

func checkGuards(pass *analysis.Pass) error {
	settings, _ := readConfig(pass) // Directive reports the error
	source := read(pass)
	ignored := source.Ignored(pass.Analyzer.Name)
	for _, fault := range source.Faults() {
		guard, use := fault.Guard, fault.Use
		if ignored(guard.Pos()) || ignored(use.Pos()) || isExcluded(settings, source.Package, guard.Pos()) {
			continue
		}
		d := analysis.Diagnostic{
			Pos: guard.Pos(), End: guard.End(),
			Category: string(fault.Kind),
			URL:      pass.Analyzer.URL,
			Message:  fault.Message,
			Related:  []analysis.RelatedInformation{{Pos: use.Pos(), End: use.End(), Message: types.ExprString(use) + " is here"}},
		}
		if fault.Operator != token.ILLEGAL {
			d.SuggestedFixes = []analysis.SuggestedFix{{
				Message: fmt.Sprintf("Replace %s with %s", guard.Op, fault.Operator),
				TextEdits: []analysis.TextEdit{{
					Pos: guard.OpPos, End: guard.OpPos + token.Pos(len(guard.Op.String())),
					NewText: []byte(fault.Operator.String()),
				}},
			}}
		}
		pass.Report(d)
	}
	return nil
}
