package templates

import (
	"go/types"
	"slices"
	"strconv"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// maxCheckedLifetime keeps a deadline far from where a count of seconds or nanoseconds overflows.
const maxCheckedLifetime = 10000 * time.Hour

// An expiry adds to the model of a map what must hold as time passes. The methods of a nil expiry add nothing.
type expiry struct {
	*keyed
	gone jen.Code
	// deadlines and isVirtual are nil if no lifetime is known.
	deadlines, isVirtual jen.Code
}

// declareExpiry returns nil for a map without expiry.
func (k *keyed) declareExpiry() *expiry {
	if k.Expiry == nil {
		return nil
	}
	e := &expiry{keyed: k, gone: k.let("gone", k.env.Type(types.NewMap(k.Key, types.Typ[types.Bool])).Values())}
	if len(k.Expiry.Lifetimes) == 0 {
		k.do("FollowClock")
		return e
	}
	e.deadlines = k.let("deadlines", jen.Map(k.env.Type(k.Key)).Qual("time", "Time").Values())
	e.isVirtual = k.let("isVirtualTime", callOn(jen.Id(k.t), "FollowClock"))
	return e
}

// checkLookup checks found, which the first lookup has said of key, against the time.
func (e *expiry) checkLookup(key, found, present jen.Code) {
	if e == nil {
		return
	}
	gone, missed := jen.Add(e.gone).Index(key), jen.Op("!").Add(found)
	e.claim(op(missed, "|| !", gone), "an entry that has gone does not come back")
	e.emit(op(gone, "=", missed))
	e.withDeadline(key, present, func(deadline jen.Code) {
		e.claim(op(found, "||", op(jen.Qual("time", "Until").Call(deadline), "<=", e.renderMargin())), "an entry is present until it expires")
		if e.Expiry.IsEnforced {
			e.claim(op(missed, "||", e.renderUnexpired(deadline)), "an entry is absent once it has expired")
		}
	})
}

// withDeadline emits what write does for a key that is present, if its deadline is known.
func (e *expiry) withDeadline(key, present jen.Code, write func(deadline jen.Code)) {
	if e.deadlines == nil {
		return
	}
	var deadline, isKnown jen.Code
	body := e.block(func() {
		deadline, isKnown = jen.Id(e.name("deadline")), jen.Id(e.name("isKnown"))
		write(deadline)
	})
	condition := isKnown
	if present != nil {
		condition = op(isKnown, "&&", present)
	}
	e.emit(jen.If(jen.List(deadline, isKnown).Op(":=").Add(e.deadlines).Index(key), condition).Block(body...))
}

func (e *expiry) renderUnexpired(deadline jen.Code) jen.Code {
	return op(jen.Qual("time", "Since").Call(deadline), "<=", e.renderMargin())
}

func (e *expiry) renderMargin() jen.Code { return RenderDuration(e.Expiry.Margin) }

// writeInsert emits the hook of f around store, which calls it and updates the model, and lookUp.
func (e *expiry) writeInsert(f infer.Insert, args []jen.Code, store, lookUp func()) {
	if e == nil {
		store()
		lookUp()
		return
	}
	key, entry := args[0], jen.Add(e.model).Index(args[0])
	gone := jen.Add(e.gone).Index(key)
	lifetime, hasLifetime := e.Expiry.Lifetimes[f.Target]
	e.emit(e.builtin("delete", e.gone, key))
	switch {
	case e.deadlines == nil, hasLifetime && lifetime.IsUnconditional && lifetime.Constant > 0:
	case e.Expiry.Evicts:
		e.emit(jen.Add(e.builtin("clear", e.deadlines)).Comment("any other entry may be evicted"))
	default:
		e.emit(e.builtin("delete", e.deadlines, key))
	}
	if lifetime.IsUnconditional {
		store()
		e.recordDeadline(lifetime, args)
		lookUp()
		return
	}
	conditions := []jen.Code{jen.Op("!").Add(gone)}
	if hasLifetime && !isAlwaysStored(f) { // only a new value shows that the call has stored it
		old := e.bind(entry, "old", "existed")
		conditions = append(conditions, jen.Parens(jen.Op("!").Add(old[1]).Op("|| !").Add(e.same(old[0], entry))))
	}
	store()
	lookUp()
	if len(e.Expiry.Listings) > 0 && !isAlwaysStored(f) {
		e.when(gone, func() { e.emit(op(entry, "=", args[1]).Comment("it may be stored, though it has expired")) })
	}
	if hasLifetime {
		e.recordDeadline(lifetime, args, conditions...)
	}
}

// isAlwaysStored reports whether the model knows that f has stored its value without looking it up.
func isAlwaysStored(f infer.Insert) bool {
	return f.Replaces && !f.MayIgnore && !f.ReturnsOnly(gotype.IsBool)
}

// recordDeadline notes when the entry that args describe expires, under the conditions.
func (e *expiry) recordDeadline(lifetime infer.Lifetime, args []jen.Code, conditions ...jen.Code) {
	var duration jen.Code
	switch {
	case lifetime.Constant > 0:
		duration = RenderDuration(lifetime.Constant)
	case lifetime.Field != nil:
		duration = selectField(e.self, lifetime.Field)
	default:
		duration = args[2]
	}
	if lifetime.Constant == 0 { // zero and negative values tend to mean a default, or no expiry
		conditions = append(conditions, op(duration, ">", jen.Lit(0)), op(duration, "<", RenderDuration(maxCheckedLifetime)))
	}
	e.when(join(slices.Insert(conditions, 0, e.isVirtual), "&&"), func() {
		e.emit(op(jen.Add(e.deadlines).Index(args[0]), "=", jen.Qual("time", "Now").Call().Dot("Add").Call(duration)))
	})
}

// writeListings checks that each listing shows only what was stored.
func (e *expiry) writeListings() {
	if e == nil {
		return
	}
	for _, l := range e.Expiry.Listings {
		name, rows := l.Object.Name(), e.listColumn(e.self, l.Listing, 0)
		switch {
		case l.KeyColumn >= 0:
			e.on(l.Target, func([]jen.Code) {
				e.leaveIfLarge(e.length(e.model))
				e.each(rows, "key", func(key jen.Code) {
					e.claim(e.present(key), "%s lists only stored keys", name)
					if l.OmitsExpired && e.Expiry.IsEnforced {
						e.withDeadline(key, nil, func(deadline jen.Code) { e.claim(e.renderUnexpired(deadline), "%s lists no expired key", name) })
					}
				})
			})
		case l.OmitsExpired || !slices.ContainsFunc(e.Inserts, func(f infer.Insert) bool { return !isAlwaysStored(f) }):
			e.on(l.Target, func([]jen.Code) {
				e.leaveIfLarge(op(e.length(e.model), "*", e.length(e.model))) // the check takes quadratic time
				stored := e.let("stored", jen.Qual("slices", "Collect").Call(jen.Qual("maps", "Values").Call(e.model)))
				e.each(rows, "value", func(value jen.Code) {
					other := jen.Id(e.name("other"))
					isSame := jen.Id("func(").Add(other).Add(e.env.Type(e.Value)).Id(") bool { return").Add(e.same(value, other)).Id("}")
					e.claim(jen.Qual("slices", "ContainsFunc").Call(stored, isSame), "%s lists only stored values", name)
				})
			})
		}
	}
}

func selectField(receiver jen.Code, path infer.FieldPath) *jen.Statement {
	selector := jen.Add(receiver)
	for _, field := range path {
		selector.Dot(field.Name())
	}
	return selector
}

// RenderDuration writes a duration that is not negative in the largest unit that divides it.
func RenderDuration(duration time.Duration) jen.Code {
	names := []string{"Hour", "Minute", "Second", "Millisecond", "Microsecond", "Nanosecond"}
	units := []time.Duration{time.Hour, time.Minute, time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}
	switch i := slices.IndexFunc(units, func(unit time.Duration) bool { return duration%unit == 0 }); duration {
	case 0:
		return jen.Lit(0)
	case units[i]:
		return jen.Qual("time", names[i])
	default:
		return jen.Id(strconv.FormatInt(int64(duration/units[i]), 10)).Op("*").Qual("time", names[i])
	}
}
