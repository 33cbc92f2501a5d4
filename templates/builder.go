package templates

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/internal/wording"
)

// A builder is the body of a test in the making.
type builder struct {
	*planner
	body  []jen.Code
	taken map[string]bool
	// evidence is that of the rules which have shaped the test so far.
	evidence []infer.Evidence
	// statuses are the variables err and ok, once the current block has them.
	statuses map[string]string
	// pointees holds, for each pointer that the test itself made, what it points to.
	pointees map[jen.Code]jen.Code
	// dereferences holds *p for each (*p) that convert made, since an argument needs no parentheses.
	dereferences map[jen.Code]jen.Code
	t, in        string
	// discards is set once a case can end early.
	discards bool
	// leave is the statement that ends the work on a case or on an element.
	leave jen.Code
	// hidden is a predeclared function that the test needs and the package redeclares.
	hidden string
	// lacksTypeArguments is set if it calls a generic method by name alone, which does not compile.
	lacksTypeArguments bool
	// shown is the code that a report prints after the inputs, if the target's call is not all.
	shown string
	// plain is set in the builder of a report, which shows calls and checks nothing.
	plain bool
}

// imported are the packages that tests refer to, which no variable may hide.
var imported = []string{"big", "bytes", "errors", "io", "json", "math", "prop", "rand", "reflect", "slices", "strings", "time", "utf8"}

func (c *planner) newBuilder() *builder {
	d := &builder{planner: c, taken: map[string]bool{}, statuses: map[string]string{}, pointees: map[jen.Code]jen.Code{}, leave: jen.Return()}
	d.dereferences = map[jen.Code]jen.Code{}
	d.t, d.in = d.name("t"), d.name("in")
	return d
}

// newStandaloneBuilder is a builder for code that is no test of the planner.
func newStandaloneBuilder(env Env) *builder {
	return (&planner{env: env, pkg: env.Package()}).newBuilder()
}

// name returns a new variable's name, as close to want as conflicts allow.
func (d *builder) name(want string) string {
	if want == "_" || !token.IsIdentifier(want) {
		want = "v"
	}
	name := d.env.Local(want)
	for i := 2; !d.free(name); i++ {
		name = d.env.Local(fmt.Sprint(want, i))
	}
	d.taken[name] = true
	return name
}

func (d *builder) free(name string) bool {
	isImport := func(p *types.Package) bool { return p.Name() == name }
	return !d.taken[name] && types.Universe.Lookup(name) == nil &&
		!slices.Contains(imported, name) && !slices.ContainsFunc(d.pkg.Types.Imports(), isImport)
}

// nameFor prefers the author's name for v.
func (d *builder) nameFor(v *types.Var, fallback string) string {
	if isBlank(v.Name()) {
		return d.name(fallback)
	}
	return d.name(v.Name())
}

// cite adds evidence to the test, unless it is zero or there already.
func (d *builder) cite(evidence infer.Evidence) {
	if evidence.Rule != nil && !slices.Contains(d.evidence, evidence) {
		d.evidence = append(d.evidence, evidence)
	}
}

// addGapf records why the test cannot be completed.
func (d *builder) addGapf(target, law, format string, args ...any) {
	d.addGap(Gap{target, law, fmt.Sprintf(format, args...), d.evidence})
}

func (d *builder) emit(statements ...jen.Code) { d.body = append(d.body, statements...) }

func (d *builder) comment(line string) { d.emit(jen.Comment(line)) }

// block returns what write emits, in a scope of its own.
func (d *builder) block(write func()) []jen.Code {
	body, taken, verdicts := d.body, d.taken, d.statuses
	d.body, d.taken, d.statuses = nil, maps.Clone(taken), map[string]string{}
	write()
	inner := d.body
	d.body, d.taken, d.statuses = body, taken, verdicts
	return inner
}

// when emits an if statement.
func (d *builder) when(cond jen.Code, write func()) { d.emit(jen.If(cond).Block(d.block(write)...)) }

func (d *builder) leaveIf(cond jen.Code) { d.emit(jen.If(cond).Block(d.leave)) }

// each emits a loop over the elements of list, unless its body is empty.
func (d *builder) each(list jen.Code, name string, write func(elem jen.Code)) {
	body := d.block(func() {
		name = d.name(name)
		write(jen.Id(name))
	})
	if len(body) > 0 {
		d.emit(jen.For(jen.List(jen.Id("_"), jen.Id(name)).Op(":=").Range().Add(list)).Block(body...))
	}
}

// let declares a variable.
func (d *builder) let(name string, value jen.Code) jen.Code {
	id := jen.Id(d.name(name))
	d.emit(jen.Add(id).Op(":=").Add(value))
	return id
}

