package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

// A container is a test that keeps a model in step with a machine.
type container struct {
	*builder
	*infer.Container
	self, model jen.Code
	modeled     map[*Target]bool
	// startsFilled is set if the model takes the initial contents from a listing.
	startsFilled bool
}

// addContainer tests a queue, stack, deque, list, map, set or byte FIFO against a model, and compares the observers of any collection.
func (c *planner) addContainer(m *Machine) {
	inferred := c.rules.FindContainer(m)
	if inferred != nil && !c.hasSkipDirective(m.Object.Name(), "container", m.Contract) {
		c.addModel(inferred, "Model", (*container).writeModel)
		if inferred.Rejection == "" && inferred.Sequence != nil && inferred.Sequence.Packed {
			c.addModel(inferred, "Retention", func(x *container) string { return (&sequence{x, x.Sequence}).writeRetentionModel() })
		}
	}
	c.addObservers(m, inferred)
}

// addModel adds the test that write emits. write says why the model fits.
func (c *planner) addModel(inferred *infer.Container, suffix string, write func(*container) string) {
	d := c.start("container", inferred.Finding)
	if d == nil {
		return
	}
	m := inferred.Machine
	x := &container{builder: d, Container: inferred, modeled: map[*Target]bool{}}
	x.self = jen.Id(x.name(m.Receiver))
	x.model = jen.Id(x.name("model"))
	why := write(x)
	// The sequences must not call a method that the model cannot follow.
	x.without(slices.DeleteFunc(slices.Clone(m.Methods), func(f *Target) bool { return x.modeled[f] || slices.Contains(x.Neutral, f) }))
	x.checkCalls(Test{Machine: m, Law: "container", Suffix: suffix, Why: m.Object.Name() + why}, x.self)
}

// writeModel writes the model that fits the machine, and says why it does.
func (x *container) writeModel() (why string) {
	x.startsFilled = x.startsFromListing()
	switch {
	case x.Bytes != nil:
		why = x.writeByteFIFO()
	case x.Sequence != nil:
		why = (&sequence{x, x.Sequence}).writeModel()
	case x.Keyed.Value != nil:
		why = (&keyed{x, x.Keyed}).writeMap()
	default:
		why = (&keyed{x, x.Keyed}).writeSet()
	}
	x.writeResynchronization()
	x.followFiles()
	return why
}

// count returns the result of Len or Cap as an int.
func (x *container) count(f *Target) jen.Code { return x.countWith(x.self, f) }

// declareModel declares the model with the type t, and discards a receiver that starts with contents.
func (x *container) declareModel(t types.Type) {
	switch {
	case !x.MayStartFilled || x.startsFilled || x.Keyed != nil && x.Keyed.IsPartial:
	case x.Size != nil:
		x.assume(op(x.invoke(x.self, x.Size), "==", jen.Lit(0)))
	default:
		x.assume(x.invoke(x.self, x.IsEmpty))
	}
	if boundaries.Is[*types.Map](t) {
		x.emit(op(x.model, ":=", x.env.Type(t).Values()))
	} else {
		x.emit(jen.Var().Add(x.model).Add(x.env.Type(t)))
	}
}

// on replaces the method f in the call sequences.
func (x *container) on(f *Target, write func(args []jen.Code)) {
	x.modeled[f] = true
	if x.Keyed == nil || !slices.Contains(x.Keyed.Persistent, f) {
		x.replaceMethod(f, write)
		return
	}
	// The sequence goes on with the version that the hook returns.
	x.leave = jen.Return(x.self)
	x.replaceMethod(f, func(args []jen.Code) {
		write(args)
		x.emit(jen.Return(x.self))
	}, x.env.Type(x.Machine.Type))
	x.leave = jen.Return()
}

// onEach is on for a method that takes one element or, if it is variadic, any
// number. It is then called once for each.
func (x *container) onEach(f *Target, write func(v jen.Code)) {
	x.on(f, func(args []jen.Code) {
		if !f.IsVariadic() {
			write(args[0])
			return
		}
		var v jen.Code
		body := x.block(func() {
			v = jen.Id(x.name("v"))
			x.leave = jen.Continue()
			write(v)
			x.leave = jen.Return()
		})
		x.emit(jen.For(jen.List(jen.Id("_"), v).Op(":=").Range().Add(args[0])).Block(body...))
	})
}

// onClear empties the model with the receiver.
func (x *container) onClear(empty jen.Code) {
	for _, f := range x.Clears {
		x.on(f, func([]jen.Code) { x.emit(x.invoke(x.self, f), op(x.model, "=", empty)) })
	}
}

// checkCounts compares Len and its like with the model.
func (x *container) checkCounts(bounded bool) {
	n := x.length(x.model)
	if x.Size != nil {
		x.do("Equal", x.count(x.Size), n)
		x.modeledSizes = append(x.modeledSizes, x.Size)
	}
	if x.IsEmpty != nil {
		x.do("Equal", x.invoke(x.self, x.IsEmpty), op(n, "==", jen.Lit(0)))
	}
	if x.Capacity == nil || !bounded {
		return
	}
	// A capacity of zero may stand for no limit.
	x.when(op(x.count(x.Capacity), ">", jen.Lit(0)), func() {
		x.claim(op(n, "<=", x.count(x.Capacity)), "it holds no more than %s", x.Capacity.Object.Name())
		if x.IsFull != nil {
			x.do("Equal", x.invoke(x.self, x.IsFull), op(n, "==", x.count(x.Capacity)))
		}
	})
}
