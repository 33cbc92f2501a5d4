package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"
)

// A status is the variable in which a call reported success or failure.
// The zero status is that of a call that cannot fail.
type status struct {
	value   jen.Code
	isError bool
}

// statusOf wraps value, which is the last result of a call of f.
func statusOf(f *Target, value jen.Code) status { return status{value, f.ReturnsError()} }

func (v status) passed() *jen.Statement {
	if v.isError {
		return jen.Add(v.value).Op("==").Nil()
	}
	return jen.Add(v.value)
}

func (v status) failed() *jen.Statement {
	if v.isError {
		return jen.Add(v.value).Op("!=").Nil()
	}
	return jen.Op("!").Add(v.value)
}

// try is bind for a call of f, with names for its outputs only.
func (d *builder) try(f *Target, call jen.Code, names ...string) ([]jen.Code, status) {
	i := f.StatusIndex()
	if i < 0 {
		return d.bind(call, names...), status{}
	}
	v, name := statusOf(f, nil), "ok"
	if v.isError {
		name = "err"
	}
	vars := d.bind(call, append(slices.Clip(names), name)...)
	v.value = vars[i]
	return vars[:i], v
}

// attempt is try for a call whose outputs are of no interest.
func (d *builder) attempt(f *Target, call jen.Code) status {
	_, v := d.try(f, call, make([]string, len(f.Outputs()))...)
	return v
}

// requireSuccess fails the test if the call failed.
func (d *builder) requireSuccess(v status, claim string) {
	if v.isError {
		d.do("NoError", v.value)
	} else if v.value != nil {
		d.claim(v.value, "%s", claim)
	}
}

// returnOnFailure ends the case, as a pass, if the call failed.
func (d *builder) returnOnFailure(v status) {
	if v.value != nil {
		d.leaveIf(v.failed())
	}
}

// discardFailure ends the case, which then does not count, if the call failed.
func (d *builder) discardFailure(v status) {
	if v.value != nil {
		d.assume(v.passed())
	}
}

func ignore(status) {}

// discardResults returns a call of f as a statement. go vet and staticcheck object to some results that are silently dropped.
func discardResults(f *Target, call jen.Code) jen.Code {
	if len(f.Results) == 0 {
		return call
	}
	return op(jen.List(slices.Repeat([]jen.Code{jen.Id("_")}, len(f.Results))...), "=", call)
}