// bind emits a call and returns the variables that hold its results. A result
// whose name is "" is dropped. The names "err" and "ok" are used again and again.
func (d *builder) bind(call jen.Code, names ...string) []jen.Code {
	if last := len(names) - 1; d.plain && last >= 0 && isStatusName(names[last]) {
		names = append(slices.Clone(names[:last]), "")
	}
	if !slices.ContainsFunc(names, func(name string) bool { return name != "" }) {
		d.emit(call)
		return make([]jen.Code, len(names))
	}
	vars, op := make([]jen.Code, len(names)), "="
	for i, name := range names {
		switch {
		case name == "":
			name = "_"
		case d.statuses[name] != "":
			name = d.statuses[name]
		case isStatusName(name):
			d.statuses[name] = d.name(name)
			name, op = d.statuses[name], ":="
		default:
			name, op = d.name(name), ":="
		}
		vars[i] = jen.Id(name)
	}
	d.emit(jen.List(vars...).Op(op).Add(call))
	return vars
}

// do calls a method of the test's *prop.T.
func (d *builder) do(method string, args ...jen.Code) {
	var operands []jen.Code
	for _, arg := range args {
		operands = append(operands, cmp.Or(d.dereferences[arg], arg))
	}
	d.emit(jen.Id(d.t).Dot(method).Call(operands...))
}

func (d *builder) claim(cond jen.Code, format string, args ...any) {
	d.do("True", cond, jen.Lit(fmt.Sprintf(format, args...)))
}

func (d *builder) assume(cond jen.Code) {
	d.discards = true
	d.do("Assume", cond)
}

func (d *builder) note(name string, value jen.Code) { d.do("Note", jen.Lit(name), value) }

// noteResults adds the results that have names to the report.
func (d *builder) noteResults(f *Target, names []string, results []jen.Code) {
	for i, name := range names {
		if name != "" && !boundaries.HoldsLock(f.Results[i].Type()) {
			d.note(jen.Add(results[i]).GoString(), results[i])
		}
	}
}

func (d *builder) source() *jen.Statement { return jen.Id(d.t).Dot("Source").Call() }

// toleratePanics leaves the panics of later calls to the tests of the crash law.
func (d *builder) toleratePanics() {
	d.emit(d.source().Dot("MayPanic").Call(jen.Lit("")).Comment("for the crash test to judge"))
}

func (d *builder) draw(t types.Type) *jen.Statement {
	return d.env.Prop("Draw").Types(d.env.Type(t)).Call(d.source())
}

// again is an independent copy of the case.
func (d *builder) again() *jen.Statement { return d.env.Prop("Again").Call(jen.Id(d.t), jen.Id(d.in)) }

func (d *builder) same(a, b jen.Code) *jen.Statement { return d.env.Prop("Same").Call(a, b) }

func (d *builder) length(v jen.Code) *jen.Statement { return d.env.Builtin("len").Call(v) }

// builtin calls a predeclared function. If the package redeclares that, only min and max have a substitute in the runtime.
func (d *builder) builtin(name string, args ...jen.Code) *jen.Statement {
	switch {
	case d.pkg.Types.Scope().Lookup(name) == nil:
	case name == "min" || name == "max":
		return d.env.Prop(wording.UpperFirst(name)).Call(args...)
	default:
		d.hidden = name
	}
	return jen.Id(name).Call(args...)
}

// convert renders v, of type from, as a value that can be assigned to the type to.
func (d *builder) convert(v jen.Code, from, to types.Type) jen.Code {
	switch {
	case types.AssignableTo(from, to):
		return v
	case types.Identical(types.NewPointer(from), to):
		return d.pointer(jen.Op("&").Add(v), v)
	case types.Identical(from, types.NewPointer(to)):
		operand := jen.Parens(jen.Op("*").Add(v))
		d.dereferences[operand] = jen.Op("*").Add(v)
		return cmp.Or[jen.Code](d.pointees[v], operand)
	}
	return d.env.Type(to).Call(v)
}

// pointer returns p, and notes that it points to v.
func (d *builder) pointer(p, v jen.Code) jen.Code {
	d.pointees[p] = v
	return p
}

// pass renders the variable v, of type from, as an input of f.
func (d *builder) pass(v jen.Code, from types.Type, f *Target, input int) jen.Code {
	to := f.Inputs[input].Type()
	if input == 0 && f.IsMethod() && gotype.SameBase(from, to) {
		return v
	}
	return d.convert(v, from, to)
}

// inputs returns the fields of the case.
func (d *builder) inputs(f *Target) []jen.Code { return fields(jen.Id(d.in), f) }

// fields returns the inputs of f that are held in args.
func fields(args jen.Code, f *Target) []jen.Code {
	list := make([]jen.Code, len(f.Inputs))
	for i, v := range f.Inputs {
		list[i] = jen.Add(args).Dot(v.Name())
	}
	return list
}

// op joins two operands. Nothing adds parentheses.
func op(x jen.Code, operator string, y jen.Code) *jen.Statement {
	return jen.Add(x).Op(operator).Add(y)
}

// invoke calls the method f on a variable.
func (d *builder) invoke(receiver jen.Code, f *Target, args ...jen.Code) *jen.Statement {
	return d.env.Method(receiver, f).Call(args...)
}
