package templates

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// addInterfaceContracts tests what the standard interfaces that f takes, returns or belongs to demand.
func (c *planner) addInterfaceContracts(f *Target) {
	c.addSortContract(f)
	c.addWriterContract(f)
	c.addReaderContracts(f)
}

// addIOContracts tests each call, in a sequence, of the methods of m that implement an interface of package io.
func (c *planner) addIOContracts(m *Machine) {
	for _, contract := range c.rules.FindIOContracts(m) {
		d := c.start("interface", contract.Finding)
		methods := slices.DeleteFunc(contract.Methods, func(f *Target) bool { return c.isSkipped("interface", f.Func) })
		if d == nil || len(methods) == 0 {
			continue
		}
		self := jen.Id(d.name(m.Receiver))
		d.without(c.listSkippedMethods(m, "crash"))
		for _, f := range methods {
			d.hookIOMethod(contract, self, f)
		}
		why := "Each call on " + m.Object.Name() + " keeps the contract that package io documents for it."
		d.checkCalls(Test{Machine: m, Law: "interface", Suffix: "Interface", Why: why, Subsumes: true}, self)
	}
}

// An ioCall is a call of a method of package io, in the hook that stands for it.
type ioCall struct {
	*builder
	method *Target
	self   jen.Code
	args   []jen.Code
	// count and err are its results, once it has been emitted.
	count, err jen.Code
}

// hookIOMethod emits a hook that calls f on self and checks its results.
func (d *builder) hookIOMethod(contract *infer.IOContract, self jen.Code, f *Target) {
	call := &ioCall{builder: d, method: f, self: self}
	var params []jen.Code
	body := d.block(func() {
		for _, v := range f.Params() {
			arg := jen.Id(d.nameFor(v, "arg"))
			call.args = append(call.args, arg)
			params = append(params, jen.Add(arg).Add(d.env.Type(v.Type())))
		}
		switch f.Object.Name() {
		case "Seek":
			call.checkSeek(contract)
		case "WriteTo", "ReadFrom":
			call.checkTransfer(contract.ReadsAhead)
		default:
			call.checkCount()
		}
		d.emit(jen.Return(call.count, call.err))
	})
	d.do("On", jen.Lit(f.Object.Name()), jen.Func().Params(params...).Params(d.env.Type(f.Results[0].Type()), jen.Error()).Block(body...))
}

func (c *ioCall) emitCall(countName string, args ...jen.Code) {
	results := c.bind(c.invoke(c.self, c.method, args...), countName, "err")
	c.count, c.err = results[0], results[1]
}

// failIf emits a failure that shows the results of the call, and then details.
func (c *ioCall) failIf(condition jen.Code, format string, details ...jen.Code) {
	c.when(condition, func() {
		c.do("Fatalf", append([]jen.Code{jen.Lit(c.method.Object.Name() + " returned (%d, %v) " + format), c.count, c.err}, details...)...)
	})
}

func (c *ioCall) hasSucceeded() *jen.Statement { return op(c.err, "==", jen.Nil()) }

// checkCount emits the contract of Read, Write and their variants.
func (c *ioCall) checkCount() {
	name, data := c.method.Object.Name(), c.args[0]
	var original jen.Code
	if (name == "Write" || name == "WriteAt") && gotype.IsBytes(c.method.Inputs[1].Type()) {
		original = c.let("original", jen.String().Call(data))
	}
	c.emitCall("n", c.args...)
	c.failIf(op(c.count, "<", jen.Lit(0)).Op("||").Add(c.count).Op(">").Add(c.length(data)), "for %d bytes: the count is out of range", c.length(data))
	if name != "Read" {
		c.failIf(op(c.count, "<", c.length(data)).Op("&&").Add(c.hasSucceeded()), "for %d bytes: a short count needs an error", c.length(data))
	}
	if original != nil {
		c.claim(op(jen.String().Call(data), "==", original), "%s leaves its argument unchanged", name)
	}
}

// checkTransfer emits that WriteTo or ReadFrom returns the number of bytes that it has moved.
func (c *ioCall) checkTransfer(readsAhead bool) {
	moved := c.let("moved", jen.Op("&").Add(c.env.Prop("Writer")).Values())
	tee, differs := "MultiWriter", "!="
	if c.method.Object.Name() == "ReadFrom" {
		tee = "TeeReader"
		if readsAhead {
			differs = ">"
		}
	}
	c.emitCall("n", jen.Qual("io", tee).Call(c.args[0], moved))
	size := c.length(jen.Add(moved).Dot("Bytes").Call())
	c.failIf(c.hasSucceeded().Op("&&").Add(c.count).Op(differs).Int64().Call(size), "after it moved %d bytes", size)
}

