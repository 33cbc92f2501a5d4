package infer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	verbatimNameRule      = &Rule{"verbatim-name", "the encoder copies a name into its output unchecked, so only values that the decoder returns are used"}
	unorderedEncodingRule = &Rule{"unordered-encoding", "the encoder iterates over a hash table, so equal values may have different encodings"}

	// nameWords end the name of a field that formats limit to a token.
	nameWords = []string{"name", "group", "key", "kind", "type", "tag", "prefix", "scheme", "namespace", "method", "protocol", "version", "unit", "id"}
)

// applyEncodingRules weakens the claim of an inferred pair whose encoder copies a name or iterates over a hash table.
func (p *Package) applyEncodingRules(r *RoundTrip) {
	k := r.Codec
	if k.Stated || k.IsReflective || r.Domain == NoValues {
		return
	}
	// A missing escape still fails the test from an encoding, if the decoder unescapes the name.
	if field := p.findVerbatimName(k); field != nil && r.Domain > ParsedValues && !k.isDocumentedInverse() {
		r.Domain = ParsedValues
		r.cite(verbatimNameRule.Explainf(field.Pos(), "%s copies %s between separators, and never checks it", k.Encoder.Name(), field.Name()))
	}
	if table := p.findIteratedHashTable(k.Encoder.Target); table != nil && r.Fidelity == SameEncoding {
		r.Fidelity = DecodeSucceeds
		r.cite(unorderedEncodingRule.Explainf(k.Encoder.Object.Pos(), "%s iterates over a %s.%s", k.Encoder.Name(), table.Pkg().Name(), table.Name()))
	}
}

// findVerbatimName returns a field of the value that callers set to a name, and that the encoder only copies into delimited text.
func (p *Package) findVerbatimName(k *Codec) *types.Var {
	src := p.reachableFrom(k.Encoder.Func)
	for _, field := range src.fieldsUsed() {
		words := splitWords(field.Name())
		if !field.Exported() || !gotype.IsString(field.Type()) || len(words) == 0 || !isOneOf(words[len(words)-1], nameWords...) {
			continue
		}
		isInValue := gotype.AnyContains(k.ValueVars(), func(t types.Type) bool { return slices.Contains(gotype.Fields(t), field) })
		if isInValue && src.copiesVerbatim(field) {
			return field
		}
	}
	return nil
}

// copiesVerbatim reports whether src concatenates or prints the string field, and otherwise at most tests whether it is empty.
func (src funcSet) copiesVerbatim(field *types.Var) bool {
	copied, tested := map[ast.Expr]bool{}, map[ast.Expr]bool{}
	for _, o := range src.operations(token.ADD) {
		copied[o.x], copied[o.y] = true, true
	}
	for _, o := range src.operations(token.EQL, token.NEQ) {
		value := src.constantValue(o.y)
		tested[o.x] = value != nil && value.Kind() == constant.String && constant.StringVal(value) == ""
	}
	for call := range nodesOf[*ast.CallExpr](src) {
		quotes := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			value := src.constantValue(arg)
			return value != nil && quotingVerb.MatchString(value.ExactString())
		})
		prints := isOneOf(src.calleeName(call), "fmt.Sprintf", "fmt.Fprintf", "fmt.Appendf", "io.WriteString", "strings.WriteString", "bytes.WriteString", "bufio.WriteString", "append")
		for _, arg := range call.Args {
			copied[arg] = copied[arg] || prints && !quotes
		}
	}
	isCopied := false
	for e := range nodesOf[*ast.SelectorExpr](src) {
		if !src.refersTo(e.Sel, field) || tested[e] {
			continue
		}
		if !copied[e] {
			return false
		}
		isCopied = true
	}
	return isCopied
}

// findIteratedHashTable returns the type of a hash table of another package over which f iterates without sorting, or nil.
// The order of its entries depends on that of their insertion.
func (p *Package) findIteratedHashTable(f *Target) *types.TypeName {
	src := p.reachableFrom(f.Func)
	if src.calls("sort.", "slices.Sort") {
		return nil
	}
	for method := range usedObjects[*types.Func](src) {
		table := b.Receiver(method)
		if table == nil || table.Pkg() == nil || !isOneOf(method.Name(), "ForEach", "Each", "Range", "All", "Iter", "Keys", "Values") {
			continue
		}
		name := table.Name()
		isHashed := hasWord(name, "hash") || table.Pkg() != p.pkg.Types && hasWord(name, "map", "set")
		if isHashed && !orderedContainerTopic.matches(table.Pkg().Name(), nameToProse(name)) {
			return table
		}
	}
	return nil
}

var orderedContainerTopic = newTopic(`ordered|sorted|linked|b?tree|skip|bit|roaring`)
