package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// What is looked at in one value, at most.
const (
	maxNodes       = 20_000
	maxDepth       = 600
	maxGetterDepth = 2
	maxErrorLinks  = 16
)

// A describer turns values into facts. It sees what a caller in another package
// can: exported fields, and what getters return. Only the facts that both
// revisions have are compared, so each container also states its own shape.
type describer struct {
	*Recorder
	digest Digest
	facts  []Fact
	detail bool // facts are kept, with their names

	// private selects the structs whose private fields count, because they were drawn.
	private func(reflect.Type) bool
	getters int // how many more getters may be called within one another
	nodes   int
	seen    map[visit]bool
}

type visit struct {
	at  uintptr
	typ reflect.Type
}

var errorType = reflect.TypeFor[error]()

func mix(h, n uint64) uint64 {
	h = (h ^ n + 1) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}

func hashText[T string | []byte](text T) uint64 {
	h := uint64(len(text))
	for ; len(text) >= 4; text = text[4:] {
		h = mix(h, uint64(text[0])|uint64(text[1])<<8|uint64(text[2])<<16|uint64(text[3])<<24)
	}
	for i := range len(text) {
		h = mix(h, uint64(text[i]))
	}
	return h
}

// name builds the name of a fact, if names are kept.
func (d *describer) name(parts ...string) string {
	if !d.detail {
		return ""
	}
	return strings.Join(parts, "")
}

func (d *describer) addFact(what string, digest uint64, text func() string) {
	d.digest.Substance = mix(d.digest.Substance, digest)
	if d.detail {
		f := Fact{What: what, Digest: digest}
		if d.options.Describe {
			f.Text = text()
		}
		d.facts = append(d.facts, f)
	}
}

func (d *describer) addTextFact(what, text string) {
	d.addFact(what, d.hashString(text), func() string { return text })
}

var address = regexp.MustCompile(`0x[0-9a-f]{5,}`)

func (d *describer) hashString(text string) uint64 {
	if d.rules.Addresses && d.private == nil && strings.Contains(text, "0x") {
		text = address.ReplaceAllString(text, "0x")
	}
	return hashText(text)
}

// describe states the facts of one whole value.
func (d *describer) describe(what string, v reflect.Value) {
	d.nodes, d.seen = 0, nil
	d.describeValue(what, v, 0)
	d.effort += int64(d.nodes)
}

// hashScalar returns the digest of a number, a text or a list of numbers. As in
// every test, NaN equals NaN, and nil equals empty.
func (d *describer) hashScalar(v reflect.Value) (h uint64, ok bool) {
	float := func(f float64) uint64 {
		if f != f {
			return 1
		}
		if d.rules.ValuesOnly {
			return math.Float64bits(float64(float32(f)) + 0)
		}
		return math.Float64bits(f + 0)
	}
	switch k := v.Kind(); {
	case v.CanInt():
		return uint64(v.Int()), true
	case v.CanUint():
		return v.Uint(), true
	case v.CanFloat():
		return float(v.Float()), true
	case v.CanComplex():
		return mix(mix(0, float(real(v.Complex()))), float(imag(v.Complex()))), true
	case k == reflect.Bool && v.Bool():
		return 1, true
	case k == reflect.Bool:
		return 0, true
	case k == reflect.String:
		d.effort += int64(v.Len() / 128)
		return d.hashString(v.String()), true
	case k == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		d.effort += int64(v.Len() / 128)
		return hashText(v.Bytes()), true
	case (k == reflect.Slice || k == reflect.Array) && v.Type().Elem().Kind() <= reflect.Complex128:
		d.effort += int64(v.Len() / 16)
		h = uint64(v.Len())
		for i := range v.Len() {
			element, _ := d.hashScalar(v.Index(i))
			h = mix(h, element)
		}
		return h, true
	}
	return 0, false
}

