package prop

import (
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unicode"
)

// Params stands for a generator that only calls [Source.Fill]; see [Args].
type Params struct {
	names   []string
	recipes []Recipe
}

// Args tells [NoCrash] to fill the inputs with the given names, such as "dst, src", by their types and the recipes.
func Args(names string, recipes ...Recipe) Params {
	return Params{strings.Fields(strings.ReplaceAll(names, ",", " ")), recipes}
}

// NoCrash tests that a function or a method expression neither panics nor hangs. gen is [Args], or a
// func(*Source) returning a struct of its inputs. A generic function needs [Law], since its name is unknown.
func NoCrash(t *testing.T, function, gen any, opts ...Option) {
	t.Helper()
	fn := reflect.ValueOf(function)
	if params, ok := gen.(Params); ok {
		gen = params.newGenerator(fn.Type())
	}
	qualified := runtime.FuncForPC(fn.Pointer()).Name()
	_, name, _ := strings.Cut(qualified[strings.LastIndex(qualified, "/")+1:], ".")
	f := newFunction(strings.NewReplacer("(*", "", ")", "").Replace(name), function, gen)
	p := newProperty(t, gen, opts)
	if p.info.Law == "" {
		Law("crash", f.name, f.formatCall())(p)
	}
	p.target = function
	p.body = func(s *Source) {
		args := f.drawInputs(s, p.code)
		s.runTarget(func() {
			if results := f.apply(args); len(s.sampled) > 0 {
				for i, result := range results {
					results[i] = reflect.ValueOf(result.Interface()) // as Feedback gets them
				}
				s.recordOutcome(!reportsFailure(results), results)
			}
		})
	}
	p.check(t)
}

// newGenerator returns a func(*Source) that draws a struct with a field for each input of signature.
func (p Params) newGenerator(signature reflect.Type) any {
	fields := make([]reflect.StructField, len(p.names))
	for i, name := range p.names {
		fields[i] = reflect.StructField{Name: name, Type: signature.In(i)}
		if !unicode.IsUpper([]rune(name)[0]) {
			fields[i].PkgPath = "prop"
		}
	}
	inputs := reflect.StructOf(fields)
	generator := reflect.FuncOf([]reflect.Type{reflect.TypeFor[*Source]()}, []reflect.Type{inputs}, false)
	return reflect.MakeFunc(generator, func(args []reflect.Value) []reflect.Value {
		in := reflect.New(inputs)
		if len(fields) > 0 {
			args[0].Interface().(*Source).Fill(in.Interface(), p.recipes...)
		}
		return []reflect.Value{in.Elem()}
	}).Interface()
}

// formatCall returns a call of f on variables that are named as the fields of its generator's struct.
func (f function) formatCall() string {
	callee, args := f.name, []string{}
	for field := range f.gen.Type().Out(0).Fields() {
		args = append(args, field.Name)
	}
	if _, method, isMethod := strings.Cut(f.name, "."); isMethod {
		callee, args = args[0]+"."+method, args[1:]
	}
	if f.fn.Type().IsVariadic() {
		args[len(args)-1] += "..."
	}
	return callee + "(" + strings.Join(args, ", ") + ")"
}

// drawInputs calls the generator of f, and records the inputs and code for the report.
func (f function) drawInputs(s *Source, code string) []reflect.Value {
	in := copyAddressable(f.gen.Call([]reflect.Value{reflect.ValueOf(s)})[0])
	s.recordInputs(in)
	s.reproducer.recordCode(code)
	args := make([]reflect.Value, in.NumField())
	for i := range args {
		args[i] = adapt(exposeField(in, i), f.fn.Type().In(i))
	}
	return args
}
