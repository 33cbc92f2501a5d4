package prop

// Only a program that randgen monitor builds gets this file. It is no part of the runtime that a module gets.

import (
	"reflect"

	"github.com/randgen/randgen/prop/engine"
)

// An ObservedCall says how to run a property on the inputs of a real call.
type ObservedCall struct {
	engine.Request
	// PackageName is that of the package whose names a reproducer does not qualify.
	PackageName string
	// Code follows the inputs in a reproducer.
	Code string
	// LimitsReferences prints only the start of the inputs. Printing all of a graph with many cycles takes exponential time.
	LimitsReferences bool
}

// CheckObservedCall runs one case of a property. Each call of copyInputs must return an independent copy.
func CheckObservedCall[A any](call ObservedCall, copyInputs func() A, check func(*T, A)) engine.Result {
	gen := func(*Source) A { return copyInputs() }
	p := &property{gen: gen, searchState: newSearchState()}
	p.body = func(s *Source) {
		in := gen(s)
		if s.reproducer != nil {
			s.reproducer.pkg = call.PackageName
		}
		if call.LimitsReferences {
			s.reproducer.source = nil
		}
		s.recordInputs(valueOf(in))
		if call.LimitsReferences {
			s.reproducer.source = s
		}
		s.reproducer.recordCode(call.Code)
		s.runTarget(func() { check(&T{s: s, gen: gen}, in) })
	}
	c := &engine.Case{Request: call.Request}
	p.Run(c)
	return c.Result
}

// FormatObservedValue returns v as a Go expression for a file of the named package.
func FormatObservedValue(packageName string, v reflect.Value) string {
	printer := &reproducer{pkg: packageName}
	return unmark(printer.formatLiteral(v, false))
}

// UseElements makes later draws of a V return a copy of an element of list, which keeps the invariants of real data.
// A number of a predeclared type may be doubled or halved, so that it can be a new extreme with the same sign.
func UseElements[S ~[]V, V any](t *T, list S) {
	if len(list) == 0 {
		return
	}
	t.s.Use(From(func(s *Source) V {
		element := Copy(list[Index(s, len(list))])
		switch v, factor := reflect.ValueOf(&element).Elem(), OneOf(s, 1, 2, 0.5); {
		case v.Type().PkgPath() != "":
		case v.CanFloat():
			v.SetFloat(v.Float() * factor)
		case v.CanInt() && max(v.Int(), -v.Int()) < 1<<(v.Type().Bits()-2) && v.Int()/2 != 0:
			v.SetInt(int64(float64(v.Int()) * factor))
		}
		return element
	}))
}