func (d *describer) describeValue(what string, v reflect.Value, depth int) {
	d.nodes++
	if d.nodes > maxNodes || depth > maxDepth {
		return
	}
	if h, ok := d.hashScalar(v); ok {
		d.addFact(what, h, func() string { return d.show(v) })
		return
	}
	switch v.Kind() {
	case reflect.Interface:
		d.describeInterface(what, v, depth)
	case reflect.Pointer, reflect.Func, reflect.Chan:
		if v.IsNil() {
			d.addTextFact(what, "nil")
		} else if d.addTextFact(what, "not nil"); v.Kind() == reflect.Pointer && d.markVisited(v) {
			d.describeValue(what, v.Elem(), depth+1)
		}
	case reflect.Slice, reflect.Array:
		d.describeLength(what, v)
		for i := 0; i < v.Len() && d.nodes < maxNodes; i++ {
			d.describeValue(d.index(what, i), v.Index(i), depth+1)
		}
	case reflect.Map:
		d.describeMap(what, v, depth)
	case reflect.Struct:
		d.describeFields(what, v, depth)
		d.describeGetters(what, v, nil, depth)
	}
}

func (d *describer) index(what string, i int) string {
	if !d.detail {
		return ""
	}
	return fmt.Sprintf("%s[%d]", what, i)
}

func (d *describer) describeLength(what string, v reflect.Value) {
	d.addFact(d.name("len(", what, ")"), uint64(v.Len()), func() string { return fmt.Sprint(v.Len()) })
}

// markVisited reports whether the pointer v is met for the first time.
func (d *describer) markVisited(v reflect.Value) bool {
	if d.nodes <= 2 {
		return true // most values end here, and need no record
	}
	at := visit{v.Pointer(), v.Type()}
	if d.seen == nil {
		d.seen = map[visit]bool{}
	}
	first := !d.seen[at]
	d.seen[at] = true
	return first
}

func (d *describer) describeMap(what string, v reflect.Value, depth int) {
	type entry struct {
		digest     uint64
		key, value reflect.Value
	}
	var entries []entry
	for it := v.MapRange(); it.Next(); {
		key := describer{Recorder: d.Recorder, private: d.private}
		key.describeValue("", it.Key(), max(depth+1, maxDepth-4))
		entries = append(entries, entry{key.digest.Substance, it.Key(), it.Value()})
	}
	d.effort += 2 * int64(len(entries))
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.digest, b.digest) })
	var keys uint64
	for _, e := range entries {
		keys = mix(keys, e.digest)
	}
	d.addFact(d.name("keys(", what, ")"), keys, func() string {
		var shown []string
		for _, e := range entries {
			shown = append(shown, d.show(e.key))
		}
		slices.Sort(shown)
		return "{" + strings.Join(shown, ", ") + "}"
	})
	for i := 0; i < len(entries) && d.nodes < maxNodes; i++ {
		key := ""
		if d.detail {
			key = d.show(entries[i].key)
		}
		d.describeValue(d.name(what, "[", key, "]"), entries[i].value, depth+1)
	}
}

func (d *describer) describeFields(what string, v reflect.Value, depth int) {
	all := d.private != nil && d.private(v.Type())
	for _, f := range d.kind(v.Type()).fields {
		if field := v.Field(f.Index[0]); f.IsExported() || all {
			d.describeValue(d.name(what, ".", f.Name), field, depth+1)
		} else if f.Anonymous && reflect.Indirect(field).Kind() == reflect.Struct && depth < maxDepth {
			d.describeFields(what, reflect.Indirect(field), depth+maxDepth/8) // its exported fields are promoted
		}
	}
}

