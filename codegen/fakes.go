package codegen

import (
	"cmp"
	"errors"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/templates"
)

// maxFakeNesting bounds a chain of fakes that each return the next, which a generic interface could make endless.
const maxFakeNesting = 4

// A fake is a generated implementation of an interface.
type fake struct {
	*infer.Fake
	iface types.Type
	name  string
	file  *boundaries.File
	// omitted holds the methods whose results cannot be drawn, and which the package does not call.
	omitted map[*infer.FakeMethod]bool
	// rowTypeNames stay the same however often the fake is rendered.
	rowTypeNames map[*infer.FakeMethod]string
}

// A fakeKey tells fakes apart. Like a helper machine, one is written for each build constraint that needs it.
type fakeKey struct{ iface, constraint string }

// fakeSet holds the fakes of a suite.
type fakeSet struct {
	fakeOf       map[fakeKey]*fake // nil for an interface that can have none
	fakes        []*fake           // in order of planning
	fakeNesting  int
	fileTreeArgs []jen.Code // of prop.FileTree, once they are needed
	fileTree     infer.FileTree
	advised      map[string]string // the type for each name that advice has given
}

func (f *fake) part() part { return part{machinePart, f.name} }

// findFake returns the fake of the interface t for code in the file from, or nil.
func (s *Suite) findFake(t types.Type, from *boundaries.File) *fake {
	key := fakeKey{boundaries.TypeName(t), from.Constraint}
	f, isKnown := s.fakeOf[key]
	if isKnown {
		return f
	}
	if inferred := s.packageIndex.FindFake(t); inferred != nil {
		f = &fake{Fake: inferred, iface: t, file: from, omitted: map[*infer.FakeMethod]bool{}, rowTypeNames: map[*infer.FakeMethod]string{}}
		if n := s.named[boundaries.NameOf(t)]; n != nil && n.File.Constraint == from.Constraint {
			f.file = n.File
		}
		f.name = s.unique("fake" + s.getTypeStem(t) + s.variantName(nil, classKey{constraint: from.Constraint}))
		s.fakes = append(s.fakes, f)
	}
	if s.fakeOf == nil {
		s.fakeOf = map[fakeKey]*fake{}
	}
	s.fakeOf[key] = f
	return f
}

var errNoFake = errors.New("no fake can stand for it")

// planFake adds to d the fake of the interface t, and what its results need.
func (s *Suite) planFake(d *drawing, t types.Type) error {
	f := s.findFake(t, d.from)
	if f == nil || len(d.open) > 0 && !s.isUsedAsField(f) || s.fakeNesting == maxFakeNesting || s.compileFailure(f.part(), f.name) != "" {
		return errNoFake
	}
	s.fakeNesting++
	defer func() { s.fakeNesting-- }()
	return d.try(func() error {
		for _, m := range f.Methods {
			err := d.try(func() error { return s.planFakeMethod(d, m) })
			if err != nil && m.IsCalled {
				return err
			}
			f.omitted[m] = f.omitted[m] || err != nil
		}
		d.add("fake "+f.name, s.prop("Fake").Types(s.spell(t), jen.Id(f.name)).Add(wrapped(s.planFakeErrors(d, f)...)))
		if !slices.Contains(d.fakes, f) {
			d.fakes = append(slices.Clip(d.fakes), f)
		}
		if f.HasResults() {
			d.requiredFake = cmp.Or(d.requiredFake, f)
		}
		return nil
	})
}

// planOptionalFake adds the fake of t beside its implementations, if it has failures to add to theirs.
func (s *Suite) planOptionalFake(d *drawing, t types.Type) error {
	if f := s.findFake(t, d.from); f == nil || !f.CanFail() {
		return errNoFake
	}
	required := d.requiredFake
	defer func() { d.requiredFake = required }()
	return s.planFake(d, t)
}

// isUsedAsField reports whether a field is worth filling with f: the package calls it, or another package of the module may.
func (s *Suite) isUsedAsField(f *fake) bool {
	obj := boundaries.NameOf(f.iface)
	if f.IsCalled() || obj == nil || obj.Pkg() == s.pkg.Types {
		return f.IsCalled() || !f.HasResults()
	}
	module, _, _ := strings.Cut(s.opts.PropPath, "/internal/randgen/")
	return strings.HasPrefix(obj.Pkg().Path()+"/", module+"/")
}

func (s *Suite) planFakeMethod(d *drawing, m *infer.FakeMethod) error {
	if err := s.checkAccessible(d.from, m.Func.Signature()); err != nil {
		return err
	}
	d.hasText = d.hasText || m.Kind == infer.ReadsStream
	for _, v := range m.Values {
		if !m.IsDrawn() {
			break
		}
		if err := s.plan(d, v.Type()); err != nil {
			return err
		}
		// A closed channel yields nil, which a caller that never sees it closed need not test for.
		if channel, ok := v.Type().Underlying().(*types.Chan); ok && boundaries.IsNilable(channel.Elem()) && !boundaries.IsError(channel.Elem()) {
			d.nilParts = true
		}
	}
	return nil
}

