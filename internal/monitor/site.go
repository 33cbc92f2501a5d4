package monitor

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/templates"
)

// A site is a function with the directives that one snapshot serves.
type site struct {
	function
	index      int
	isRecorded bool
	directives []*directive

	env       *codegen.MonitorEnv
	footprint *footprint
	plan      *snapshotPlan
	// copiedInputs, copiedOutputs and copiedResults are indexes. The last two are copied when a recorded call returns.
	copiedInputs, copiedOutputs, copiedResults []int
	isRecursive                                bool
}

// A planner decides how the directives of one function are checked.
type planner struct {
	*build
	function
	suite *codegen.Suite
	body  *footprint // of the function itself
	plan  *snapshotPlan
}

// planFunction adds the sites of f. An ensure directive of a function that cannot be repeated is checked on the results of the real call.
func (b *build) planFunction(f function, suite *codegen.Suite) {
	p := &planner{build: b, function: f, suite: suite, body: newFootprint(b.program)}
	if f.Decl.Body == nil || !strings.HasPrefix(f.getPath(), f.pkg.loaded.Dir) {
		b.addNote(f, "is not checked: it has no body, or its file uses cgo")
		return
	}
	p.body.addSyntax(scope{f.pkg, f.pkg.Info, f.Object.Signature()}, f.Decl.Body)
	p.plan = p.body.planSnapshot(boundaries.Inputs(f.Object))
	repeated, recorded := &site{function: f}, &site{function: f, isRecorded: true}
	for _, d := range listDirectives(f.Func) {
		reason := cmp.Or(explainEffect(f.SideEffects, d.IsStatistical), p.plan.rejection, p.findCallback())
		switch {
		case reason == "":
			p.addDirective(repeated, d, "")
		case len(d.contract.Ensures) > 0:
			p.addDirective(recorded, d, reason)
		default:
			p.rejectDirective(d, fmt.Sprintf("%s is not repeated, because it %s", f.Name(), reason))
		}
	}
	for _, s := range []*site{repeated, recorded} {
		if len(s.directives) == 0 {
			continue
		}
		p.planSite(s)
		s.index = len(b.sites)
		b.sites = append(b.sites, s)
		if s.plan.condition != "" {
			b.addNote(f, "a call is checked only if "+s.plan.condition)
		}
	}
}

func (f function) getPath() string { return f.pkg.Fset.File(f.Decl.Pos()).Name() }

func (p *planner) findCallback() string {
	for _, v := range boundaries.Inputs(p.Object) {
		if boundaries.Is[*types.Signature](gotype.Scalar(v.Type())) && v.Name() != "" && v.Name() != "_" {
			return fmt.Sprintf("takes the callback %s, which may have effects", v.Name())
		}
	}
	return ""
}

func (p *planner) rejectDirective(d *directive, reason string) {
	p.addNote(p.function, fmt.Sprintf("%q is not checked: %s", d.Text, reason))
}

// addDirective adds d to s, or notes why it cannot be checked. For a recorded site, effect says why the function is not repeated.
func (p *planner) addDirective(s *site, d *directive, effect string) {
	stated := *p.Func
	stated.Contract = d.contract
	env := p.suite.NewMonitorEnv(&stated)
	var outputs jen.Code
	if s.isRecorded {
		outputs = p.renderOutputs()
	}
	d.check = templates.WriteMonitorCheck(env, env.Target, outputs)
	d.called = slices.DeleteFunc(env.Called, func(fn *types.Func) bool { return s.isRecorded && fn == p.Object })
	for _, e := range d.expressions {
		d.called = append(d.called, e.Funcs()...)
	}
	alone := &site{function: p.function, isRecorded: s.isRecorded, directives: []*directive{d}}
	p.planSite(alone)
	d.IsInTestFile = alone.footprint.usesTestFile || p.File.Test
	if reason := cmp.Or(d.check.Rejection, p.findObjection(alone, effect)); reason != "" {
		p.rejectDirective(d, reason)
		return
	}
	s.env, s.directives = env, append(s.directives, d)
}

