package codegen

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/templates"
)

// A Comparison is a test that runs the same cases on two revisions.
type Comparison struct {
	Test string
	// Target is the function, or the type whose call sequences are compared.
	Target string
	// Funcs are what the test calls, apart from the constructors of arguments.
	Funcs []*boundaries.Func
	// Callee is the instance of a function, and Code its call on the names of its inputs. Type is set for call sequences instead.
	Callee *templates.Target
	Code   string
	Type   *types.TypeName
}

// Comparisons returns one test file with a comparison for each function and
// each type that has a wanted function; again is set for a method that sequences
// call already. Sentinels are the error variables that results are matched
// against, by the package at observerPath.
func (s *Suite) Comparisons(wanted func(f *boundaries.Func, again bool) bool, sentinels []*types.Var, observerPath string) ([]Comparison, []byte, error) {
	s.lengths = map[*types.Array]ast.Expr{} // the other revision may lack the constants
	var list []Comparison
	var decls []jen.Code
	add := func(stem string, c Comparison, runner string, args ...jen.Code) {
		if slices.ContainsFunc(c.Funcs, func(f *boundaries.Func) bool { return wanted(f, false) }) {
			c.Test = s.unique("TestRandgenDiff" + stem)
			call := s.prop(runner).Call(slices.Insert(args, 0, jen.Code(jen.Id(s.local("t"))))...)
			list, decls = append(list, c), append(decls, s.testFunc(c.Test, "", []jen.Code{call}))
		}
	}
	for _, m := range s.machines {
		if m.tested() {
			var funcs []*boundaries.Func
			for _, t := range slices.Concat(m.constructors, m.methods) {
				funcs = append(funcs, t.Func)
			}
			add(m.stem, Comparison{Target: m.Object.Name(), Funcs: funcs, Type: m.Object}, "CheckCalls", jen.Id(m.Generator), jen.Nil())
		}
	}
	for _, t := range s.targets {
		// A method gets a test of its own too, in which it is the last call and its results are used.
		if t.skip != "" || t.helper || !wanted(t.Func, t.member != nil) {
			continue
		}
		s.wanted[t.Generator] = true
		var inputs []jen.Code
		for _, name := range t.inputNames() {
			inputs = append(inputs, jen.Id(name))
		}
		code := env{s}.Call(t.Target, inputs...).GoString()
		planned := Comparison{Target: t.Name(), Funcs: []*boundaries.Func{t.Func}, Callee: t.Target, Code: code}
		add(t.stem, planned, "CheckCall", jen.Lit(t.Name()), jen.Lit(code), s.function(t.Target), jen.Id(t.Generator))
	}
	for _, m := range s.machines {
		decls = append(decls, s.machineGenerator(m))
	}
	for _, t := range s.targets {
		if s.hasGenerator(t) {
			t.sharing = sharing{} // so that a statement that the other revision rejects can be removed alone
			decls = append(decls, s.generator(t))
		}
	}
	for _, f := range s.fakes {
		isUsed := slices.ContainsFunc(s.machines, func(m *machine) bool { return slices.Contains(m.fakes, f) }) ||
			slices.ContainsFunc(s.targets, func(t *target) bool { return t.skip == "" && slices.Contains(t.fakes, f) })
		if isUsed {
			decls = append(decls, s.renderFake(f).code)
		}
	}
	decls = append(decls, jen.Func().Id("init").Params().BlockFunc(func(g *jen.Group) {
		for _, v := range sentinels {
			object := s.object(v)
			if v.Pkg().Path() == s.pkg.Types.Path() { // it may be of the other revision
				object = jen.Id(v.Name())
			}
			g.Qual(observerPath, "Sentinel").Call(jen.Lit(v.Pkg().Name()+"."+v.Name()), object)
		}
		for _, c := range list {
			g.Add(s.prop("Register")).Call(jen.Id(c.Test))
		}
	}))
	content, err := s.render(everywhere, []string{Header}, decls)
	return list, content, err
}

// needsLiteralStart reports whether m is of an exported struct that nothing makes, or nothing that sets its exported fields.
func (m *machine) needsLiteralStart() bool {
	isMade := len(m.constructors) > 0 || m.drawn || m.supplier != nil || m.initializer != nil
	return m.Object.Exported() && isStruct(m.Type) && !isMade && (!m.hasOtherStart() || len(exportedFields(m.Type)) > 0)
}

// startFromLiteral lets the sequences of m start from any values in the exported fields, or from the zero value if those cannot be drawn.
func (s *Suite) startFromLiteral(m *machine, named *types.Named, c *class) {
	m.drawn = m.try(func() error { return s.planParts(&m.drawing, named, c) }) == nil
	m.zero, m.isAnyLiteral = m.zero || !m.drawn, true
}