// checkSeek emits that Seek returns the offset that it was asked for, or an error. Past the end, it may stop at the end.
func (c *ioCall) checkSeek(contract *infer.IOContract) {
	offset, whence := c.args[0], c.args[1]
	seek := func(offset, whence jen.Code) *jen.Statement { return c.invoke(c.self, c.method, offset, whence) }
	start, current, end := jen.Qual("io", "SeekStart"), jen.Qual("io", "SeekCurrent"), jen.Qual("io", "SeekEnd")
	position := c.bind(seek(jen.Lit(0), current), "position", "positionErr")
	size := c.bind(seek(jen.Lit(0), end), "size", "sizeErr")
	var content jen.Code
	if contract.ReadsAfterSeek {
		c.emit(discardResults(c.method, seek(jen.Lit(0), start)))
		content = c.readAtMost("content", maxReadBytes)
	}
	restored := c.bind(seek(position[0], start), "", "restoreErr")
	c.emitCall("got", c.args...)
	isKnown := op(jen.Lit(0), "<=", whence).Op("&&").Add(whence).Op("<=").Add(end).Op("&&").
		Qual("errors", "Join").Call(position[1], size[1], restored[1], c.err).Op("==").Nil()
	c.when(isKnown, func() {
		expected := c.let("expected", jen.Index().Add(c.env.Type(types.Typ[types.Int64])).Values(jen.Lit(0), position[0], size[0]).Index(whence).Op("+").Add(offset))
		isInside := op(jen.Lit(0), "<=", expected).Op("&&").Add(expected).Op("<=").Add(size[0])
		c.failIf(op(c.count, "<", jen.Lit(0)).Op("||").Add(isInside).Op("&&").Add(c.count).Op("!=").Add(expected), "for the position %d", expected)
		if content == nil {
			return
		}
		// The lengths differ if the data is long, if a read has failed, or if positions are not in bytes.
		c.when(op(c.env.Type(types.Typ[types.Int64]).Call(c.length(content)), "==", size[0]), func() {
			next := c.readAtMost("next", maxBufferSize)
			rest := jen.Add(content).Index(c.builtin("min", c.count, size[0]), jen.Empty())
			c.claim(jen.Qual("bytes", "HasPrefix").Call(rest, next), "Read goes on from the position that Seek has returned")
			c.emit(discardResults(c.method, seek(c.count, start)))
		})
	})
}

// readAtMost emits a read of the receiver that ends after count bytes or at an error.
func (c *ioCall) readAtMost(name string, count int) jen.Code {
	return c.bind(jen.Qual("io", "ReadAll").Call(jen.Qual("io", "LimitReader").Call(c.self, jen.Lit(count))), name, "")[0]
}

// addSortContract tests that the Less method f is a strict order on the elements, and that Swap exchanges two of them.
func (c *planner) addSortContract(f *Target) {
	contract := c.rules.FindSortContract(f)
	if contract == nil {
		return
	}
	d := c.start("interface", contract.Finding, f)
	if d == nil {
		return
	}
	in := d.inputs(f)
	list, i, j := in[0], in[1], in[2]
	less := func(x, y jen.Code) *jen.Statement { return d.invoke(list, f, x, y) }
	d.restrict(list, f.Inputs[0].Type(), d.finite, d.listed, d.valid(f))
	d.assume(d.builtin("min", i, j).Op(">=").Lit(0).Op("&&").Add(d.builtin("max", i, j)).Op("<").Add(d.invoke(list, contract.Len)))
	d.claim(jen.Op("!").Add(less(i, i)), "no element is less than itself")
	forward, backward := d.let("forward", less(i, j)), d.let("backward", less(j, i))
	d.claim(jen.Op("!").Add(forward).Op("||").Op("!").Add(backward), "Less does not hold both ways")
	if contract.Transitive {
		k := jen.Id(d.name("k"))
		d.emit(jen.For(op(k, ":=", jen.Range().Add(d.builtin("max", i, j)))).Block(d.block(func() {
			d.when(less(i, k).Op("&&").Add(less(k, j)).Op("&&").Op("!").Add(forward), func() {
				d.do("Fatalf", jen.Lit(f.Name()+" is not transitive for the indexes %d, %d and %d"), i, k, j)
			})
		})...))
	}
	feeds := []Feed{newOpaqueFeed(contract.Len)}
	if contract.Swap != nil {
		d.emit(d.invoke(list, contract.Swap, i, j))
		d.claim(less(j, i).Op("==").Add(forward).Op("&&").Add(less(i, j)).Op("==").Add(backward), "Swap exchanges the two elements")
		feeds = append(feeds, newOpaqueFeed(contract.Swap))
	}
	d.check(Test{Target: f, Law: "interface", Suffix: "Interface", Why: f.Name() + " belongs to sort.Interface, so it is a strict order.", Feeds: feeds})
}
