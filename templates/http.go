package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// addServedHandler sends a sequence of requests to the handler that f gives. It takes the place of the crash test.
func (c *planner) addServedHandler(f *Target) {
	served := c.rules.FindServedHandler(f)
	if served == nil || c.isSkipped("crash", f.Func) { // the test would report the same crashes
		return
	}
	d := c.start("http", served.Finding, f)
	if d == nil {
		return
	}
	d.serveRequests(f, served, d.inputs(f))
	d.show(f, func(r *builder, in []jen.Code) { r.serveRequests(f, served, in) })
	why := "The handler that " + f.Name() + " returns must serve any requests without a crash or a hang."
	if served.MuxInput >= 0 {
		why = "The routes that " + f.Name() + " registers must serve any requests without a crash or a hang."
	}
	d.check(Test{Target: f, Law: "http", Suffix: "Serve", Why: why, Subsumes: true})
}

// serveRequests emits the call of f with the inputs in, and the loop that serves drawn requests.
func (d *builder) serveRequests(f *Target, served *infer.ServedHandler, in []jen.Code) {
	for _, v := range f.Inputs {
		d.taken[v.Name()] = true // the report declares them beside the variables that are drawn here
	}
	draw := func(name string, t, recipe jen.Code) jen.Code {
		if d.plain {
			return jen.Id(d.name(name))
		}
		value := d.let(name, d.env.Prop("Draw").Types(t).Call(d.source(), recipe))
		d.note(jen.Add(value).GoString(), value)
		return value
	}
	var next jen.Code
	if served.Next != nil {
		t := d.env.Type(served.Next)
		if !gotype.IsHandlerFunc(served.Next) {
			t = jen.Qual("net/http", "HandlerFunc")
		}
		next = draw("next", t, d.env.Prop("Handlers").Types(t).Call())
	}
	requests := draw("requests", jen.Index().Op("*").Qual("net/http", "Request"), d.env.Prop("Requests").Call(jen.Qual("net/http/httptest", "NewRequest")))
	handler := d.buildHandler(f, served, in, next)
	if !gotype.IsHandlerFunc(served.Type) {
		handler = jen.Add(handler).Dot("ServeHTTP")
	}
	d.each(requests, "r", func(request jen.Code) {
		d.emit(jen.Add(handler).Call(jen.Qual("net/http/httptest", "NewRecorder").Call(), request))
	})
}

// buildHandler emits the call of f and returns the handler, which wraps next if f returns middleware.
func (d *builder) buildHandler(f *Target, served *infer.ServedHandler, in []jen.Code, next jen.Code) jen.Code {
	call := d.env.Call(f, in...)
	if served.MuxInput >= 0 {
		d.emit(discardResults(f, call))
		return in[served.MuxInput]
	}
	name := "handler"
	if next != nil {
		name = "middleware"
	}
	results, status := d.try(f, call, name)
	handler := results[0]
	if !d.plain {
		d.returnOnFailure(status)
	}
	if !d.plain && boundaries.IsNilable(f.Results[0].Type()) && f.CanReturnNil() {
		d.leaveIf(op(handler, "==", jen.Nil()))
	}
	if next != nil {
		return d.let("handler", jen.Add(handler).Call(next))
	}
	return handler
}
