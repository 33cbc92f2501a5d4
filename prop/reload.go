package prop

import "reflect"

const reloadStep = "(reload)"

// Reload adds a step that calls the method encoder, sets the receiver to its zero value, and passes the encoding to
// the method decoder. Later calls then meet a value that no constructor has set up. The receiver points to a struct.
func (t *T) Reload(encoder, decoder string) { t.encoder, t.decoder = encoder, decoder }

// prepareReload adds the step of Reload, unless a reproducer would hold the receiver in an interface.
func (m *machine) prepareReload() {
	hasCodec := m.findMethod(m.hooks.encoder).fn.IsValid() && m.findMethod(m.hooks.decoder).fn.IsValid()
	if hasCodec && m.variableType.Kind() != reflect.Interface {
		step := newMethod(reloadStep, func(any) {}, nil, 2)
		step.query = true // it moves no branch distance
		m.methods = append(m.methods, step)
	}
}

// reload makes the step of Reload. A failure of the two methods is for their round trip to report.
func (m *machine) reload() {
	s, encoder, decoder := m.s, m.findMethod(m.hooks.encoder), m.findMethod(m.hooks.decoder)
	expectedPanicCount := len(s.expectedPanics)
	s.MayPanic("")
	args := []reflect.Value{adapt(m.receiver, encoder.fn.Type().In(0))}
	data := m.recordCall(encoder, args, false, true)
	results := s.invoke(encoder.function, args, true)
	s.Assume(!reportsFailure(results), encoder.name+" succeeds")
	s.reproducer.bindName(results[0], data.name)

	m.receiver.Elem().SetZero()
	if r := s.reproducer; r != nil && m.variableType.Kind() == reflect.Pointer {
		r.recordStatement("*" + m.name + " = " + r.typeName(m.variableType.Elem()) + "{}")
	} else if r != nil {
		r.recordStatement(m.name + " = " + r.typeName(m.variableType) + "{}")
	}
	args = []reflect.Value{m.receiver, results[0].Convert(decoder.fn.Type().In(1))}
	m.recordCall(decoder, args, false, false)
	s.Assume(!reportsFailure(s.invoke(decoder.function, args, true)), decoder.name+" succeeds")
	s.expectedPanics = s.expectedPanics[:expectedPanicCount]
	m.updateDistances(nil)
	m.runAfterHooks()
}
