package templates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A Gap is a law that has no test.
type Gap struct {
	Target, Law, Reason string
	// Evidence is that of the rules that considered the law.
	Evidence []infer.Evidence
}

// A planner collects the tests of one package.
type planner struct {
	env   Env
	pkg   *boundaries.Package
	rules *infer.Package

	tests    []Test
	gaps     []Gap
	suffixes map[string]map[string]int // how often each is in use, by target or type

	modeledSizes []*Target // the getters that a test compares with the length of a model
	roundTrips   []*infer.RoundTrip
}

// Tests returns the tests of a package, and the laws that were stated or
// considered but are not tested.
func Tests(env Env) ([]Test, []Gap) {
	c := &planner{env: env, pkg: env.Package(), rules: infer.NewPackage(env), suffixes: map[string]map[string]int{}}
	c.addRoundTrips()
	c.addStreams()
	// A model is the most likely test of its type to fail, so it runs first.
	for _, m := range env.Machines() {
		c.addContainer(m)
		c.addReopen(m)
		c.addInvariants(m)
		c.addIOContracts(m)
		c.addClone(m)
		c.addBound(m)
	}
	for _, f := range env.Targets() {
		c.addReferences(f)
		c.addOrder(f)
		c.addRange(f)
		c.addInterfaceContracts(f)
		c.addChunkMethod(f)
		c.addAlias(f)
		c.addAgreements(f)
		c.addOverflow(f)
		c.addPropagations(f)
		c.addIterator(f)
		c.addServedHandler(f)
		c.addEnsure(f)
		c.addMetamorphics(f)
	}
	c.addCrashTests()
	for _, m := range env.Machines() { // after the crash tests, so that those find the methods that hang
		c.addConcurrent(m)
	}
	return c.tests, c.gaps
}

// start returns the builder for a test of law, which holds the evidence of finding. It records a gap
// and returns nil if finding is rejected, or if a directive on one of funcs turns the law off.
func (c *planner) start(law string, finding infer.Finding, funcs ...*Target) *builder {
	for _, f := range funcs {
		if f != nil && c.isSkipped(law, f.Func) {
			return nil
		}
	}
	if finding.Rejection != "" {
		c.addGap(Gap{finding.Subject, law, finding.Rejection, finding.Evidence})
		return nil
	}
	d := c.newBuilder()
	d.evidence = slices.Clone(finding.Evidence)
	return d
}

// addTest records a test, numbering its suffix if the target has one like it.
func (c *planner) addTest(test Test) {
	var owner string
	if test.Target != nil {
		owner = test.Target.Name()
	} else {
		owner = test.Machine.Object.Name()
	}
	if c.suffixes[owner] == nil {
		c.suffixes[owner] = map[string]int{}
	}
	c.suffixes[owner][test.Suffix]++
	if n := c.suffixes[owner][test.Suffix]; n > 1 {
		test.Suffix += fmt.Sprint(n)
	}
	if reason := cmp.Or(test.objection, c.env.CompileFailure(test)); reason != "" {
		c.addGap(Gap{owner, test.Law, reason, test.Evidence})
		return
	}
	c.tests = append(c.tests, test)
}

func (c *planner) addGap(gap Gap) {
	if !slices.ContainsFunc(c.gaps, func(old Gap) bool {
		return old.Target == gap.Target && old.Law == gap.Law && old.Reason == gap.Reason && slices.Equal(old.Evidence, gap.Evidence)
	}) {
		c.gaps = append(c.gaps, gap)
	}
}

// isSkipped reports whether a directive turns law off for f or for its receiver's type, and records the reason.
func (c *planner) isSkipped(law string, f *boundaries.Func) bool {
	if c.hasSkipDirective(f.Name(), law, f.Contract) {
		return true
	}
	recv := f.Object.Signature().Recv()
	if recv == nil {
		return false
	}
	declaration := c.rules.DeclarationOf(recv.Type())
	return declaration != nil && c.hasSkipDirective(declaration.Object.Name(), law, declaration.Contract)
}

func (c *planner) hasSkipDirective(name, law string, contract boundaries.Contract) bool {
	reason, ok := contract.Skips[law]
	if ok {
		c.addGap(Gap{Target: name, Law: law, Reason: "skipped by directive: " + reason})
	}
	_, all := contract.Skips[""]
	return ok || all
}

// startStated is start for a law that a directive of f states with exprs, whose functions must be safe to call.
func (c *planner) startStated(law string, f *Target, exprs ...*boundaries.Expr) *builder {
	finding := infer.NewStatedFinding(f, law)
	for _, e := range exprs {
		if e == nil {
			continue
		}
		for _, fn := range e.Funcs() {
			if finding.Rejection == "" {
				c.rules.FindPartner(&finding, f, fn)
			}
		}
	}
	return c.start(law, finding, f)
}
