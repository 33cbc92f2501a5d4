package prop

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

var qualifier = compileLazily(`([\w.~-]+/)*([\w[:^ascii:]-]+)\.`)

func (r *reproducer) typeName(t reflect.Type) string {
	if t.PkgPath() == "" && t.Name() != "" {
		return t.Name()
	}
	name := t.String()
	if known, ok := r.typeNames[name]; ok {
		return known
	}
	packageNames := map[string]string{} // a type argument is qualified by its import path
	collectPackageNames(t, packageNames, maxTypeNameDepth)
	short := qualifier().ReplaceAllStringFunc(name, func(q string) string {
		if known, ok := packageNames[q]; ok {
			q = known
		}
		if q = q[strings.LastIndex(q, "/")+1:]; q != r.pkg+"." {
			return q
		}
		return ""
	})
	short = strings.NewReplacer("interface {}", "any", "[]uint8", "[]byte").Replace(short)
	if r.typeNames == nil {
		r.typeNames = map[string]string{}
	}
	r.typeNames[name] = short
	return short
}

const maxTypeNameDepth = 6

// collectPackageNames maps "path." to "name." for the packages of t and of its parts, down to depth.
func collectPackageNames(t reflect.Type, names map[string]string, depth int) {
	if name, _, _ := strings.Cut(t.String(), "."); t.PkgPath() != "" {
		names[t.PkgPath()+"."] = name + "."
	}
	switch kind := t.Kind(); {
	case depth == 0:
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		collectPackageNames(t.Elem(), names, depth-1)
	case kind == reflect.Struct && (t.Name() == "" || strings.Contains(t.Name(), "[")):
		for field := range t.Fields() {
			collectPackageNames(field.Type, names, depth-1)
		}
	}
}

// formatSignature prints a function type whose parameters are a, b and so on.
func (r *reproducer) formatSignature(t reflect.Type) string {
	var in, out []string
	for i := range t.NumIn() {
		name := r.typeName(t.In(i))
		if t.IsVariadic() && i == t.NumIn()-1 {
			name = "..." + name[2:]
		}
		in = append(in, fmt.Sprintf("%c %s", 'a'+i, name))
	}
	for i := range t.NumOut() {
		out = append(out, r.typeName(t.Out(i)))
	}
	results := strings.Join(out, ", ")
	if len(out) > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace("func(" + strings.Join(in, ", ") + ") " + results)
}

// identical reports whether a and b, of one type, are the same value and not just alike.
func identical(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Func: // Pointer gives only the code, which all drawn functions share
		return *(*uintptr)(copyAddressable(a).Addr().UnsafePointer()) == *(*uintptr)(copyAddressable(b).Addr().UnsafePointer())
	case reflect.Pointer, reflect.Chan, reflect.Map:
		return a.Pointer() == b.Pointer()
	}
	if isLinked(a.Type()) && a.Comparable() && b.Comparable() { // a copy would share the links
		return a.Equal(b)
	}
	return reflect.DeepEqual(a.Interface(), b.Interface())
}

// lookUp returns the code that made v, if it was recent.
func (r *reproducer) lookUp(v reflect.Value) (string, bool) {
	for i := len(r.bindings) - 1; i >= max(len(r.bindings)-500, 0); i-- {
		switch n, t := r.bindings[i], v.Type(); {
		case n.value.Type() == t && identical(n.value, v):
			r.bindings[i].snapshot = reflect.Value{}
			r.recordChanges(n.code, v, n.snapshot)
			return n.code, true
		case n.value.Kind() == reflect.Pointer && n.value.Type().Elem() == t && !n.value.IsNil() && identical(n.value.Elem(), v):
			return "*" + n.code, true
		case t.Kind() == reflect.Pointer && n.value.Type() == t.Elem() && !v.IsNil() && identical(n.value, v.Elem()):
			return "&" + n.code, true
		}
	}
	return "", false
}

func (r *reproducer) formatLiterals(values []reflect.Value) string {
	codes := make([]string, len(values))
	for i, v := range values {
		codes[i] = r.formatLiteral(v, false)
	}
	return strings.Join(codes, ", ")
}

