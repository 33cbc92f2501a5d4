package infer_test

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A lawEnv offers every exported function as a target, and every type with a pointer method as a machine.
type lawEnv struct {
	pkg      *b.Package
	funcs    map[*types.Func]*infer.Target
	targets  []*infer.Target
	machines []*infer.Machine
}

func newLawEnv(pkg *b.Package) *lawEnv {
	env := &lawEnv{pkg: pkg, funcs: map[*types.Func]*infer.Target{}}
	for _, f := range pkg.Funcs {
		target := &infer.Target{Func: f, Inputs: b.Inputs(f.Object), Results: slices.Collect(f.Object.Signature().Results().Variables())}
		env.funcs[f.Object] = target
		if f.Object.Exported() && f.SideEffects.Effect == nil {
			env.targets = append(env.targets, target)
		}
	}
	for _, named := range pkg.Named {
		m := &infer.Machine{Named: named, Type: types.NewPointer(named.Object.Type())}
		for _, f := range env.targets {
			if b.Receiver(f.Object) == named.Object {
				m.Methods = append(m.Methods, f)
			} else if len(f.Results) > 0 && b.NameOf(f.Results[0].Type()) == named.Object {
				m.Constructors = append(m.Constructors, f)
			}
		}
		if slices.ContainsFunc(m.Methods, func(f *infer.Target) bool { return b.IsPointer(f.Inputs[0].Type()) }) {
			env.machines = append(env.machines, m)
		}
	}
	return env
}

func (e *lawEnv) Package() *b.Package                          { return e.pkg }
func (e *lawEnv) Targets() []*infer.Target                     { return e.targets }
func (e *lawEnv) Machines() []*infer.Machine                   { return e.machines }
func (e *lawEnv) HidesMethod(*b.File, types.Type, string) bool { return false }

func (e *lawEnv) Partner(_ *infer.Target, fn *types.Func) (*infer.Target, error) {
	if effects := e.funcs[fn].SideEffects; effects.Effect != nil || effects.Files != nil {
		return nil, errors.New("it has an effect")
	}
	return e.funcs[fn], nil
}

// A lawReport is what all law rules infer about a package.
type lawReport struct {
	results  []string
	evidence []infer.Evidence
}

// add records a finding. It calls describe only for one that is not rejected.
func (r *lawReport) add(law string, finding infer.Finding, describe func() string) {
	r.evidence = append(r.evidence, finding.Evidence...)
	if finding.Rejection != "" {
		r.results = append(r.results, law+" rejected")
	} else {
		r.results = append(r.results, strings.Join(strings.Fields(law+" "+describe()), " "))
	}
}

func (r *lawReport) addMethods(role string, evidence infer.Evidence, methods ...*infer.Target) {
	if evidence.Rule != nil {
		r.add(role, infer.Finding{Evidence: []infer.Evidence{evidence}}, func() string { return listNames(methods...) })
	}
}

func listNames(funcs ...*infer.Target) string {
	var names []string
	for _, f := range funcs {
		names = append(names, f.Object.Name())
	}
	return strings.Join(names, ",")
}

// flag returns name, with a space before it, if it is set.
func flag(set bool, name string) string {
	if set {
		return " " + name
	}
	return ""
}

func inferLaws(pkg *b.Package) *lawReport {
	env := newLawEnv(pkg)
	p := infer.NewPackage(env)
	report := &lawReport{}
	for _, r := range p.FindRoundTrips() {
		report.add("roundtrip", r.Finding, func() string {
			return [...]string{"none", "parsed", "decodable", "all"}[r.Domain] + " " + [...]string{"decodes", "encoding", "value"}[r.Fidelity] +
				flag(r.Limits.NonNegative, "non-negative") + flag(r.Limits.ValidUTF8, "utf8")
		})
	}
	for _, pair := range p.FindStreamPairs() {
		report.add("stream", pair.Finding, func() string { return listNames(slices.Concat(pair.Writes, pair.Reads)...) })
	}
	for _, f := range env.targets {
		for _, r := range p.FindReferences(f) {
			report.add("reference", r.Finding, func() string { return listNames(r.Implementation) + flag(r.Exponential, "exponential") })
		}
		if r := p.FindOrder(f); r != nil {
			report.add("order", r.Finding, func() string { return flag(r.Reflexive, "reflexive") + flag(r.Transitive, "transitive") })
		}
		if a := p.FindAliasing(f); a != nil {
			report.add("alias", a.Finding, func() string { return fmt.Sprint(a.Operands) })
		}
		// The rules about values are asked about the first input of a function called Use.
		if f.Object.Name() == "Use" {
			equality, evidence := p.FindEquality(f, f.Inputs[0].Type())
			report.addMethods("equality", evidence, equality)
			validity, evidence := p.FindValidityCheck(f, f.Inputs[0].Type())
			report.addMethods("validity", evidence, validity)
			observers, evidence := p.FindObservers(f)
			report.addMethods("observers", evidence, observers...)
			_, evidence = p.FindEnumValues(f.Inputs[0].Type())
			report.addMethods("enum", evidence)
		}
	}
	for _, m := range env.machines {
		if c := p.FindContainer(m); c != nil {
			report.add("container", c.Finding, func() string { return describeContainer(c) })
		}
		for _, invariant := range p.FindInvariants(m) {
			report.add("invariant", invariant.Finding, func() string {
				return listNames(invariant.Check) + flag(len(invariant.Excluded) > 0, "without "+listNames(invariant.Excluded...))
			})
		}
	}
	return report
}

func describeContainer(c *infer.Container) string {
	if q := c.Sequence; q != nil {
		return [...]string{"unordered", "queue", "stack", "deque"}[q.Kind] + flag(q.Overwrites, "overwrites")
	}
	return flag(c.Keyed.Value != nil, "map") + flag(c.Keyed.Value == nil, "set") + flag(!c.Keyed.Exact, "inexact")
}
