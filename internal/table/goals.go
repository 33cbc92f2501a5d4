package table

import (
	"go/constant"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/overlay/mutation"
	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/probe"
)

// maxInputGoals is how many rows one function gets for boundaries that are not comparisons.
const maxInputGoals = 6

// A goal is a reason for a row.
type goal struct {
	mutation.Goal
	// name is that of a row that meets it, and function is where its boundary is.
	name, function string
	site           *probe.Site // nil for a goal of an input
	// finders are the subjects that have found a case for it.
	finders []*subject
	// focusCount counts the searches that have been for it alone.
	focusCount int64
}

// planGoals lists the mutants and the other goals, and computes the checksums that tell which of them are new.
func (r *run) planGoals(entries map[string]codegen.Entry) {
	mutable := map[string]bool{}
	for _, f := range r.analysis.Funcs {
		// In a generated file, only the helpers of handwritten functions can be reached.
		isCalled := f.File.IsHandwritten() || !f.File.Test && !f.Object.Exported()
		// The user's tests run under each mutant too, so none may decide what a function with an effect does.
		if isCalled && f.SideEffects.Effect == nil && f.SideEffects.Files == nil && f.Name() != "init" {
			mutable[f.Name()] = true
		}
	}
	var matches []*goal
	for n := range r.program.Probes.Sites {
		site := &r.program.Probes.Sites[n]
		switch {
		case filepath.Dir(site.File) != r.pkg.Dir || !mutable[site.Func]:
		case site.Operands != nil:
			for _, mutant := range listMutants(n, site) {
				r.addGoal(&goal{Goal: mutation.Goal{Mutant: mutant}, name: nameMutantRow(site, mutant), function: site.Func, site: site})
			}
		case site.Kind == wire.Text && site.Constant:
			matches = append(matches, &goal{Goal: mutation.Goal{Kind: mutation.Match, Mutant: trace.Mutant{Site: n}}, name: site.Text, function: site.Func, site: site})
		}
	}
	r.MutantCount = len(r.goals)
	for _, g := range matches {
		r.addGoal(g)
	}
	descriptions := map[string]string{}
	for _, s := range r.subjects {
		descriptions[s.Target] = ""
		s.inputGoals = r.listInputGoals(s, entries[s.Target])
		for _, g := range s.inputGoals {
			r.addGoal(g)
		}
	}
	for _, g := range r.goals {
		descriptions[g.function] += g.describeBoundary() + "\n"
	}
	r.functionSums = map[string]string{}
	for function, description := range descriptions {
		r.functionSums[function] = computeChecksum(function + "\n" + description)
	}
}

func (r *run) addGoal(g *goal) {
	g.ID, g.Weight = len(r.goals), 1
	if g.site != nil && slices.ContainsFunc(g.site.Operands, isLimit) {
		g.Weight = mutation.LimitWeight
	}
	r.goals = append(r.goals, g)
}

// isLimit reports whether an operand is a constant other than -1, 0 and 1.
func isLimit(operand probe.Operand) bool {
	return operand.Value != nil && !slices.Contains([]string{"-1", "0", "1"}, operand.Value.ExactString())
}

// describeBoundary returns text that changes when the boundary of g moves, as it does with the value of a named constant.
func (g *goal) describeBoundary() string {
	if g.site == nil {
		return g.name
	}
	text := g.site.Text
	for _, operand := range g.site.Operands {
		if operand.Value != nil {
			text += " " + operand.Value.ExactString()
		}
	}
	return text
}

// isNew reports whether no earlier run has searched the boundaries that function has now.
func (r *run) isNew(function string) bool { return !r.seenSums[r.functionSums[function]] }

// listInputGoals returns the goals of a function that no mutant stands for: the limits that its source leaves
// implicit, the floats that are not finite, and a row for a function that has no other.
func (r *run) listInputGoals(s *subject, entry codegen.Entry) (goals []*goal) {
	if s.Callee == nil {
		return nil
	}
	add := func(kind mutation.GoalKind, input int, value, name string) {
		if !slices.ContainsFunc(goals, func(g *goal) bool { return g.name == name }) {
			goals = append(goals, &goal{Goal: mutation.Goal{Kind: kind, Input: input, Value: value}, name: name, function: s.Target})
		}
	}
	for i, input := range s.Callee.Inputs {
		info := getBasicInfo(input.Type())
		if info&types.IsFloat != 0 && len(s.Callee.Inputs) <= 2 {
			add(mutation.Number, i, "+Inf", input.Name()+" at +Inf")
			add(mutation.Number, i, "NaN", input.Name()+" is NaN")
		}
		for _, b := range entry.Boundaries {
			kind := mutation.Number
			if b.Subject == "len("+input.Name()+")" && (info&types.IsString != 0 || boundaries.Is[*types.Slice](input.Type())) {
				kind = mutation.Length
			} else if b.Subject != input.Name() || info&types.IsInteger == 0 {
				continue
			}
			if b.Kind == boundaries.Comparison.String() || b.Func != s.Target {
				continue
			}
			for _, text := range b.Values {
				if value := r.evaluateInteger(text, s.Callee.Object.Pos()); value != nil {
					add(kind, i, value.ExactString(), b.Subject+" at "+text)
					add(kind, i, constant.BinaryOp(value, token.ADD, constant.MakeInt64(1)).ExactString(), b.Subject+" above "+text)
				}
			}
		}
	}
	goals = goals[:min(len(goals), maxInputGoals)]
	if receiver := boundaries.Receiver(s.Callee.Object); receiver == nil || receiver.Exported() || r.analysis.Types.Name() == "main" {
		add(mutation.Typical, 0, "", "typical input")
		add(mutation.Valid, 0, "", "simplest input")
	}
	return goals
}

// evaluateInteger returns the value of text, if that is a constant integer at pos, or nil.
func (r *run) evaluateInteger(text string, pos token.Pos) constant.Value {
	evaluated, err := types.Eval(r.analysis.Fset, r.analysis.Types, pos, text)
	if err != nil || evaluated.Value == nil || evaluated.Value.Kind() != constant.Int {
		return nil
	}
	return evaluated.Value
}

// getBasicInfo returns the properties of a basic type, and zero for any other.
func getBasicInfo(t types.Type) types.BasicInfo {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Info()
	}
	return 0
}