// formatLiteral prints v as Go. If typed, the code must have v's type wherever it stands.
func (r *reproducer) formatLiteral(v reflect.Value, typed bool) string {
	if !v.IsValid() {
		return "nil"
	}
	if v.Kind() == reflect.Interface {
		return r.formatLiteral(v.Elem(), true)
	}
	if r.source != nil {
		r.source.execution.AddWork(1) // signals progress to the watchdog, at no cost
		r.source.limit++
	}
	if code, ok := r.lookUp(v); ok {
		return code
	}
	t, name := v.Type(), r.typeName(v.Type())
	convert := func(code, untyped string) string {
		if typed && name != untyped {
			return name + "(" + code + ")"
		}
		return code
	}
	switch k := t.Kind(); {
	case t == durationType && v.Int() >= int64(time.Microsecond) && r.source != nil && r.source.timeline != nil:
		return convert(formatDuration(time.Duration(v.Int())), "")
	case v.CanInt():
		return convert(mark(strconv.FormatInt(v.Int(), 10), name, t.Bits()), "int")
	case v.CanUint():
		return convert(mark(strconv.FormatUint(v.Uint(), 10), name, t.Bits()), "")
	case v.CanFloat():
		code, constant := floatLiteral(v.Float(), t.Bits())
		if typed = typed || !constant; !constant {
			return convert(code, "float64")
		}
		return convert(mark(code, name, 64), "")
	case v.CanComplex():
		re, _ := floatLiteral(real(v.Complex()), 64)
		im, _ := floatLiteral(imag(v.Complex()), 64)
		return name + "(complex(" + re + ", " + im + "))"
	case k == reflect.Bool:
		return convert(strconv.FormatBool(v.Bool()), "bool")
	case k == reflect.String:
		code, constant := r.formatText(v.String(), name)
		typed = typed || !constant
		return convert(code, "string")
	case k != reflect.Struct && k != reflect.Array && v.IsNil():
		if t.Name() == "" && k != reflect.Slice && k != reflect.Map {
			name = "(" + name + ")"
		}
		return convert("nil", "")
	case k == reflect.Pointer || k == reflect.Map || k == reflect.Slice:
		return r.formatReference(v, name)
	case k == reflect.Array:
		return r.formatElements(v, name)
	case k == reflect.Struct:
		return r.formatStruct(copyAddressable(v), name)
	}
	return "nil /* a " + name + " */"
}

func floatLiteral(f float64, width int) (code string, constant bool) {
	switch {
	case math.IsNaN(f):
		return "math.NaN()", false
	case math.IsInf(f, 0):
		return fmt.Sprintf("math.Inf(%.0f)", math.Copysign(1, f)), false
	case f == 0 && math.Signbit(f):
		return "math.Copysign(0, -1)", false
	}
	return strconv.FormatFloat(f, 'g', -1, width), true
}

// formatText prints text, with long repetitions as calls of strings.Repeat.
func (r *reproducer) formatText(text, typ string) (code string, constant bool) {
	var parts []string
	start, shown := 0, 0
	for at := 0; at < len(text); {
		unit, count := findRepeatedPrefix(text[at:])
		if count == 0 {
			if at, shown = at+1, shown+1; shown > 20*r.maxShown() {
				parts = append(parts, fmt.Sprintf("%q /* and %d more bytes */", text[start:at], len(text)-at))
				return strings.Join(parts, " + "), false
			}
			continue
		}
		if at > start {
			parts = append(parts, strconv.Quote(text[start:at]))
		}
		parts = append(parts, fmt.Sprintf("strings.Repeat(%q, %d)", unit, count))
		at, shown = at+len(unit)*count, shown+len(unit)+20
		start = at
	}
	if len(parts) == 0 {
		return mark(strconv.Quote(text), typ, 0), true
	}
	if start < len(text) {
		parts = append(parts, strconv.Quote(text[start:]))
	}
	return strings.Join(parts, " + "), false
}

// findRepeatedPrefix returns the shortest unit that text starts with enough of to be worth a call.
func findRepeatedPrefix(text string) (unit string, count int) {
	for size := 1; size <= 256 && 3*size <= len(text); size++ {
		end := size
		for end < len(text) && text[end] == text[end-size] {
			end++
		}
		if end/size >= 3 && end >= 24 {
			return text[:size], end / size
		}
	}
	return "", 0
}

