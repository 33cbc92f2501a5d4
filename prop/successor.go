package prop

import "reflect"

// This file lets a sequence continue with the value that a method returns, as x = x.Neg() does.

// returnsReceiver reports whether the first result of f can be the next receiver: it has the receiver's
// type, differs from it by a pointer, or is the interface that the constructor returned.
func (m *machine) returnsReceiver(f *method) bool {
	t := f.fn.Type()
	return !f.query && t.NumOut() > 0 && (baseType(t.Out(0)) == baseType(m.receiver.Type()) || t.Out(0) == m.constructedType)
}

// followsResult reports whether the hooks let the sequence continue with the result of f. A model holds on to
// the first receiver, so with one the machine does too, unless the hook of f returns the next.
func (m *machine) followsResult(f *method) bool {
	if f.hook.IsValid() {
		return f.hook.Type().NumOut() == 1 && f.hook.Type().Out(0) == m.receiver.Type()
	}
	return !m.hooks.isModel()
}

// isModel reports whether the hooks keep state of their own about the receiver.
func (t *T) isModel() bool { return len(t.on) > 0 && !t.onlyObserves }

// replaceReceiver continues the sequence with the first result, and reports whether that is usable.
func (m *machine) replaceReceiver(results []reflect.Value) bool {
	next, t := results[0], m.receiver.Type()
	if !succeeded(results) || next.Kind() == reflect.Interface && t.Kind() != reflect.Interface && baseType(next.Elem().Type()) != baseType(t) {
		return false
	}
	m.receiver.Set(adapt(next, t))
	if len(m.hooks.after) > 0 && !m.hooks.isModel() { // they are to check the new value
		m.hooks.on, m.hooks.after, m.hooks.without, m.hooks.drains = nil, nil, nil, nil
		m.s.runTarget(func() { m.watch(m.receiver.Interface()) })
		m.attachHooks()
	}
	return true
}

// formatReplacement returns the start of the statement that assigns the result of a method of type t
// to the receiver's variable. If that variable cannot hold the result, the statement declares another.
func (m *machine) formatReplacement(t reflect.Type) (assignment string, next variable) {
	switch result := t.Out(0); {
	case result == m.variableType:
		return formatAssignment(m.name, "=", t), m.variable
	case reflect.PointerTo(result) == m.variableType:
		return formatAssignment("*"+m.name, "=", t), m.variable
	default:
		next = variable{m.s.reproducer.newName(result), result}
		return markOptional(formatAssignment(next.name, ":=", t)), next
	}
}

// callAimedSuccessor makes the directed cases of a test whose input is this machine's value:
// each method that returns a receiver is the last call in turn. It reports whether this is such a case.
func (m *machine) callAimedSuccessor() bool {
	s := m.s
	if m.watch != nil || s.machines > 1 || s.searchState == nil {
		return false
	}
	methods := m.filterMethods(func(f *method) bool { return f.weight > 0 && !f.last && m.returnsReceiver(f) })
	if len(methods) == 0 || !s.reachAim(aim{kind: aimSuccessor, condition: m.receiver.Type().String()}) {
		return false
	}
	f := methods[s.nextDigit(len(methods))]
	m.callRandomMethods(s.enumerator.sample / 2)
	m.callOnce(f)
	return true
}
