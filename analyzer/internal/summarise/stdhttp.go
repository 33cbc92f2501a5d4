package summarise

import (
	"go/types"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/ssa"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/samples"
	"github.com/randgen/randgen/internal/stdlib"
)

// A part of an HTTP message is an unknown value that derives from an HTTPPart term, whichever message it is read from.
// So it is also followed in a handler that a function returns, whose request is no input of that function.

const maxHTTPReads = 1024

var noKey = b.String("")

// recordHTTPRead notes a read, once for each key if that comes from a table.
func (f *frame) recordHTTPRead(part, value *b.Term) { f.recordRoutedRead(part, value, "") }

// recordRoutedRead is recordHTTPRead for a read that may have its route already.
func (f *frame) recordRoutedRead(part, value *b.Term, route string) {
	if route == "" {
		route = f.routing.route
	} else {
		route = f.routing.mount(route)
	}
	if part.Text == b.HTTPPath && value != nil && isRoute(value.Text) {
		value = b.String(f.routing.mount(value.Text))
	}
	if f.idle() {
		return
	}
	for _, key := range f.cases(f.contents(part.Args[0]), nil, true) {
		read := b.HTTPRead{Part: part.With(key.Value), Value: value, Route: route}
		hash := read.Part.Hash ^ b.String(route).Hash
		if value != nil {
			hash = hash*31 + value.Hash
		}
		if len(f.out.HTTPReads) < maxHTTPReads && f.repeats(hash) == 0 {
			f.out.HTTPReads = append(f.out.HTTPReads, read)
		}
	}
}

// inheritHTTPReads takes over the reads of a callee, which are bound to its arguments already.
func (f *frame) inheritHTTPReads(reads []b.HTTPRead) {
	for _, read := range reads {
		if read.Part.Text == b.HTTPDocument && read.Value.Op != b.Const {
			f.recordDocument(read.Value)
		} else {
			f.recordRoutedRead(read.Part, read.Value, read.Route)
		}
	}
}

// forgetDecoded forgets the values of the arguments into which callee decodes a document.
func (f *frame) forgetDecoded(callee *b.Summary, args []*b.Term) {
	for _, read := range callee.HTTPReads {
		if read.Part.Text == b.HTTPDocument && read.Value.Op == b.Input {
			f.forget(read.Value.Bind(args))
		}
	}
}

// readHTTPPart notes a read, and returns value as derived from the part.
func (f *frame) readHTTPPart(kind string, key, value *b.Term) *b.Term {
	part := b.NewHTTPPart(kind, f.contents(key))
	f.recordHTTPRead(part, nil)
	// The marks for a URL and a form must not pass for the part that is read from those.
	return b.Opaque(value.Type, append([]*b.Term{part}, value.Subjects()...)...)
}

func derivesFrom(t *b.Term, kind string) bool {
	return slices.ContainsFunc(b.ListHTTPParts(t), func(part *b.Term) bool { return part.Text == kind })
}

// loadHTTPField returns the value that is loaded from address, as a part if it is a field of a message.
func (f *frame) loadHTTPField(address ssa.Value, value *b.Term) *b.Term {
	selection, ok := address.(*ssa.FieldAddr)
	if !ok {
		return value
	}
	field, owner := fieldOf(selection.X.Type(), selection.Field), b.NameOf(selection.X.Type())
	if owner == nil || owner.Pkg() == nil || !strings.HasPrefix(owner.Pkg().Path(), "net/") {
		return value
	}
	accessor, ok := stdlib.HTTPAccessors[owner.Pkg().Path()+"."+owner.Name()+"."+field.Name()]
	if !ok || owner.Name() == "URL" && !derivesFrom(f.term(selection.X), b.HTTPURL) {
		return value
	}
	return f.readHTTPPart(accessor.Kind, noKey, value)
}

// lookUpHTTPKey returns the element of a map, as a part if the map is an http.Header or a url.Values.
func (f *frame) lookUpHTTPKey(v *ssa.Lookup, value *b.Term) *b.Term {
	switch {
	case gotype.IsNamed(v.X.Type(), "net/http", "Header"):
		return f.readHTTPPart(b.HTTPHeader, f.term(v.Index), value)
	case gotype.IsNamed(v.X.Type(), "net/url", "Values"):
		return f.readHTTPPart(chooseValuesKind(f.term(v.X)), f.term(v.Index), value)
	}
	return value
}

func chooseValuesKind(values *b.Term) string {
	if derivesFrom(values, b.HTTPFormValues) {
		return b.HTTPForm
	}
	return b.HTTPQuery
}

