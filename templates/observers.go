package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// An observersTest is a test that compares the observers of a machine with each other.
type observersTest struct {
	*builder
	*infer.Observers
	self jen.Code
}

// addObservers tests that the methods which count, list and look up elements agree after every call. model may be nil.
func (c *planner) addObservers(m *Machine, model *infer.Container) {
	inferred := c.rules.FindAgreeingObservers(m, model)
	if inferred == nil || c.hasSkipDirective(m.Object.Name(), "observers", m.Contract) {
		return
	}
	d := c.start("observers", inferred.Finding)
	if d == nil {
		return
	}
	o := &observersTest{d, inferred, jen.Id(d.name(m.Receiver))}
	if o.TrustsConstructor && o.Size != nil {
		o.assume(op(o.invoke(o.self, o.Size), "==", jen.Lit(0)))
	}
	skipped := slices.Concat(o.Excluded, c.listSkippedMethods(m, "observers", "crash"))
	o.without(slices.DeleteFunc(slices.Clone(m.Methods), func(f *Target) bool { return !slices.Contains(skipped, f) }))
	o.allowReload(m)
	if o.KeyListing() != nil {
		o.writeQueries()
	}
	o.writeComparison()
	o.checkCalls(Test{
		Machine: m, Law: "observers", Suffix: "Observers",
		Why: "The methods that count, list and look up the elements of " + m.Object.Name() + " agree after every call.",
	}, o.self)
}

// writeQueries checks the methods whose arguments the sequence draws.
func (o *observersTest) writeQueries() {
	if o.Ordered == nil && !o.ExactMembership {
		return
	}
	keys := o.listColumn(o.self, o.KeyListing(), o.KeyListing().KeyColumn)
	q := &orderedTest{builder: o.builder, self: o.self, key: o.Key, size: o.Size}
	q.declareSortedKeys(jen.Qual("slices", "Values").Call(keys))
	if o.ExactMembership && !o.MembershipTests[0].IsVariadic() {
		f := o.MembershipTests[0]
		q.onQuery(f, func(keys jen.Code, args []jen.Code) {
			o.agreeOn(f, o.invoke(o.self, f, args[0]), jen.Qual("slices", "Contains").Call(keys, args[0]))
		})
	}
	if o.Ordered != nil {
		q.writeQueries(o.Ordered)
	}
	if !q.isUsed {
		o.body = o.body[:len(o.body)-1]
	}
}

// writeComparison compares the observers without arguments after each call.
func (o *observersTest) writeComparison() {
	var pivot jen.Code
	if slices.ContainsFunc(o.Listings, o.checksSeek) {
		pivot = o.let("pivot", o.draw(o.Key))
	}
	if pivot != nil || o.Ordered != nil && slices.ContainsFunc(o.Ordered.Searches, func(search infer.Search) bool { return len(search.Params()) > 0 }) {
		o.do("SpreadKeys")
	}
	checks := o.block(func() {
		size := o.checkCounts()
		if len(o.Listings) == 0 {
			return
		}
		var keys, values jen.Code
		reference := o.Listings[0]
		rows := o.let(chooseRowsName(reference, o.Value != nil), o.listColumn(o.self, reference, chooseColumn(reference)))
		if o.Size != nil {
			o.do("Agree", jen.Lit("len of "+describeListing(reference)), o.length(rows), size)
		} else {
			o.leaveIfLarge(o.length(rows))
		}
		if reference.KeyColumn >= 0 {
			keys = rows
			values = o.checkLookups(keys)
		} else if reference.ValueColumn >= 0 {
			values = rows
		}
		listed := map[*infer.Listing]jen.Code{reference: rows}
		for _, l := range o.Listings {
			if l.KeyColumn >= 0 {
				o.checkKeys(l, listed)
			} else if l != reference && (l.ValueColumn < 0 || values == nil) {
				o.do("Agree", jen.Lit("len of "+describeListing(l)), o.length(o.listColumn(o.self, l, 0)), o.length(rows))
			}
			values = o.checkValues(l, values)
			if o.checksSeek(l) {
				o.checkSeek(l, keys, pivot)
			}
		}
	})
	o.do("Observe", jen.Func().Params().Block(checks...))
}

// chooseColumn returns the column of the keys, or else of the values, or else the first.
func chooseColumn(l *infer.Listing) int {
	if l.KeyColumn >= 0 {
		return l.KeyColumn
	}
	return max(l.ValueColumn, 0)
}

func chooseRowsName(l *infer.Listing, isMap bool) string {
	switch {
	case !isMap || l.KeyColumn < 0 && l.ValueColumn < 0:
		return "elements"
	case l.KeyColumn >= 0:
		return "keys"
	}
	return "values"
}

