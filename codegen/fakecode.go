package codegen

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/internal/wording"
)

// A fakeWriter writes the declarations of one fake.
type fakeWriter struct {
	*Suite
	fake       *fake
	methods    []*infer.FakeMethod
	receiver   string
	fields     []jen.Code
	fieldNames map[string]string // by what the field is for
	rowTypes   []jen.Code
	rowNames   map[*infer.FakeMethod]string
}

// renderFake returns the type of f with its methods.
func (s *Suite) renderFake(f *fake) declaration {
	w := &fakeWriter{Suite: s, fake: f, receiver: s.local("f"), fieldNames: map[string]string{}, rowNames: map[*infer.FakeMethod]string{}}
	w.methods = slices.DeleteFunc(slices.Clone(f.Methods), func(m *infer.FakeMethod) bool { return f.omitted[m] || m.List != nil && f.omitted[m.List] })
	comment := f.name + " implements " + strings.Join(strings.Fields(s.describe(f.iface)), " ")
	if f.HasResults() {
		comment += " with drawn results"
	}
	if len(w.methods) < f.iface.Underlying().(*types.Interface).NumMethods() {
		w.fields = append(w.fields, s.spell(f.iface).Comment("nil; a call of another method discards the case"))
	}
	methods := jen.Null()
	names := map[string]part{f.name: f.part()}
	for _, m := range w.methods {
		methods.Line().Line().Add(w.renderMethod(m))
	}
	code := jen.Comment(comment + ".").Line().Type().Id(f.name).Struct(w.fields...)
	for _, rowType := range w.rowTypes {
		code.Line().Line().Add(rowType)
	}
	for _, name := range w.rowNames {
		names[name] = f.part()
	}
	return declaration{code.Add(methods), f.part(), names}
}

// selectField returns the field for purpose, which it declares with the given name and type on first use.
func (w *fakeWriter) selectField(purpose, name string, typ jen.Code) *jen.Statement {
	if w.fieldNames[purpose] == "" {
		isMethod := func(name string) bool {
			obj, _, _ := types.LookupFieldOrMethod(w.fake.iface, false, w.pkg.Types, name)
			return obj != nil
		}
		for token.IsKeyword(name) || isMethod(name) || slices.Contains(slices.Collect(maps.Values(w.fieldNames)), name) {
			name += "Results"
		}
		w.fieldNames[purpose] = name
		w.fields = append(w.fields, jen.Id(name).Add(typ))
	}
	return jen.Id(w.receiver).Dot(w.fieldNames[purpose])
}

func (w *fakeWriter) selectCalls() *jen.Statement {
	return w.selectField("*calls", "calls", w.prop("Calls"))
}

// renderSelection returns the expression that selects the result of a call.
func (w *methodWriter) renderSelection() jen.Code {
	calls, selector, tags := w.selectCalls(), "Next", []string(nil)
	var keys []jen.Code
	switch w.Sequence {
	case infer.PerArguments:
		selector = "Lookup"
		for _, v := range w.params {
			if infer.IsLookupKey(v.Type()) {
				keys = append(keys, w.useParam(v))
			}
		}
		if len(keys) == 0 {
			tags = append(tags, `fake:"constant"`)
		}
	case infer.Pages:
		tags = append(tags, `fake:"pages"`)
	case infer.Stream:
		selector, tags = "Take", append(tags, `fake:"stream"`)
	}
	if w.Minimum > 0 {
		tags = append(tags, "min:"+strconv.Quote(strconv.Itoa(w.Minimum)))
	}
	fieldType := jen.Index().Add(w.renderResultType())
	if tags != nil {
		fieldType.Id("`" + strings.Join(tags, " ") + "`")
	}
	field := w.selectField(w.Func.Name(), unexport(w.Func.Name()), fieldType)
	return calls.Dot(selector).Call(append([]jen.Code{field}, keys...)...)
}

// renderResultType returns the type of what is drawn for one call.
func (w *methodWriter) renderResultType() jen.Code {
	var value *jen.Statement
	switch len(w.Values) {
	case 0:
		return jen.Error()
	case 1:
		value = w.spell(w.Values[0].Type())
	default:
		value = jen.Id(w.declareRowType())
	}
	if w.Iterates {
		value = jen.Index().Add(value)
	}
	switch w.Status {
	case infer.ErrorStatus:
		return w.prop("Result").Types(value)
	case infer.BoolStatus:
		return w.prop("Optional").Types(value)
	}
	return value
}

// declareRowType returns the name of the struct that holds the several values of one call.
func (w *methodWriter) declareRowType() string {
	if w.rowNames[w.FakeMethod] == "" {
		if w.fake.rowTypeNames[w.FakeMethod] == "" {
			w.fake.rowTypeNames[w.FakeMethod] = w.unique(w.fake.name + wording.UpperFirst(w.Func.Name()))
		}
		name := w.fake.rowTypeNames[w.FakeMethod]
		var fields []jen.Code
		for i, field := range w.listRowFields() {
			fields = append(fields, jen.Id(field).Add(w.spell(w.Values[i].Type())))
		}
		w.rowNames[w.FakeMethod], w.rowTypes = name, append(w.rowTypes, jen.Type().Id(name).Struct(fields...))
	}
	return w.rowNames[w.FakeMethod]
}

func (w *methodWriter) listRowFields() (fields []string) {
	for i, v := range w.Values {
		name := wording.UpperFirst(v.Name())
		if !token.IsExported(name) || slices.Contains(fields, name) {
			name = fmt.Sprint("Value", i+1)
		}
		fields = append(fields, name)
	}
	return fields
}

// splitRow returns each of the values that are drawn together as row.
func (w *methodWriter) splitRow(row jen.Code) (values []jen.Code) {
	if len(w.Values) == 1 {
		return []jen.Code{row}
	}
	for _, field := range w.listRowFields() {
		values = append(values, jen.Add(row).Dot(field))
	}
	return values
}
