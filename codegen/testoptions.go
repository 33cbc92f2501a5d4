package codegen

import (
	"bytes"
	"go/types"
	"regexp"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/templates"
)

// statelessLaws judge each call by itself, or hold by arithmetic, so shared state cannot make them fail.
var statelessLaws = []string{"algebra", "standard", "crash", "ensure", "invariant"}

// collectionLaws leave out each method with shared state, so one such method does not cost the type its test.
var collectionLaws = []string{"container", "observers", "reopen"}

// fileLaws hold, like collectionLaws, whatever earlier calls have written to files.
var fileLaws = []string{"crash", "ensure", "invariant", "http"}

// PlaceTest decides where test, whose property is in code, runs.
func (e env) PlaceTest(test *templates.Test, code []jen.Code) (placement templates.Placement) {
	if reason := e.explainArbitraryResults(test); reason != "" {
		return templates.Placement{Objection: reason}
	}
	if !e.hasRequirements() {
		return placement
	}
	var generator requirements
	if test.Target != nil {
		generator = e.getTargetRequirements(e.targetOf[test.Target.Object])
	} else {
		generator = e.getMachineRequirements(e.findMachine(test.Machine))
	}
	all, names := generator, listIdentifiers(code)
	if test.Machine != nil && !slices.ContainsFunc(e.findMachine(test.Machine).methods, func(t *target) bool { return !t.usesFiles() }) {
		all.merge(e.findMachine(test.Machine).methods[0].own) // without files, it would make no call
	}
	if test.Target != nil && !names["Again"] { // the inputs are drawn once, so it does not matter what they depend on
		all.stateful = ""
	}
	for _, f := range e.listCallees(test, names) {
		all.merge(e.getCallRequirements(f))
		if reason := e.explainUnpairedLock(test, f); reason != "" {
			return templates.Placement{Objection: reason}
		}
	}
	if effect := all.findConflict(); effect != nil {
		return templates.Placement{Objection: effect.Path[0] + " " + effect.What}
	}
	if all.stateful != "" && !test.IsStatistical && !slices.Contains(statelessLaws, test.Law) && !slices.Contains(collectionLaws, test.Law) {
		objection := all.stateful + " changes shared state on which results can depend"
		if test.Law == "metamorphic" {
			objection += `; if that is a random generator, end the directive with "statistically"`
		}
		return templates.Placement{Objection: objection}
	}

	if isFileEffect(all.isolation) && !slices.Contains(slices.Concat(fileLaws, collectionLaws), test.Law) {
		return templates.Placement{Objection: all.isolation.Path[0] + " " + all.isolation.What + ", on which results can depend"}
	}
	if generator.isolation == nil && all.isolation != nil || isFileEffect(all.isolation) && !isFileEffect(generator.isolation) {
		placement.Guard = e.renderRequireIsolation(all.isolation)
	}
	if all.inProcess != "" {
		placement.Options = append(placement.Options, e.prop("InProcess").Call(jen.Lit(all.inProcess)))
	}
	if all.isUnconfined {
		placement.Options = append(placement.Options, e.prop("Unconfined").Call())
	}
	return placement
}

// covers reports whether code with the requirements of other can run wherever code with r does.
func (r requirements) covers(other requirements) bool {
	return (isFileEffect(r.isolation) || !isFileEffect(other.isolation)) && (r.isolation != nil || other.isolation == nil && other.leftoverHook == nil) &&
		(r.inProcess != "" || other.inProcess == "") && (r.isUnconfined || !other.isUnconfined)
}

func (s *Suite) findMachine(of *templates.Machine) *machine {
	return s.machines[slices.IndexFunc(s.machines, func(m *machine) bool { return m.Machine == of })]
}

// explainUnpairedLock says why test must not call f, which is one half of a lock, or returns "".
func (s *Suite) explainUnpairedLock(test *templates.Test, f *boundaries.Func) string {
	t := s.targetOf[f.Object]
	if t == nil || t.lock == balanced || test.Machine != nil && test.Law == "crash" {
		return ""
	}
	if test.Law == "observers" { // it opens a cursor only if it can release it
		return ""
	}
	if t.lock == acquires && test.Target == t.Target && test.Law == "crash" && !s.locksAtEnd(t) {
		return ""
	}
	return t.Name() + " " + unpairedLock
}

var identifier = regexp.MustCompile(`[\pL_][\pL\d_]*`)

var excludedMethods = regexp.MustCompile(`\bWithout *\([^)]*\)`)

// listIdentifiers returns the set of the names in code.
func listIdentifiers(code []jen.Code) map[string]bool {
	file := jen.NewFile("p")
	file.NoFormat = true
	file.Block(code...)
	var text bytes.Buffer
	_ = file.Render(&text) // it fails only in formatting
	names := map[string]bool{}
	for _, name := range identifier.FindAllString(excludedMethods.ReplaceAllString(text.String(), ""), -1) {
		names[name] = true
	}
	return names
}

// listCallees returns the functions that the property of test, which has the given names, may call. Templates
// write calls in many ways, so it goes by names: a method counts if the test has a value of its type.
func (s *Suite) listCallees(test *templates.Test, names map[string]bool) (callees []*boundaries.Func) {
	receivers := map[*types.TypeName]bool{nil: true}
	var subjects []*templates.Target
	if test.Target != nil {
		subjects = append(subjects, test.Target)
	} else {
		subjects = append(subjects, test.Machine.Methods...)
	}
	for _, feed := range test.Feeds {
		subjects = append(subjects, feed.Callee)
	}
	var partners []*boundaries.Func
	for _, subject := range subjects {
		for _, v := range slices.Concat(subject.Inputs, subject.Results) {
			receivers[boundaries.NameOf(v.Type())] = true
		}
		if t := s.targetOf[subject.Object]; t != nil {
			partners = append(partners, t.partners...)
		}
	}
	for _, f := range slices.Concat(s.pkg.Funcs, partners) {
		if names[f.Object.Name()] && (receivers[boundaries.Receiver(f.Object)] || slices.Contains(partners, f)) {
			callees = append(callees, f)
		}
	}
	return callees
}