// checkCounts compares Len with Cap and IsEmpty. It returns the variable that holds Len, or nil.
func (o *observersTest) checkCounts() jen.Code {
	if o.Size == nil {
		return nil
	}
	size := o.let("size", o.countWith(o.self, o.Size))
	if o.IsEmpty != nil {
		o.agreeOn(o.IsEmpty, o.invoke(o.self, o.IsEmpty), op(size, "==", jen.Lit(0)))
	}
	if o.Capacity != nil {
		// A capacity of zero may stand for no limit.
		capacity := o.countWith(o.self, o.Capacity)
		o.claim(op(op(capacity, "<=", jen.Lit(0)), "||", op(size, "<=", capacity)), "%s is at most %s", o.Size.Object.Name(), o.Capacity.Object.Name())
	}
	if len(o.Listings) > 0 {
		o.leaveIfLarge(size)
	}
	return size
}

// checkLookups looks up each of keys. It returns the variable that holds their values, or nil.
func (o *observersTest) checkLookups(keys jen.Code) (values jen.Code) {
	if o.ChecksValues && slices.ContainsFunc(o.Listings, o.comparesValues) {
		values = jen.Id(o.name("values"))
		o.emit(jen.Var().Add(values).Index().Add(o.env.Type(o.Value)))
	}
	o.each(keys, "key", func(key jen.Code) {
		requireFound := func(f *Target, failed jen.Code) {
			o.when(failed, func() {
				o.do("Fatalf", jen.Lit(f.Object.Name()+"(%#v) does not find what "+describeListing(o.Listings[0])+" lists"), key)
			})
		}
		for _, f := range o.MembershipTests {
			requireFound(f, jen.Op("!").Add(o.invoke(o.self, f, key)))
		}
		for i, f := range o.Lookups {
			names := []string{"", statusName(f)}
			if i == 0 && values != nil {
				names[0] = "value"
			}
			results := o.bind(o.invoke(o.self, f, key), names...)
			requireFound(f, statusOf(f, results[1]).failed())
			if names[0] != "" {
				o.emit(op(values, "=", o.builtin("append", values, results[0])))
			}
		}
	})
	return values
}

// checkKeys compares the keys of l with those of the reference listing. listed holds the variables of earlier listings.
func (o *observersTest) checkKeys(l *infer.Listing, listed map[*infer.Listing]jen.Code) {
	reference := o.Listings[0]
	label, keys, got := jen.Lit(describeListing(l)), listed[reference], listed[l]
	if got == nil {
		got = o.listColumn(o.self, l, l.KeyColumn)
		if slices.ContainsFunc(o.Listings, func(other *infer.Listing) bool { return other.Reverses == l }) {
			got = o.let("forward", got)
			listed[l] = got
		}
	}
	switch {
	case l.Reverses != nil:
		o.do("Agree", label, got, o.env.Prop("Reversed").Call(listed[l.Reverses]))
	case l.Sorted:
		o.do("Agree", label, got, o.orderLike(l, o.sortKeys(keys)))
	case l != reference && o.SharesOrder && !l.Backward && !l.Unordered:
		o.do("Agree", label, got, keys)
	case l != reference:
		o.do("AgreeUnordered", label, got, keys)
	}
}

// comparesValues reports whether the values of l are checked. Those of a reversed listing seldom have code of their own.
func (o *observersTest) comparesValues(l *infer.Listing) bool {
	return l.ValueColumn >= 0 && l.Reverses == nil
}

// checkValues compares the values of l with values, which may be nil. It returns the values that later listings must have.
func (o *observersTest) checkValues(l *infer.Listing, values jen.Code) jen.Code {
	if !o.comparesValues(l) || l == o.Listings[0] && l.KeyColumn < 0 {
		return values
	}
	listed := o.listColumn(o.self, l, l.ValueColumn)
	if values != nil {
		o.do("AgreeUnordered", jen.Lit("values of "+describeListing(l)), listed, values)
		return values
	}
	if slices.ContainsFunc(o.Listings[slices.Index(o.Listings, l)+1:], o.comparesValues) {
		return o.let("values", listed)
	}
	return nil
}

func (d *builder) canObserve(size jen.Code) jen.Code { return callOn(jen.Id(d.t), "CanObserve", size) }

// leaveIfLarge skips the checks that take linear time in size.
func (d *builder) leaveIfLarge(size jen.Code) { d.leaveIf(jen.Op("!").Add(d.canObserve(size))) }

// countWith returns the result of Len or Cap as an int.
func (d *builder) countWith(receiver jen.Code, f *Target) jen.Code {
	return d.convert(d.invoke(receiver, f), f.Results[0].Type(), gotype.Int)
}

// agreeOn compares what f has returned with what is expected.
func (d *builder) agreeOn(f *Target, got, want jen.Code) {
	d.do("Agree", jen.Lit(f.Object.Name()), got, want)
}

// statusName names the last result of f, which is a bool or an error.
func statusName(f *Target) string {
	if f.ReturnsError() {
		return "err"
	}
	return "ok"
}
