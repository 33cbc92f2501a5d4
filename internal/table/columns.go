package table

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/wording"
)

// The names that tables use.
const (
	helperPrefix  = "table"
	checkHelper   = helperPrefix + "Check"
	resultsHelper = helperPrefix + "Results"
	matchHelper   = helperPrefix + "Match"
	showHelper    = helperPrefix + "Show"
	nameField     = "name"
	wantPrefix    = "want"
)

// maxRowWidth is the length beyond which a row has a line for each field.
const maxRowWidth = 130

// isWriter reports whether t is an interface that only takes output.
func isWriter(t types.Type) bool {
	return types.IsInterface(t) && findMethod(t, "Write") != nil && findMethod(t, "Read") == nil
}

func (s *subject) hasWriter() bool {
	return slices.ContainsFunc(s.Callee.Inputs, func(v *types.Var) bool { return isWriter(v.Type()) })
}

// canChangeReceiver reports whether the function of s is a method that may change its receiver.
func (s *subject) canChangeReceiver() bool {
	return s.getReceiverType() != nil && (slices.Contains(s.Callee.Summary.Mutated, 0) || len(s.Callee.Results) == 0)
}

// hasOpaqueResult reports whether the first result of the function of s shows more through its getters than as text.
func (s *subject) hasOpaqueResult() bool {
	if s.Callee == nil || len(s.Callee.Results) == 0 {
		return false
	}
	t := s.Callee.Results[0].Type()
	getters := s.rules.Getters[formatTypeKey(t)]
	return len(getters) > 0 && !(isOpaque(t) && slices.Contains(getters, "String"))
}

// needsGetters reports whether the rows of a function call getters, which only a subtest can.
func (s *subject) needsGetters() bool {
	return s.hasOpaqueResult() || s.canChangeReceiver() && hasPrivateFields(s.getReceiverType())
}

// nameResult returns a name for a result that is not the first.
func nameResult(result *types.Var) string {
	switch {
	case boundaries.IsError(result.Type()):
		return "err"
	case result.Name() != "" && result.Name() != "_" && result.Name() != "t" && result.Name() != "tt":
		return result.Name()
	case getBasicInfo(result.Type())&types.IsBoolean != 0:
		return "ok"
	}
	return "got"
}

// An output is a column of expected values.
type output struct {
	field, typeName string
	// actual is the expression that it is compared with, and label what a failure calls that.
	actual, label string
	// setup is the statement that starts its comparison, if any.
	setup string
	typ   types.Type
}

// listInputFields returns the names of the columns of inputs: those of an existing table, or else of the parameters.
func (r *run) listInputFields(s *subject) (fields []string) {
	if test := r.findTest(s); test != nil {
		return slices.DeleteFunc(slices.Clone(test.fields), func(name string) bool { return name == nameField || strings.HasPrefix(name, wantPrefix) })
	}
	for _, input := range s.Callee.Inputs {
		name := input.Name()
		if name == nameField || strings.HasPrefix(name, wantPrefix) {
			name = "arg" + wording.UpperFirst(name)
		}
		fields = append(fields, name)
	}
	return fields
}

// canAddToTable reports whether s has no test yet, or one with a table that has a column for each input.
func (r *run) canAddToTable(s *subject) bool {
	test := r.findTest(s)
	return test == nil || test.table != nil && len(r.listInputFields(s)) == len(s.Callee.Inputs)
}

// listOutputs returns the columns of a new table for the results of s, and for the inputs that it writes to.
func (r *run) listOutputs(s *subject) (outputs []output) {
	add := func(stem, actual, label string, t types.Type) {
		if stem != "" {
			stem = wording.UpperFirst(stem)
		}
		o := output{field: wantPrefix + stem, actual: actual, label: label, typ: t, typeName: "string"}
		for n := 2; slices.ContainsFunc(outputs, func(other output) bool { return other.field == o.field }); n++ {
			o.field = wantPrefix + stem + strconv.Itoa(n)
		}
		if o.actual == "" {
			o.actual = "got" + strings.TrimPrefix(o.field, wantPrefix)
		}
		switch info := getBasicInfo(t); {
		case boundaries.IsError(t):
			o.typeName, o.actual = "error", strings.Replace(o.actual, "gotErr", "err", 1)
		case info&types.IsFloat != 0:
			o.typeName = "float64"
		case info&(types.IsInteger|types.IsBoolean|types.IsString) != 0:
			o.typeName = r.formatType(t)
		default:
			o.typ = nil
		}
		outputs = append(outputs, o)
	}
	name := s.Callee.Object.Name() + "()"
	for i, result := range s.Callee.Results {
		if stem := strings.TrimPrefix(nameResult(result), "got"); i == 0 && stem != "err" {
			add("", "", name, result.Type())
		} else {
			add(stem, "", name+" "+cmp.Or(stem, "result "+strconv.Itoa(i+1)), result.Type())
		}
	}
	fields := r.listInputFields(s)
	for i, input := range s.Callee.Inputs {
		if isWriter(input.Type()) || slices.Contains(s.changedInputs, i) {
			add(input.Name(), "tt."+fields[i], input.Name()+" after "+name, types.NewSlice(input.Type()))
		}
	}
	return outputs
}

