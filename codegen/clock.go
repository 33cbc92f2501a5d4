package codegen

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/templates"
)

// findClockUse returns how the sequences of m depend on time, or nil.
func (s *Suite) findClockUse(m *machine) *infer.ClockUse {
	if !m.tested() {
		return nil
	}
	if s.clockRules == nil {
		s.clockRules = infer.NewPackage(env{s})
	}
	return s.clockRules.FindClockUse(m.Machine)
}

func (s *Suite) addClockInference(list *inferenceList, m *machine) {
	if use := s.findClockUse(m); use != nil {
		list.add(use.Evidence, "sequences advance the clock")
	}
}

// renderClockStep returns the statements that let the sequences of m advance the clock.
func (s *Suite) renderClockStep(m *machine) []jen.Code {
	use := s.findClockUse(m)
	if use == nil {
		return nil
	}
	var constants []jen.Code
	for _, duration := range use.Constants {
		constants = append(constants, templates.RenderDuration(duration))
	}
	statements := []jen.Code{s.onMachine("AdvanceClock", constants...)}
	if use.TickPeriod > 0 || use.TickDivisor > 0 {
		statements = append(statements, s.onMachine("LimitTicks", templates.RenderDuration(use.TickPeriod), jen.Lit(use.TickDivisor)))
	}
	return statements
}

// planClock serves the clock interface t with a value that follows package time, and reports whether there is one.
// It leaves out the package's fake clocks, which the steps of a sequence would not advance.
func (s *Suite) planClock(d *drawing, t types.Type, iface *types.Interface) bool {
	add := func(code *jen.Statement, text string) bool {
		d.add("clock "+t.String(), s.prop("Value").Types(s.spell(t)).Call(jen.Lit(text), code))
		return true
	}
	for _, pkg := range s.homesOf(t) {
		for _, obj := range s.scopeOf(pkg).types {
			named, isNamed := obj.Type().(*types.Named)
			if !isNamed || named.TypeParams() != nil || !infer.WrapsSystemClock(named) || !s.sees(d.from, obj) ||
				!types.Implements(types.NewPointer(named), iface) || !s.harmless(named) {
				continue
			}
			code := s.object(obj).Values()
			if !types.Implements(named, iface) {
				code = jen.Op("&").Add(code)
			}
			return add(code, code.GoString())
		}
	}
	if infer.MirrorsPackageTime(iface) {
		return add(s.prop("Clock").Values(), "prop.Clock{}")
	}
	if fn := infer.FindSystemClockConstructor(s.pkg, t); fn != nil && s.sees(d.from, fn) && !hasEffect(s.findFunc(fn)) {
		code := s.object(fn).Call()
		return add(code, code.GoString())
	}
	return false
}