// planFakeErrors returns the recipes for the errors of f.
func (s *Suite) planFakeErrors(d *drawing, f *fake) (recipes []jen.Code) {
	errorType := types.Universe.Lookup("error").Type()
	for _, v := range f.Sentinels {
		if s.sees(d.from, v) {
			recipes = append(recipes, s.renderValueRecipe(errorType, v.Type(), s.object(v)))
		}
	}
	for _, t := range f.ErrorTypes {
		if s.checkAccessible(d.from, t) == nil && s.harmless(t) && d.tryOptional(func() error { return s.plan(d, t) }) == nil {
			recipes = append(recipes, s.prop("As").Types(s.spell(errorType), s.spell(t)).Call())
		}
	}
	return recipes
}

// renderValueRecipe returns the recipe that makes a t from code, which is of type codeType.
func (s *Suite) renderValueRecipe(t, codeType types.Type, code *jen.Statement) jen.Code {
	recipe := s.prop("Value")
	if codeType == nil || !types.Identical(t, codeType) {
		recipe.Types(s.spell(t))
	}
	return recipe.Call(jen.Id(quoteSample(s.formatCode(code))), code)
}

// formatCode returns code as text for a reproducer. Unlike GoString, it does not guess a package's name from its path.
func (s *Suite) formatCode(code *jen.Statement) string {
	file := jen.NewFilePathName(s.pkg.Types.Path(), s.pkg.Types.Name())
	for imported, name := range s.imports {
		file.ImportName(imported, name.used)
	}
	var text strings.Builder
	_ = code.RenderWithFile(&text, file) // verify reports a syntax error
	return strings.TrimSpace(text.String())
}

// listNeededFakes returns the fakes of the generators that are written.
func (s *Suite) listNeededFakes() []*fake {
	if len(s.fakes) == 0 {
		return nil
	}
	var used []*fake
	for m := range s.neededMachines() {
		used = append(used, m.fakes...)
	}
	for _, t := range s.targets {
		if t.skip == "" && (t.isDrawn() || s.isNeeded(t)) {
			used = append(used, t.fakes...)
		}
	}
	return slices.DeleteFunc(slices.Clone(s.fakes), func(f *fake) bool { return !slices.Contains(used, f) })
}

// findRequiredFake returns a fake with results that every value of m holds, or nil.
func (m *machine) findRequiredFake() *fake {
	if m.drawn && len(m.constructors) == 0 {
		return m.requiredFake
	}
	if m.hasOtherStart() || slices.ContainsFunc(m.constructors, func(t *target) bool { return t.requiredFake == nil }) || len(m.constructors) == 0 {
		return nil
	}
	return m.constructors[0].requiredFake
}

// addFakeHints gives t the page sizes and the numbers of attempts with which its fakes are called.
func (t *target) addFakeHints() {
	for _, f := range t.fakes {
		for _, limit := range f.Limits {
			t.hints = append(t.hints, hint{site: limit.Site, values: []*boundaries.Term{boundaries.Int(limit.Value)}, shape: boundaries.Comparison})
		}
	}
}

// lawsForFakes hold whatever a fake returns. The runtime has the same list, for the cases of a test that only some fakes reach.
var lawsForFakes = []string{"crash", "ensure", "invariant", "concurrent", "http"}

// explainArbitraryResults says why the law of test does not hold for a fake that each of its cases has, or returns "".
func (s *Suite) explainArbitraryResults(test *templates.Test) string {
	var f *fake
	if test.Target != nil {
		f = s.targetOf[test.Target.Object].requiredFake
	} else {
		f = s.findMachine(test.Machine).findRequiredFake()
	}
	if f == nil || slices.Contains(lawsForFakes, test.Law) {
		return ""
	}
	test.Evidence = append(test.Evidence, infer.FakeResultRule.Explainf(f.Pos, "%s returns arbitrary results", f.name))
	return "its inputs hold a fake " + s.describe(f.iface)
}

// addFakeInferences says which inputs of t are fakes, and how they behave.
func (s *Suite) addFakeInferences(list *inferenceList, t *target) {
	for _, f := range t.drawing.fakes {
		name := s.describe(f.iface)
		list.add(f.Evidence, name+" is a "+f.name)
		list.add(f.ErrorEvidence, f.name+" returns those errors too")
		for _, m := range f.Methods {
			for _, evidence := range m.Evidence {
				list.add(evidence, f.name+"."+m.Func.Name()+" keeps that contract")
			}
		}
	}
	if t.seen[fileTreeKey] {
		list.add(s.fileTree.Evidence, "an fs.FS holds such files")
	}
}