// callHTTP notes what a call of a std function shows about messages. It returns the leading results of an accessor, and otherwise nil.
func (f *frame) callHTTP(fn *types.Func, site callSite) []*b.Term {
	if fn.Pkg() == nil || len(site.args) == 0 {
		return nil
	}
	args, last := site.args, site.args[len(site.args)-1]
	name := fn.Pkg().Path() + "." + b.FuncName(fn)
	f.noteHTTPFormat(name, args)
	if argument, ok := stdlib.SyntaxArguments[name]; ok && argument.Kind == stdlib.JSONTarget {
		f.recordDocument(args[len(args)-fn.Signature().Params().Len()+argument.Index])
	}
	switch {
	case name == "net/http.CanonicalHeaderKey" || name == "net/textproto.CanonicalMIMEHeaderKey":
		return one(last)
	case name == "net/http.HandlerFunc.ServeHTTP":
		f.escape(f.resolve(args[0], 2, false))
	case name == "context.Context.Done" || name == "context.Context.Err":
		f.recordHTTPRead(b.NewHTTPPart(b.HTTPCancel, noKey), nil)
	case name == "crypto/subtle.ConstantTimeCompare" || name == "crypto/hmac.Equal":
		f.noteHTTPValues(b.Comparison, b.Equal(f.contents(args[0]), f.contents(last)))
	case name == "context.Context.Value":
		f.recordHTTPRead(b.NewHTTPPart(b.HTTPContext, noKey), nil)
	case fn.Pkg().Path() == "net/http" && stdlib.SendsHTTPStatus.Contains("net/http", b.FuncName(fn)) && last.Has(b.HasInput):
		f.recordHTTPRead(b.NewHTTPPart(b.HTTPSentStatus, noKey), f.contents(last))
	}
	accessor, ok := stdlib.HTTPAccessors[name]
	if !ok || accessor.Kind == b.HTTPPath && !derivesFrom(args[0], b.HTTPURL) {
		return nil
	}
	kind, key := accessor.Kind, b.String(accessor.Key)
	if accessor.HasKeyArgument {
		key = last
	}
	if kind == b.HTTPQuery {
		kind = chooseValuesKind(args[0])
	}
	value := b.Opaque(f.kind(site.results.At(0).Type()), args[0])
	if kind == b.HTTPUser {
		return []*b.Term{f.readHTTPPart(kind, key, value), f.readHTTPPart(b.HTTPPassword, key, value)}
	}
	return one(f.readHTTPPart(kind, key, value))
}

// noteHTTPFormat gives the parts among args a value that the std function name accepts, if that is a parser.
func (f *frame) noteHTTPFormat(name string, args []*b.Term) {
	parts := b.ListHTTPParts(args...)
	if parts == nil {
		return
	}
	var values []*b.Term
	texts, _ := stdlib.FindParserSamples(name)
	switch name {
	case "strconv.Atoi", "strconv.ParseInt", "strconv.ParseUint":
		values = append(values, b.Int(1))
	case "strconv.ParseBool":
		texts = []string{"true", "false"}
	case "time.Parse", "time.ParseInLocation":
		texts = []string{time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC).Format(b.Message(args[0]))}
	case "encoding/json.Unmarshal", "encoding/json.Decoder.Decode", "encoding/json/v2.Unmarshal", "encoding/json/v2.UnmarshalRead":
		texts = nil // recordDocument has better ones
	}
	for _, text := range texts {
		values = append(values, b.String(text))
	}
	for _, part := range parts {
		// These fields have their own formats, whatever a function makes of them.
		if part.Text == b.HTTPRemote || part.Text == b.HTTPURL || part.Text == b.HTTPPath && texts != nil {
			continue
		}
		for _, value := range values {
			f.recordHTTPRead(part, value)
		}
	}
}

// recordDocument notes a JSON document that decodes into destination. While that is an input, callers may yet give it a type.
func (f *frame) recordDocument(destination *b.Term) {
	if f.idle() {
		return
	}
	if destination.Op == b.Boxed {
		destination = b.String(samples.RenderJSON(f.boxed[destination.Text]))
	}
	if destination.Op == b.Const || destination.Op == b.Input {
		f.recordHTTPRead(b.NewHTTPPart(b.HTTPDocument, noKey), destination)
	}
}

// noteGenericDocument notes a document for each type argument of callee, if that decodes into a value of a type parameter.
func (f *frame) noteGenericDocument(callee *ssa.Function) {
	if callee == nil || len(callee.TypeArgs()) == 0 {
		return
	}
	fn, ok := callee.Object().(*types.Func)
	if !ok || !slices.ContainsFunc(f.of(fn).HTTPReads, func(read b.HTTPRead) bool { return read.Part.Text == b.HTTPDocument && read.Value.Is(noKey) }) {
		return
	}
	for _, t := range callee.TypeArgs() {
		f.recordDocument(b.String(samples.RenderJSON(t)))
	}
}

// noteHTTPValues notes what a boundary shows about the parts in its condition.
func (f *frame) noteHTTPValues(shape b.Shape, cond *b.Term) {
	if !cond.Has(b.HasHTTPPart) {
		return
	}
	if shape == b.Index && cond.Op == b.Lss && !cond.Args[0].Has(b.HasHTTPPart|b.HasLoop) && derivesFrom(cond.Args[1], b.HTTPPath) {
		f.recordHTTPRead(b.NewHTTPPart(b.HTTPPathIndex, noKey), nil)
	}
	if shape == b.Index && cond.Op == b.Eql { // the samples of recordSamples, of which recordDocument has better ones
		return
	}
	for _, read := range b.ListHTTPValues(cond) {
		f.recordHTTPRead(read.Part, read.Value)
	}
}