// formatType returns t as a table writes it.
func (r *run) formatType(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == r.analysis.Types {
			return ""
		}
		r.imports.Add(pkg)
		return pkg.Name()
	})
}

// formatTable returns the statements that declare the table of s with the rows of drafts, and run it.
func (r *run) formatTable(s *subject, drafts []*draft) string {
	var text strings.Builder
	fields, outputs := r.listInputFields(s), r.listOutputs(s)
	text.WriteString("tests := []struct {\nname string\n")
	for i, input := range s.Callee.Inputs {
		typeName := r.formatType(input.Type())
		if isWriter(input.Type()) {
			typeName = "*bytes.Buffer"
		}
		fmt.Fprintln(&text, fields[i], typeName)
	}
	for _, o := range outputs {
		fmt.Fprintln(&text, o.field, o.typeName)
	}
	text.WriteString("}{\n")
	for _, d := range drafts {
		text.WriteString(r.formatRow(d) + ",\n")
	}
	text.WriteString("}\nfor _, tt := range tests {\nt.Run(tt.name, func(t *testing.T) {\n")
	var variables []string
	for _, o := range outputs[:len(s.Callee.Results)] {
		variables = append(variables, o.actual)
	}
	call := formatCall(s, fields)
	if len(variables) == 1 && outputs[0].typ == nil {
		outputs[0].actual = call
	} else if len(variables) == 1 {
		outputs[0].setup = variables[0] + " := " + call + "; "
	} else if len(variables) > 1 {
		text.WriteString(strings.Join(variables, ", ") + " := " + call + "\n")
	} else {
		text.WriteString(call + "\n")
	}
	for _, o := range outputs {
		text.WriteString(o.formatComparison())
	}
	return text.String() + "})\n}\n"
}

// formatCall returns the call of the function of s on the fields of a row.
func formatCall(s *subject, fields []string) string {
	parsed, _ := parseSource("", "package p\nvar _ = "+s.Code) // the search has been compiled with such a call
	call := findAll[*ast.CallExpr](parsed.syntax)[0]
	args := []*ast.Expr{}
	if method, ok := findMethodSelector(call); ok && s.getReceiverType() != nil {
		args = append(args, &method.X)
	}
	for i := range call.Args {
		args = append(args, &call.Args[i])
	}
	for i, arg := range args {
		*arg = &ast.Ident{NamePos: (*arg).Pos(), Name: "tt." + fields[i]}
	}
	return parsed.formatNode(call)
}

func findMethodSelector(call *ast.CallExpr) (*ast.SelectorExpr, bool) {
	selectors := findAll[*ast.SelectorExpr](call.Fun)
	if len(selectors) == 0 {
		return nil, false
	}
	return selectors[0], true
}

// formatComparison returns the statement that compares a value with the column o.
func (o output) formatComparison() string {
	actual, verb := o.actual, "%v"
	condition := fmt.Sprintf("%s %s tt.%s", actual, token.NEQ, o.field)
	switch {
	case o.typ == nil:
		actual, verb = "got", "%q"
		condition = fmt.Sprintf("got := %s(%s); got != tt.%s", showHelper, o.actual, o.field)
	case o.typeName == "error" || o.typeName == "float64":
		condition = fmt.Sprintf("!%s(%s, tt.%s)", matchHelper, actual, o.field)
	case boundaries.Is[*types.Basic](o.typ) && getBasicInfo(o.typ)&types.IsString != 0:
		verb = "%q"
	}
	return fmt.Sprintf("if %s {\nt.Errorf(\"%s = %s, want %[3]s\", %s, tt.%s)\n}\n", o.setup+condition, o.label, verb, actual, o.field)
}

// formatExpected returns literal as the value of a field of the table of s.
func (r *run) formatExpected(s *subject, field, literal string) string {
	if s != nil && s.Callee != nil {
		for _, o := range r.listOutputs(s) {
			if o.field == field && o.typ != nil {
				return r.formatLiteral(o.typ, literal)
			}
		}
	}
	return literal
}

// formatRow returns a draft without steps as an element of its table.
func (r *run) formatRow(d *draft) string {
	fields := []string{nameField + ": " + quoteName(d.name)}
	for i, field := range r.listInputFields(d.subject) {
		if d.inputs[i] != "" {
			fields = append(fields, field+": "+d.inputs[i])
		}
	}
	for _, o := range d.observations {
		if o.Literal != "nil" {
			fields = append(fields, o.Slot+": "+r.formatExpected(d.subject, o.Slot, o.Literal))
		}
	}
	if line := strings.Join(fields, ", "); len(line) <= maxRowWidth {
		return "{" + line + "}"
	}
	return "{\n" + strings.Join(fields, ",\n") + ",\n}"
}