// formatReference prints a pointer, a map or a slice that is not nil.
func (r *reproducer) formatReference(v reflect.Value, name string) string {
	same := func(other reflect.Value) bool { return other.Type() == v.Type() && other.Pointer() == v.Pointer() }
	if len(r.path) > maxDepth || slices.ContainsFunc(r.path[max(len(r.path)-64, 0):], same) {
		return "nil /* a cycle */"
	}
	if r.printed++; r.source == nil && r.printed > 1000 {
		return "…" // a result may be a large graph, of which only the start is shown
	}
	r.path = append(r.path, v)
	defer func() { r.path = r.path[:len(r.path)-1] }()
	switch {
	case v.Kind() == reflect.Map:
		return r.formatMap(v, name)
	case v.Kind() == reflect.Slice:
		return r.formatElements(v, name)
	case v.Type() == bufferType:
		code, _ := r.formatText(v.Interface().(*bytes.Buffer).String(), "string")
		return "bytes.NewBufferString(" + code + ")"
	case v.Type().Implements(errorType) && isOpaque(v.Type().Elem()):
		return fmt.Sprintf("errors.New(%q)", v.Interface())
	case v.Type().Elem().PkgPath() == "math/big" && r.source == nil:
		return fmt.Sprint(v.Interface())
	}
	code := r.formatLiteral(v.Elem(), true)
	inList := slices.ContainsFunc(r.path, func(outer reflect.Value) bool { return outer.Kind() != reflect.Pointer })
	switch elem := r.typeName(v.Type().Elem()); {
	case strings.HasPrefix(code, elem+"{"):
		code = "&" + code
	case v.Elem().IsZero() && !strings.Contains(code, "Copysign"):
		code = "new(" + elem + ")"
	case r.source == nil: // a result is only read
		code = "&" + code
	case r.declaring && !inList && v.Elem().Kind() != reflect.Interface:
		variable := r.newName(v.Type())
		r.recordStatement(variable + " := " + code)
		code = "&" + variable
	default: // an expression, so that repeats can fold into a loop
		code = "&[]" + elem + "{" + code + "}[0]"
	}
	if slices.ContainsFunc(r.shared, same) {
		variable := r.newName(v.Type())
		r.recordStatement(variable + " := " + code)
		r.bindName(v, variable)
		return variable
	}
	return code
}

func (r *reproducer) formatStruct(v reflect.Value, name string) string {
	if t, ok := v.Addr().Interface().(*time.Time); ok && !v.IsZero() {
		return formatTime(*t)
	}
	var fields []string
	for i := range v.NumField() {
		// A zero number stays for now, so that it can be the start of a loop.
		f := exposeField(v, i)
		if f.Kind() == reflect.Func && !v.Field(i).CanSet() && v.Type().PkgPath() == readerType.Elem().PkgPath() {
			continue
		}
		if counts := f.CanInt() || f.CanUint() || f.CanFloat(); !f.IsZero() || counts && v.Field(i).CanSet() {
			fields = append(fields, fieldMark+v.Type().Field(i).Name+": "+r.formatLiteral(f, false))
		}
	}
	return name + "{" + strings.Join(fields, ", ") + "}"
}

// formatElements prints a slice or an array.
func (r *reproducer) formatElements(v reflect.Value, name string) string {
	t, n := v.Type(), v.Len()
	zeros := 0
	for zeros < n && v.Index(zeros).IsZero() {
		zeros++
	}
	switch {
	case zeros == n && t.Kind() == reflect.Array:
		return name + "{}"
	case zeros == n && n > 4:
		return fmt.Sprintf("make(%s, %d)", name, n)
	case isText(t) && (n > 24 || n > 0 && strconv.CanBackquote(textOf(v))):
		code, _ := r.formatText(textOf(v), "string")
		if code = name + "(" + code + ")"; r.source != nil {
			return markExactCapacity(code)
		}
		return code
	}
	codes := make([]string, n)
	for i := range codes {
		if codes[i] = r.formatLiteral(v.Index(i), false); isText(t) {
			codes[i] = fmt.Sprintf("0x%02x", v.Index(i).Uint())
		}
	}
	if loops := fold(codes); n > 24 && len(loops) < n/4 && t.Kind() == reflect.Slice {
		return markExactCapacity(r.formatBuilder(name, "", loops, "v = append(v, %s)"))
	}
	for i, code := range codes {
		if t.Elem().Kind() != reflect.Interface && strings.HasPrefix(code, r.typeName(t.Elem())+"{") {
			codes[i] = code[len(r.typeName(t.Elem())):]
		}
	}
	return name + "{" + strings.Join(r.abridge(codes), ", ") + "}"
}

func (r *reproducer) formatMap(v reflect.Value, name string) string {
	var pairs, assignments []string
	sorted := entries(v)
	if v.Type().Key().Kind() == reflect.String { // so that "10" follows "9"
		slices.SortStableFunc(sorted, func(a, b entry) int { return a.key.Len() - b.key.Len() })
	}
	for _, e := range sorted {
		key, value := r.formatLiteral(e.key, false), r.formatLiteral(e.value, false)
		pairs, assignments = append(pairs, key+": "+value), append(assignments, "v["+key+"] = "+value)
	}
	if loops := fold(assignments); len(pairs) > 24 && len(loops) < len(pairs)/4 {
		return r.formatBuilder(name, "v = "+name+"{}\n", loops, "%s")
	}
	return name + "{" + strings.Join(r.abridge(pairs), ", ") + "}"
}

// formatBuilder prints an expression that builds a long slice or map with loops.
func (r *reproducer) formatBuilder(name, setup string, loops []loop, format string) string {
	var statements []string
	for _, l := range loops {
		statements = append(statements, l.formatStatement(format))
	}
	body := setup + strings.Join(r.abridge(statements), "\n") + "\nreturn v"
	return "func() (v " + name + ") {\n" + engine.Indent(unmark(body), "\t") + "\n}()"
}
