package codegen

import (
	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
)

// GenerateBroken is Generate with code added to the test or the generator called name, as a faulty template would add it.
func GenerateBroken(pkg *boundaries.Package, opts Options, name, code string) (*Suite, error) {
	return generate(pkg, opts, func(s *Suite) {
		for _, t := range s.tests {
			if t.name == name {
				t.Body, t.Call = append(t.Body, jen.Id(code)), nil
			}
		}
		for _, t := range s.targets {
			if t.Generator == name {
				t.assumptions = append(t.assumptions, jen.Id(code))
			}
		}
		for _, m := range s.machines {
			if m.Generator == name {
				m.recipes = append(m.recipes, jen.Id(code))
			}
		}
	})
}
