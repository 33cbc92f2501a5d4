package codegen

import (
	"strings"

	"github.com/dave/jennifer/jen"
)

// fuzzName returns the name of the fuzz target for a test, or "" if none is wanted.
func (s *Suite) fuzzName(test string) string {
	if !s.opts.Fuzz {
		return ""
	}
	return s.unique("Fuzz" + strings.TrimPrefix(test, "Test"))
}

// fuzzFunc returns a target that borrows the generator and the property of t,
// so that the property is written once and the test reads the same either way.
func (s *Suite) fuzzFunc(t *test) jen.Code {
	f := s.local("f")
	return jen.Func().Id(t.fuzzName).Params(jen.Id(f).Op("*").Qual("testing", "F")).
		Add(shortBlock(s.prop("Fuzz").Call(jen.Id(f), jen.Id(t.name))))
}
