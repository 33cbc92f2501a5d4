package prop

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"text/scanner"
	"unicode"

	"github.com/randgen/randgen/prop/engine"
)

// A reproducer is a case printed as Go. Each statement is recorded before it runs.
type reproducer struct {
	source *Source
	pkg    string // whose names need no qualifier

	lines         []string
	code          string
	enclosingCall string // unless empty, the start of a call whose last argument is a function with the lines as its body
	boundaries    []string
	hints         []string // boundaries that a value only happens to be near
	nearestLimit  string   // nearest to zero at the last call
	unabridged    bool
	hasSlept      bool

	bindings  []binding
	shared    []reflect.Value // pointers that are passed twice
	names     map[string]int
	declared  map[string]bool // inputs and notes
	typeNames map[string]string
	declaring bool            // the literal is the value of a variable, and may use others
	printed   int             // references so far
	path      []reflect.Value // the pointers being printed, to notice a cycle
}

// A binding value is printed as the code that made it.
type binding struct {
	value    reflect.Value
	code     string
	snapshot reflect.Value // what it pointed to when it was made, until it is first printed
}

// recordStatement appends a statement to the reproducer, unless r is nil.
func (r *reproducer) recordStatement(code string) {
	if r != nil {
		r.lines = append(r.lines, code)
	}
}

// dropStatement removes the last statement, unless r is nil.
func (r *reproducer) dropStatement() {
	if r != nil {
		r.lines = r.lines[:len(r.lines)-1]
	}
}

// recordCode sets the code that follows the inputs, unless r is nil.
func (r *reproducer) recordCode(code string) {
	if r != nil {
		r.code = code
	}
}

func putFirst(list []string, text string) []string {
	return slices.Insert(slices.DeleteFunc(list, func(other string) bool { return other == text }), 0, text)
}

// listNearestBoundaries returns at most two boundaries that the case sits on, the most relevant first.
func (r *reproducer) listNearestBoundaries() []string {
	all := slices.Clone(r.boundaries)
	if r.nearestLimit != "" {
		all = putFirst(all, r.nearestLimit)
	}
	if len(all) == 0 {
		return r.hints[:min(len(r.hints), 1)]
	}
	return all[:min(len(all), 2)]
}

// recordInputs declares the fields of an argument struct, or any other case as "in".
func (s *Source) recordInputs(in reflect.Value) {
	if s.reproducer == nil {
		return
	}
	_, made := s.reproducer.lookUp(in)
	if t := in.Type(); made || t.Kind() != reflect.Struct || t == timeType {
		s.recordVariable("in", in)
		return
	}
	for i := range in.NumField() {
		s.reproducer.names[in.Type().Field(i).Name]++
	}
	for i := range in.NumField() {
		s.recordVariable(in.Type().Field(i).Name, exposeField(in, i))
	}
}

func (s *Source) recordVariable(name string, v reflect.Value) {
	r := s.reproducer
	code := r.formatInitializer(v)
	for r.declared[name] {
		name += "_"
	}
	r.declared[name] = true
	switch {
	case code == name:
	case code == "nil" || v.Kind() != reflect.Interface && strings.HasSuffix(code, "(nil)") && v.IsZero():
		s.reproducer.recordStatement("var " + name + " " + r.typeName(v.Type()))
	default:
		s.reproducer.recordStatement(name + " := " + code)
	}
}

// formatInitializer prints the value that a variable is declared with.
func (r *reproducer) formatInitializer(v reflect.Value) string {
	r.declaring = true
	defer func() { r.declaring = false }()
	return r.formatLiteral(v, true)
}

// bindName makes later literals print v as code.
func (r *reproducer) bindName(v reflect.Value, code string) {
	if r == nil {
		return
	}
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.IsValid() && !isScalar(v.Type()) && v.Kind() != reflect.String {
		r.bindings = append(r.bindings, binding{value: copyAddressable(v), code: code})
	}
}

// bindVariable is bindName for a variable whose fields an aim may yet set.
func (r *reproducer) bindVariable(v reflect.Value, name string) {
	if r.bindName(v, name); r != nil && v.Kind() == reflect.Pointer {
		r.bindings[len(r.bindings)-1].snapshot = r.snapshotFields(v)
	}
}

// snapshotFields returns a copy of the struct that v points to, if the case is being described.
func (r *reproducer) snapshotFields(v reflect.Value) reflect.Value {
	if r == nil || v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct {
		return reflect.Value{}
	}
	return copyAddressable(v.Elem())
}

// recordChanges adds assignments for the fields of *v that an aim has set since the snapshot.
func (r *reproducer) recordChanges(name string, v, snapshot reflect.Value) {
	for i := 0; snapshot.IsValid() && i < snapshot.NumField(); i++ {
		f := snapshot.Type().Field(i)
		if now := v.Elem().Field(i); f.IsExported() && !Same(now.Interface(), snapshot.Field(i).Interface()) {
			r.recordStatement(name + "." + f.Name + " = " + r.formatLiteral(now, false))
		}
	}
}