// describeInterface describes what an interface holds. Of a private type, a caller can
// use only the methods of the interface, unless it has none.
func (d *describer) describeInterface(what string, v reflect.Value, depth int) {
	if v.IsNil() {
		d.addTextFact(what, "nil")
		return
	}
	held := v.Elem()
	if v.CanInterface() && held.Type().Implements(errorType) {
		d.describeError(what, v.Interface().(error), depth)
		return
	}
	d.addTextFact(what, "not nil")
	name := d.kind(held.Type()).public
	d.addTextFact(d.name("type of ", what), cmp.Or(name, "a private type"))
	if name != "" || v.NumMethod() == 0 || d.private != nil {
		d.describeValue(d.name(what, ".(value)"), held, depth+1)
	} else if held = reflect.Indirect(held); held.IsValid() {
		d.describeGetters(what, held, v.Type(), depth)
	}
}

// describeError describes an error: its text, and what errors.Is and errors.As can find in it.
func (d *describer) describeError(what string, err error, depth int) {
	d.runRecovering(what, "Error", func() {
		text := err.Error()
		if d.rules.ValuesOnly {
			d.addTextFact(what, cmp.Or(d.identifyError(err), text))
			return
		}
		d.addFact(what, mix(1, d.hashString(text)), func() string { return fmt.Sprintf("error %q", text) })
		var matches []string
		for _, s := range sentinels {
			if errors.Is(err, s.err) {
				matches = append(matches, s.name)
			}
		}
		for link, left := err, maxErrorLinks; link != nil && left > 0; link, left = errors.Unwrap(link), left-1 {
			if name := d.kind(reflect.TypeOf(link)).public; name != "" {
				matches = append(matches, name)
				d.describeValue(d.name(what, ".(", name, ")"), reflect.ValueOf(link), depth+maxDepth/4)
			}
		}
		d.addTextFact(d.name("what errors.Is and errors.As find in ", what), cmp.Or(strings.Join(matches, ", "), "nothing"))
	})
}

// identifyError returns the name of the first sentinel that err matches, or else of its outermost exported type, or "".
func (d *describer) identifyError(err error) string {
	for _, s := range sentinels {
		if errors.Is(err, s.err) {
			return s.name
		}
	}
	for link, left := err, maxErrorLinks; link != nil && left > 0; link, left = errors.Unwrap(link), left-1 {
		v := reflect.ValueOf(link)
		if name := d.kind(v.Type()).public; name != "" && (v.CanInt() || v.CanUint()) {
			return fmt.Sprintf("%s(%d)", name, link)
		} else if name != "" {
			return name
		}
	}
	return ""
}

// describeGetters describes what the getters of v return: all, or those of an interface.
func (d *describer) describeGetters(what string, v reflect.Value, only reflect.Type, depth int) {
	k := d.kind(v.Type())
	// The standard library's values are identified by their text alone, which is cheap enough to do at once.
	if len(k.getters) == 0 || !v.CanInterface() || d.getters == 0 && !k.standard {
		return
	}
	if !v.CanAddr() {
		variable := reflect.New(v.Type()).Elem()
		variable.Set(v)
		v = variable
	}
	if exact, ok := v.Addr().Interface().(interface{ Text(byte, int) string }); ok && k.standard {
		d.addTextFact(d.name(what, ".Text('p', 0)"), exact.Text('p', 0)) // the String of a big.Float is rounded
		return
	}
	outer := d.getters
	defer func() { d.getters = outer }()
	d.getters = max(outer-1, 0)
	for _, m := range k.getters {
		if only != nil {
			if _, ok := only.MethodByName(m.Name); !ok {
				continue
			}
		}
		call := d.name(what, ".", m.Name, "()")
		d.runRecovering(call, m.Name, func() {
			d.effort += 8
			for i, result := range v.Addr().Method(m.Index).Call(nil) {
				if i > 0 {
					call = d.index(call, i)
				}
				d.describeValue(call, result, depth+1)
			}
		})
	}
}

// runRecovering runs code that the case itself does not call. A panic in it is one more fact.
func (d *describer) runRecovering(what, getter string, run func()) {
	if slices.Contains(d.options.Avoid, getter) {
		return
	}
	d.getter.Store(&getter)
	defer func() {
		d.getter.Store(nil)
		if recover() != nil {
			d.addTextFact(what, "panics")
		}
	}()
	run()
}
