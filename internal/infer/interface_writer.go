package infer

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	byteStreamRule = &Rule{"byte-stream", "a writer, a reader or a hash handles a stream of bytes, in which the boundaries of calls mean nothing"}
	framingRule    = &Rule{"framed-stream", "each call is a unit, such as a frame, a log record or a compressed block"}
)

var (
	framingTopic = newTopic(`fram(?:e|ing)|message|packet|datagram|record|chunk|segment|event|boundar|log(?:s|ger|ging)?\b|` +
		`(?:each|every|per|single|one) (?:call|write|read)|(?:whole|complete|entire) (?:line|value|object|document)`)
	compressionTopic = newTopic(`compress|deflate|gzip|zlib`)
	// windowTopic marks a hash in which Write sets the window.
	windowTopic = newTopic(`rolling|window`)
)

// A WriterContract says that the output of the writer which a function returns depends only on the bytes written.
type WriterContract struct {
	Finding
	// Sink is the index of the input that takes the output. If it is -1, the method Output returns the output.
	Sink   int
	Output string
	// IsHash is set for a whole hash.Hash, and Resets if Reset restores what this function returned.
	IsHash, Resets bool
	// MayFrame is set unless the code shows that it carries state from one call to the next.
	MayFrame bool
	// TakesUTF8 is set if the writer decodes its input as text.
	TakesUTF8 bool
	// Methods are those that a test calls.
	Methods []*Target
}

// FindWriterContract returns the contract of the writer or the hash that f returns, or nil.
func (p *Package) FindWriterContract(f *Target) *WriterContract {
	if len(f.Outputs()) != 1 || !hasStandardMethods(f.Results[0].Type(), "Write") || f.IsMethod() && gotype.SameBase(f.Inputs[0].Type(), f.Results[0].Type()) {
		return nil
	}
	t := f.Results[0].Type()
	w := &WriterContract{Finding: Finding{Subject: f.Name()}, Sink: findSoleVariable(f.Inputs, gotype.IsWriter)}
	names := []string{"Write"}
	switch {
	case hasStandardMethods(t, "Sum", "Reset", "Size", "BlockSize"):
		w.IsHash, w.Sink = true, -1
		names = append(names, "Sum", "Reset", "Size")
	case w.Sink < 0:
		if w.Output = findOutputMethod(t); w.Output == "" || gotype.AnyContains(f.Params(), gotype.IsBehavior) {
			return nil
		}
		names = append(names, w.Output)
	}
	if flush := FindFlushMethod(t); flush != "" && !w.IsHash {
		names = append(names, flush)
	}
	if w.Methods = p.findResultMethods(f, names...); w.Methods == nil {
		return nil
	}
	w.cite(byteStreamRule.Explainf(f.Object.Pos(), "%s returns a writer", f.Name()))
	write := w.Methods[0]
	src := p.reachableFrom(write.Func)
	w.TakesUTF8 = src.decodesRunes()
	w.MayFrame = !w.IsHash && !strings.HasPrefix(w.Output, "Sum") && !(src.isLineOriented() && p.keepsState(write))
	w.Resets = w.IsHash && p.resetsToConstructed(f, w.Methods[slices.Index(names, "Reset")])
	if objection := p.findWriterObjection(f, w); objection.Rule != nil {
		w.reject(objection)
	}
	return w
}

// findOutputMethod returns the name of the method by which a writer of type t shows what it was given, or "".
func findOutputMethod(t types.Type) string {
	for _, name := range []string{"Sum64", "Sum32", "Bytes", "String"} {
		if sig := gotype.MethodSignature(t, name); sig != nil && sig.Params().Len() == 0 && sig.Results().Len() == 1 {
			if name != "String" || gotype.HasMethod(t, "WriteString") { // otherwise it describes the writer
				return name
			}
		}
	}
	return ""
}

// keepsState reports whether the method f assigns a flag or a number in a field, and branches on it.
func (p *Package) keepsState(f *Target) bool {
	src := p.reachableFrom(f.Func)
	return hasNode(src, func(e *ast.SelectorExpr) bool {
		field, ok := src.info.Uses[e.Sel].(*types.Var)
		return ok && b.IsBasic(field.Type(), types.IsBoolean|types.IsInteger) && src.assigns(e) && src.branchesOn(field.Origin())
	})
}

// resetsToConstructed reports whether reset is meant to keep the seed or the key that the constructor f was given.
func (p *Package) resetsToConstructed(f, reset *Target) bool {
	hasVariant := slices.ContainsFunc(p.methods[b.Receiver(reset.Object)], func(m *b.Func) bool {
		return m != reset.Func && m.Object.Exported() && startsWithWord(m.Object.Name(), "reset")
	})
	return len(f.Inputs) == 0 || !hasVariant && !slices.ContainsFunc(f.Params(), func(v *types.Var) bool { return mentionsName(reset.Doc, v.Name()) })
}

// findWriterObjection returns the evidence that two writers from f need not give the same output, if there is any.
func (p *Package) findWriterObjection(f *Target, w *WriterContract) Evidence {
	for _, g := range append([]*Target{f}, w.Methods...) {
		if g.SideEffects.Varies || g.SideEffects.Spawns {
			return explainNondeterminism(g)
		}
	}
	write := w.Methods[0]
	docs := []string{nameToProse(f.Name()), f.Doc, write.Doc, p.typeDoc(write.Inputs[0].Type())}
	keyword := windowTopic.find(docs...)
	if !w.IsHash {
		keyword = cmp.Or(compressionTopic.find(append(docs, p.packageDoc())...), framingTopic.findAffirmed(docs...))
	}
	if keyword != "" {
		return framingRule.explainKeyword(f.Object, keyword)
	}
	if objection := p.findOtherContract(write); objection.Rule != nil {
		return objection
	}
	holdsOutput := slices.ContainsFunc(p.methods[b.Receiver(write.Object)], func(m *b.Func) bool {
		return isOneOf(m.Object.Name(), "Close", "Flush", "Sync", "Finish", "End")
	})
	if holdsOutput && !w.IsHash && FindFlushMethod(f.Results[0].Type()) == "" {
		return framingRule.Explainf(f.Object.Pos(), "the writer may hold output back, and the result of %s has no Close or Flush", f.Name())
	}
	return Evidence{}
}
