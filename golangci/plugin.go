// Package golangci registers randgen's checks as a golangci-lint module plugin.
// It is a module of its own, so that no other user of randgen depends on golangci-lint.
package golangci

import (
	"slices"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/randgen/randgen/vet"
)

func init() {
	register.Plugin("randgen", func(settings any) (register.LinterPlugin, error) {
		return register.DecodeSettings[plugin](settings)
	})
}

// A plugin is its own settings.
type plugin struct {
	Untargeted bool `json:"untargeted"`
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	analyzers := vet.Analyzers()
	analyzers[slices.Index(analyzers, vet.Guard)] = withoutRelated(vet.Guard)
	if p.Untargeted {
		analyzers = append(analyzers, vet.Untargeted)
	}
	return analyzers, nil
}

// withoutRelated drops the related positions of a check's diagnostics. golangci-lint makes
// each an issue of its own, which outlives a fix or a //nolint comment on the real one.
func withoutRelated(check *analysis.Analyzer) *analysis.Analyzer {
	plain := *check
	plain.Run = func(pass *analysis.Pass) (any, error) {
		inner := *pass
		inner.Report = func(d analysis.Diagnostic) {
			d.Related = nil
			pass.Report(d)
		}
		return check.Run(&inner)
	}
	return &plain
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
