package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// checkDistributions compares the results of many runs of both calls. It reports whether there was anything to compare.
func (u *followUp) checkDistributions(next jen.Code) bool {
	random := u.declareRandom(func() jen.Code { return u.draw(types.Typ[types.Int64]) })
	original := u.formatRun(u.copyOf(jen.Id(u.in)), "before", random)
	changed := u.formatRun(u.copyOf(next), "after", random)
	if original == nil {
		return false
	}
	trend := "Unchanged"
	switch u.rel.Outcome {
	case boundaries.Grows:
		trend = "Grows"
	case boundaries.Shrinks:
		trend = "Shrinks"
	}
	original = u.let("original", original)
	changed = u.let("followUp", changed)
	u.do("Similar", changed, original, u.env.Prop(trend), u.formatTolerance())
	return true
}

// explainRandomness makes the failure of a plain relation say so if the results of f vary by themselves.
func (u *followUp) explainRandomness() {
	if !u.rules.MayBeRandom(u.f) {
		return
	}
	var results jen.Code
	body := u.block(func() {
		random := u.declareRandom(func() jen.Code { return jen.Qual("math/rand", "Int63").Call() })
		results = u.emitRun(u.again(), "again", random)
	})
	if results != nil {
		u.do("ExplainRandomness", jen.Func().Params().Add(u.formatAny()).Block(body...), jen.Lit(u.tolerance))
	}
}

func (u *followUp) formatAny() jen.Code { return u.env.Type(types.Universe.Lookup("any").Type()) }

func (u *followUp) copyOf(inputs jen.Code) jen.Code { return u.env.Prop("Copy").Call(inputs) }

// formatTolerance is zero for exact results.
func (u *followUp) formatTolerance() jen.Code {
	if u.rel.Tolerance == nil && len(u.f.Outputs()) > 0 && !gotype.AnyContains(u.f.Results, gotype.IsFloat) {
		return jen.Lit(0)
	}
	return jen.Lit(u.tolerance)
}

// findRandomInputs leaves out a parameter that the relation itself changes.
func (u *followUp) findRandomInputs() []infer.RandomInput {
	return slices.DeleteFunc(u.rules.FindRandomInputs(u.f), func(r infer.RandomInput) bool { return slices.Contains(u.changed, r.Input) })
}

// declareRandom declares the generator that supplies the random inputs of f, or returns nil if there are none.
func (u *followUp) declareRandom(formatSeed func() jen.Code) jen.Code {
	if len(u.findRandomInputs()) == 0 {
		return nil
	}
	return u.let("random", jen.Qual("math/rand", "New").Call(jen.Qual("math/rand", "NewSource").Call(formatSeed())))
}

// formatRun returns emitRun as a function literal, or nil.
func (u *followUp) formatRun(inputs jen.Code, side string, random jen.Code) jen.Code {
	var results jen.Code
	body := u.block(func() { results = u.emitRun(inputs, side, random) })
	if results == nil {
		return nil
	}
	return jen.Func().Params().Add(u.formatAny()).Block(body...)
}

// emitRun emits one call of f on inputs, and the return of what the relation compares. It returns that value, or nil if there is none.
func (u *followUp) emitRun(inputs jen.Code, side string, random jen.Code) jen.Code {
	f, rel := u.f, u.rel
	run := binding{f: f, inputs: fields(u.let("args", inputs), f)}
	u.assignRandomInputs(run.inputs, random)
	comparesAll := rel.Outcome == boundaries.Unchanged || !rel.Statistical
	status := f.StatusIndex()
	results := u.bind(u.env.Call(f, run.inputs...), u.nameResults(side, func(i int) bool { return i == 0 || i == status || comparesAll })...)
	var compared []jen.Code
	switch {
	case status < 0:
	case !rel.Statistical || rel.Relation == boundaries.Permute || status == 0 && len(f.Summary.Mutated) == 0:
		compared = append(compared, statusOf(f, results[status]).passed())
	default:
		// The change may have taken an argument out of range, and leaving out only those runs would bias the sample.
		u.assume(statusOf(f, results[status]).passed())
	}
	if comparesAll {
		compared = slices.Concat(u.listOutputs(run.inputs, results), compared)
	} else {
		compared = []jen.Code{u.applyOutcome(results[0], side == "before")}
	}
	if len(compared) == 0 {
		return nil
	}
	value := compared[0]
	if len(compared) > 1 {
		value = jen.Index().Add(u.formatAny()).Values(compared...)
	}
	u.emit(jen.Return(value))
	return value
}

// assignRandomInputs replaces each of inputs that supplies randomness, and emits the assignment of each such field.
func (u *followUp) assignRandomInputs(inputs []jen.Code, random jen.Code) {
	for _, r := range u.findRandomInputs() {
		u.cite(r.Evidence)
		target, t := jen.Add(inputs[r.Input]), u.f.Inputs[r.Input].Type()
		for _, field := range r.Fields {
			target, t = target.Dot(field.Name()), field.Type()
		}
		value := random
		switch r.Kind {
		case infer.RandomSeed:
			value = u.convert(jen.Add(random).Dot("Int31").Call(), types.Typ[types.Int32], t)
		case infer.RandomV2:
			value = jen.Qual("math/rand/v2", "New").Call(random)
		}
		if len(r.Fields) == 0 {
			inputs[r.Input] = value
			continue
		}
		assignment := op(target, "=", value)
		if u.rules.ChecksForNil(u.f, u.f.Inputs[r.Input].Type()) {
			assignment = jen.If(op(inputs[r.Input], "!=", jen.Nil())).Block(assignment)
		}
		u.emit(assignment)
	}
}

// listOutputs returns the results of a call but its status, and the inputs that it has changed, as checkOutcome compares them.
func (u *followUp) listOutputs(inputs, results []jen.Code) (outputs []jen.Code) {
	f := u.f
	add := func(v jen.Code, t types.Type) {
		if boundaries.HoldsLock(t) {
			v = jen.Op("&").Add(v)
		}
		outputs = append(outputs, v)
	}
	for i, v := range f.Outputs() {
		add(results[i], v.Type())
	}
	for _, i := range f.Summary.Mutated {
		t := f.Inputs[i].Type()
		isRandom := func(r infer.RandomInput) bool { return r.Input == i && len(r.Fields) == 0 }
		if i == 0 && f.IsMethod() && gotype.IsOpaque(t) {
			observers, evidence := u.rules.FindObservers(f)
			u.cite(evidence)
			for _, getter := range observers {
				outputs = append(outputs, u.observe(inputs[0], getter))
			}
			if len(observers) == 0 && len(f.Outputs()) == 0 {
				add(inputs[0], t)
			}
		} else if len(f.Outputs()) == 0 && !gotype.IsBehavior(t) && !slices.ContainsFunc(u.findRandomInputs(), isRandom) {
			add(inputs[i], t)
		}
	}
	return outputs
}

// applyOutcome returns the value of one call that Similar compares, given its first result.
func (u *followUp) applyOutcome(result jen.Code, isOriginal bool) jen.Code {
	t := u.f.Results[0].Type()
	if u.rel.Outcome == boundaries.Grows || u.rel.Outcome == boundaries.Shrinks {
		if !gotype.IsNumber(t) && !boundaries.IsBasic(t, types.IsBoolean) {
			return u.length(result)
		}
	} else if isOriginal == u.adjustsOriginal() {
		u.adjustResult(result, t)
	}
	return result
}
