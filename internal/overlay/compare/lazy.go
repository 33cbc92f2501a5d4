package compare

import (
	"io"
	"reflect"
	"strings"

	"github.com/randgen/randgen/prop"
)

// How much of a lazy result is asked for.
const (
	maxReceives  = 1000
	closureCalls = 3
)

// consume records what a function's results do later: what an iterator yields,
// a reader reads, a channel delivers or a function returns. Draw makes arguments.
func (r *Recorder) consume(call string, results []reflect.Value, draw func(reflect.Type) reflect.Value) {
	for i, v := range results {
		if k := v.Kind(); k != reflect.Func && k != reflect.Chan && k != reflect.Interface || v.IsNil() {
			continue
		}
		what := resultName(i, len(results))
		c := r.begin("using the "+what+" of "+call, uint64(r.calls))
		c.addTextFact(c.name, "returns")
		c.getters = 1
		c.within(call, func() {
			// A reader of a concrete type has a test of its own, if it is safe to read.
			if reader, ok := v.Interface().(io.Reader); ok && v.Type().Implements(reflect.TypeFor[io.Reader]()) {
				c.read(what, reader)
			} else if v.Kind() == reflect.Func && (v.Type().CanSeq() || v.Type().CanSeq2()) {
				c.iterate(what, v)
			} else if r.rules.ValuesOnly {
				return
			} else if v.Kind() == reflect.Chan && v.Type().ChanDir()&reflect.RecvDir != 0 {
				c.receive(what, v)
			} else if v.Kind() == reflect.Func && !v.Type().IsVariadic() {
				c.apply(what, v, draw)
			}
		})
		c.describeLogs()
		r.end(c)
	}
}

func (d *describer) read(what string, reader io.Reader) {
	what = "what can be read from the " + what
	d.runRecovering(what, "Read", func() {
		prop.Consume(reader, func(dataAndError []reflect.Value) bool {
			if !dataAndError[1].IsNil() { // else how far it got depends on the sizes of its reads
				d.describe(what, dataAndError[0])
				d.describe(d.name("the end of ", what), dataAndError[1])
			}
			return true
		})
	})
}

func (d *describer) receive(what string, channel reflect.Value) {
	d.runRecovering(what, "<-", func() {
		n := 0
		for ; n < maxReceives; n++ {
			v, ok := channel.Recv()
			if !ok {
				break
			}
			d.describe(d.index(d.name("<-", what), n), v)
		}
		d.describe(d.name("number of values in the ", what), reflect.ValueOf(n))
	})
}

// iterate runs an iterator to its end, and again with a stop after the first value.
func (d *describer) iterate(what string, seq reflect.Value) {
	for _, toEnd := range []bool{true, false} {
		count := d.name("number of values from the ", what)
		if !toEnd {
			count = d.name(count, ", stopped at once,")
		}
		d.runRecovering(count, "range", func() {
			n := 0
			prop.Consume(seq.Interface(), func(row []reflect.Value) bool {
				for i := 0; i < len(row) && toEnd; i++ {
					name := d.index(what, n)
					if len(row) > 1 {
						name = d.index(name, i)
					}
					d.describe(name, row[i])
				}
				n++
				return toEnd
			})
			d.describe(count, reflect.ValueOf(n))
		})
	}
}

// apply calls a function a few times. Its arguments are part of the names of the facts.
func (d *describer) apply(what string, fn reflect.Value, draw func(reflect.Type) reflect.Value) {
	for range closureCalls {
		args, shown := make([]reflect.Value, fn.Type().NumIn()), make([]string, fn.Type().NumIn())
		for i := range args {
			args[i] = draw(fn.Type().In(i))
			if d.detail {
				shown[i] = d.show(args[i])
			}
		}
		call := d.name(what, "(", strings.Join(shown, ", "), ")")
		d.runRecovering(call, "call", func() {
			for _, result := range fn.Call(args) {
				d.describe(call, result)
			}
		})
		what = d.name(call, ", then ", "result")
	}
}