// newName returns an unused name for a variable of type t.
func (r *reproducer) newName(t reflect.Type) string {
	base := "v"
	if name, _, _ := strings.Cut(baseType(t).Name(), "["); name != "" {
		base = strings.TrimRightFunc(strings.ToLower(name), unicode.IsDigit)
	}
	for {
		r.names[base]++
		if name := fmt.Sprint(base, r.names[base]); r.names[name] == 0 {
			return name
		}
	}
}

// formatCall prints a call of a function of type t, from its first argument on.
func (r *reproducer) formatCall(name string, t reflect.Type, args []reflect.Value, first int) string {
	var codes []string
	for i := first; i < len(args); i++ {
		codes = append(codes, r.formatLiteral(args[i], t.In(i).Kind() == reflect.Interface))
	}
	if last := len(codes) - 1; t.IsVariadic() && codes[last] == "nil" {
		codes = codes[:last]
	} else if t.IsVariadic() {
		codes[last] += "..."
	}
	return name + "(" + strings.Join(codes, ", ") + ")"
}

// formatMismatch shows two values, and where they first differ if that is not obvious.
func (r *reproducer) formatMismatch(got, want any, d *difference) string {
	bare := &reproducer{pkg: r.pkg}
	typed := reflect.TypeOf(got) != reflect.TypeOf(want)
	show := func(v reflect.Value) string { return engine.ClipText(unmark(bare.formatLiteral(v, typed))) }
	g, w := show(reflect.ValueOf(got)), show(reflect.ValueOf(want))
	text := "got  " + g + "\nwant " + w
	if d.path != "" && len(g)+len(w) > 60 || g == w {
		text += fmt.Sprintf("\nfirst difference at %s: got %s, want %s", engine.ClipText("got"+d.path), show(d.got), show(d.want))
	}
	return text
}

// markOptional marks the start of a statement, which is dropped if nothing uses its variable.
func markOptional(assignment string) string { return assignment + "\x02" }

// countNames counts the identifiers in code that could be uses of a variable.
func countNames(code string) map[string]int {
	code = dropMarks.Replace(bareLiterals(strings.ReplaceAll(code, "\x02", "")))
	var lexer scanner.Scanner
	lexer.Init(strings.NewReader(code))
	lexer.Error = func(*scanner.Scanner, string) {}
	uses := map[string]int{}
	for last, token := rune(0), lexer.Scan(); token != scanner.EOF; last, token = token, lexer.Scan() {
		if token == scanner.Ident && last != '.' && lexer.Peek() != ':' {
			uses[lexer.TokenText()]++
		}
	}
	return uses
}

// declaredBy returns the variable that a statement declares, if any.
func declaredBy(statement string) string {
	words := strings.SplitN(statement, " ", 3)
	switch {
	case len(words) < 3:
	case words[0] == "var":
		return words[1]
	case words[1] == ":=" || strings.HasSuffix(words[0], ",") && words[1][0] == '_' && strings.Contains(statement, "_ := "):
		return strings.TrimSuffix(words[0], ",")
	}
	return ""
}

// unusedVariables returns those that the statements declare and nothing uses, which Go would not compile.
func unusedVariables(statements []string, code string) (unused []string) {
	// The literals inside a function have names of their own, such as v and i.
	var outer []string
	for _, statement := range statements {
		if strings.Contains(statement, " := func(") {
			statement, _, _ = strings.Cut(statement, "func(")
		}
		outer = append(outer, statement)
	}
	uses := countNames(strings.Join(outer, "\n") + "\n" + code)
	for _, statement := range statements {
		if name := declaredBy(statement); name != "" && uses[name] == 1 {
			unused = append(unused, name)
		}
	}
	return unused
}

// formatStatements prints the lines, with repetitions as loops.
func (r *reproducer) formatStatements() []string {
	uses := countNames(strings.Join(r.lines, "\n") + "\n" + r.code)
	lines := slices.Clone(r.lines)
	for i, line := range lines {
		if assignment, call, ok := strings.Cut(line, "\x02"); ok && uses[declaredBy(assignment)] > 1 {
			lines[i] = assignment + call
		} else if ok {
			lines[i] = call
		}
	}
	var statements []string
	for _, l := range fold(lines) {
		statements = append(statements, l.formatStatement("%s"))
	}
	if n, maxShown := len(statements), r.maxShown(); n > 2*maxShown {
		statements = slices.Replace(statements, maxShown, n-maxShown, fmt.Sprintf("// and %d more statements", n-2*maxShown))
	}
	if unused := unusedVariables(statements, r.code); len(unused) > 0 {
		statements = append(statements, strings.Repeat("_, ", len(unused)-1)+"_ = "+strings.Join(unused, ", "))
	}
	return statements
}

// export returns the case as data. The failure may be nil.
func (r *reproducer) export(failure *engine.Failure) *engine.Reproducer {
	inputs := strings.Join(r.formatStatements(), "\n")
	if failure != nil && strings.Contains(failure.Message, "slice bounds") { // spare capacity would hide it
		inputs = keepExact.Replace(inputs)
	}
	if r.enclosingCall != "" {
		inputs = r.enclosingCall + "\n" + engine.Indent(inputs, "\t") + "\n})"
	}
	return &engine.Reproducer{Inputs: unmark(inputs), Code: r.code, Boundaries: r.listNearestBoundaries(), NeedsBubble: r.needsBubble(failure)}
}
