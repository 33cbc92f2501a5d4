package infer_test

import (
	"testing"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

func TestRandomInputRule(t *testing.T) {
	inferRandomInputs := func(pkg *boundaries.Package) *lawReport {
		env := newLawEnv(pkg)
		p, report := infer.NewPackage(env), &lawReport{}
		for _, f := range env.Targets() {
			for _, input := range p.FindRandomInputs(f) {
				report.results = append(report.results, f.Inputs[input.Input].Name())
				report.evidence = append(report.evidence, input.Evidence)
			}
		}
		return report
	}
	const source = "\ntype Config struct{ Size int; RandomSeed int64 }\nfunc Simulate(config *Config, steps int) int { return steps }"
	runLawRuleTests(t, inferRandomInputs, []lawRuleTest{
		{"random-input", source, gives("config"), gives("", "RandomSeed", "SeedCount")},
		{"random-input", source, gives("seed", "config *Config", "seed uint64"), gives("", "config *Config", "seed string")},
	})
}