// findObjection says why the only directive of s cannot be checked, or returns "".
func (p *planner) findObjection(s *site, effect string) string {
	d := s.directives[0]
	for _, fn := range d.called {
		if p.program.isInTestFile(fn) && !p.withTests {
			return boundaries.FuncName(fn) + " is in a test file"
		}
		if reason := explainEffect(p.program.findSideEffects(p.pkg, fn), d.IsStatistical); reason != "" {
			return fmt.Sprintf("it calls %s, which %s", boundaries.FuncName(fn), reason)
		}
	}
	inputs := boundaries.Inputs(p.Object)
	mayBeSent := p.body.sharesMemory && slices.ContainsFunc(s.copiedOutputs, func(i int) bool { return gotype.HoldsReferences(inputs[i].Type()) })
	isShared := mayBeSent || s.plan.readsSharedMemory && (p.plan.Synchronizes || s.plan.Synchronizes)
	switch {
	case d.IsInTestFile && !p.withTests:
		return "it names a declaration of a test file"
	case s.plan.rejection != "":
		return "it " + s.plan.rejection
	case slices.ContainsFunc(d.expressions, namesContext):
		return "it reads a context, which cannot be copied"
	case s.isRecorded && s.plan.readsContext(): // the real results would be compared with another context
		return fmt.Sprintf("it reads a context, which cannot be copied, and %s is not repeated, because it %s", p.Name(), effect)
	case s.isRecorded && isShared:
		return fmt.Sprintf("it reads state that other goroutines can change during the call, and %s is not repeated, because it %s", p.Name(), effect)
	}
	return ""
}

// planSite decides what the snapshots of s hold.
func (p *planner) planSite(s *site) {
	s.footprint = newFootprint(p.program)
	s.isRecursive = p.body.calledFunctions[p.Object.FullName()] || p.body.invokedMethods[p.Object.Name()]
	inputs, results := boundaries.Inputs(p.Object), slices.Collect(p.Object.Signature().Results().Variables())
	namedInputs, namedResults := map[*types.Var]bool{}, map[int]bool{}
	for _, d := range s.directives {
		for _, fn := range d.called {
			s.footprint.addFunction(fn)
		}
		for _, values := range d.contract.Values {
			namedInputs[values.Param] = true
		}
		for _, e := range d.expressions {
			s.footprint.addExpression(p.pkg, e)
			for node := range ast.Preorder(e.Syntax) {
				id, _ := node.(*ast.Ident)
				v, _ := e.Info.Uses[id].(*types.Var)
				if index, isResult := e.Results[v]; isResult {
					namedResults[index] = true
				}
				namedInputs[v] = true
			}
		}
	}
	var roots []*types.Var
	for i, v := range inputs {
		if !s.isRecorded || namedInputs[v] {
			s.copiedOutputs, roots = append(s.copiedOutputs, i), append(roots, v)
		}
		if !s.isRecorded || namedInputs[v] || p.isPlainData(v.Type()) {
			s.copiedInputs = append(s.copiedInputs, i)
		}
	}
	for i, v := range results {
		if s.isRecorded && namedResults[i] {
			s.copiedResults, roots = append(s.copiedResults, i), append(roots, v)
		}
	}
	s.plan = s.footprint.planSnapshot(roots)
}

// isPlainData reports whether an input of type t is safe to copy only for a report.
func (p *planner) isPlainData(t types.Type) bool {
	return !gotype.Contains(t, func(part types.Type) bool {
		isShared := boundaries.Is[*types.Pointer](part) || p.plan.Synchronizes && gotype.HoldsReferences(part)
		return isShared || gotype.IsBehavior(part) || types.Identical(part, types.Typ[types.UnsafePointer])
	})
}

// namesContext reports whether e uses a variable or a field that holds a context.
func namesContext(e boundaries.Expr) bool {
	for node := range ast.Preorder(e.Syntax) {
		if name, isName := node.(*ast.Ident); isName && e.Info.Uses[name] != nil && gotype.IsNamed(e.Info.Uses[name].Type(), "context", "Context") {
			return true
		}
	}
	return false
}
