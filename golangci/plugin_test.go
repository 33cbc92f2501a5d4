package golangci

import (
	"slices"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/randgen/randgen/vet"
)

func TestSettings(t *testing.T) {
	newPlugin, err := register.GetPlugin("randgen")
	if err != nil {
		t.Fatal(err)
	}
	for _, settings := range []map[string]any{nil, {"untargeted": true}} {
		plugin, err := newPlugin(settings)
		if err != nil {
			t.Fatal(err)
		}
		analyzers, err := plugin.BuildAnalyzers()
		if err != nil || !slices.ContainsFunc(analyzers, isGuard) || slices.Contains(analyzers, vet.Untargeted) != (settings != nil) {
			t.Errorf("settings %v give %v, %v", settings, analyzers, err)
		}
	}
	if _, err := newPlugin(map[string]any{"untargetted": true}); err == nil {
		t.Error("a misspelled setting is accepted")
	}
}

func isGuard(a *analysis.Analyzer) bool { return a.Name == vet.Guard.Name }

func TestOneIssueForEachDiagnostic(t *testing.T) {
	check := &analysis.Analyzer{Run: func(pass *analysis.Pass) (any, error) {
		pass.Report(analysis.Diagnostic{Message: "wrong", Related: []analysis.RelatedInformation{{Message: "here"}}})
		return nil, nil
	}}
	var got []analysis.Diagnostic
	_, err := withoutRelated(check).Run(&analysis.Pass{Report: func(d analysis.Diagnostic) { got = append(got, d) }})
	if err != nil || len(got) != 1 || got[0].Message != "wrong" || got[0].Related != nil {
		t.Errorf("got %v, %v; want the diagnostic alone", got, err)
	}
}
