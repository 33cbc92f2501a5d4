package infer

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/gotype"
)

var (
	emptyReadRule      = &Rule{"empty-read", "a decoder may report io.ErrNoProgress after a Read that returned no data and no error"}
	appendPrefixRule   = &Rule{"append-prefix", "the only input of an Append function is a prefix and no value, so the round trip holds only if it is empty"}
	scratchBufferRule  = &Rule{"scratch-buffer", "a decoder's parameter named scratch only supplies memory, and is nil"}
	siblingEncoderRule = &Rule{"sibling-encoder", "a decoder such as ReadString undoes WriteString, and not Write or WriteBytes beside it"}

	remainderTopic = newTopic(`remaining|remainder|rest of|left ?over|unread`)
)

// ReadsStream reports whether the decoder gets the encoding from an io.Reader.
func (k *Codec) ReadsStream() bool {
	return k.Decoder.Constructor != nil || gotype.IsReader(k.Decoder.Inputs[k.EncodingIndex].Type())
}

// applyExceptions weakens or rejects an inferred pair whose names and signatures promise too much.
func (p *Package) applyExceptions(r *RoundTrip) {
	k := r.Codec
	if sibling := p.findSiblingEncoder(k); sibling != nil && !k.Stated {
		r.reject(siblingEncoderRule.Explainf(sibling.Object.Pos(), "%s is named as the inverse of %s", k.Decoder.Name(), sibling.Name()))
		return
	}
	if r.FromValue && !k.Stated && p.appendsToOnlyInput(k) && p.returnsRemainder(k.Decoder) {
		r.Limits.EmptyValue = true
		r.FromEncoding = false
		r.cite(appendPrefixRule.Explainf(k.Encoder.Object.Pos(), "%s only appends to its input, and %s returns the unread bytes", k.Encoder.Name(), k.Decoder.Name()))
	}
	for _, i := range k.ScratchInputs {
		r.cite(scratchBufferRule.Explainf(k.Decoder.Object.Pos(), "%s of %s is named as a scratch buffer", k.Decoder.Inputs[i].Name(), k.Decoder.Name()))
	}
	if k.ReadsStream() && k.Decoder.ReturnsError() {
		r.cite(explainEmptyRead(k.Decoder.Target))
	}
}

func explainEmptyRead(decoder *Target) Evidence {
	return emptyReadRule.Explainf(decoder.Object.Pos(), "%s gets a reader whose Read may return 0, nil", decoder.Name())
}

// findSiblingEncoder returns the function that is named after the decoder's type, if the encoder
// is not. In a family of AppendX, PutX or WriteX functions, each X may have its own format.
func (p *Package) findSiblingEncoder(k *Codec) *Target {
	encoderWords := splitWords(k.Encoder.Object.Name())
	decoderWords := splitWords(k.Decoder.Object.Name())
	if len(encoderWords) == 0 || len(decoderWords) < 2 || !isOneOf(encoderWords[0], "append", "put", "write") {
		return nil
	}
	// WriteStringFromBytes writes a string.
	if i := slices.Index(encoderWords, "from"); i > 0 {
		encoderWords = encoderWords[:i]
	}
	verb, typeWord := encoderWords[0], decoderWords[1]
	if !isOneOf(typeWord, "string", "bytes") || slices.Contains(encoderWords, typeWord) {
		return nil
	}
	// In WriteInt and ReadBytesInt, the word names the source of the encoding.
	if !gotype.IsBytes(k.ValueType()) && !gotype.IsString(k.ValueType()) {
		return nil
	}
	for _, f := range p.targets {
		if strings.EqualFold(f.Object.Name(), verb+typeWord) {
			return f
		}
	}
	return nil
}

// findScratchInputs returns the inputs from which a decoder only takes memory for the bytes that it returns.
func findScratchInputs(decoder Coder) []int {
	returnsBytes := slices.ContainsFunc(decoder.Outputs(), func(v *types.Var) bool { return gotype.IsBytes(v.Type()) })
	var indexes []int
	for i, v := range decoder.Inputs {
		if decoder.Output == OutputReturned && returnsBytes && gotype.IsBytes(v.Type()) && hasWord(v.Name(), "scratch") {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// appendsToOnlyInput reports whether the encoder is an Append function that uses its one input only as a destination.
func (p *Package) appendsToOnlyInput(k *Codec) bool {
	encoder := k.Encoder
	if len(encoder.Inputs) != 1 || !gotype.IsBytes(encoder.Inputs[0].Type()) || !hasWord(encoder.Object.Name(), "append") || encoder.IsMethod() {
		return false
	}
	src := p.bodyOf(encoder.Func)
	param := encoder.Object.Signature().Params().At(0)
	destinations := map[ast.Expr]bool{}
	for call := range nodesOf[*ast.CallExpr](src) {
		if hasWord(src.calleeName(call), "append") && len(call.Args) > 0 {
			destinations[call.Args[0]] = true
		}
	}
	for assignment := range nodesOf[*ast.AssignStmt](src) {
		destinations[assignment.Lhs[0]] = true
	}
	for statement := range nodesOf[*ast.ReturnStmt](src) {
		for _, result := range statement.Results {
			destinations[result] = true
		}
	}
	return !hasNode(src, func(id *ast.Ident) bool { return src.refersTo(id, param) && !destinations[id] })
}

// returnsRemainder reports whether a decoder returns the part of its input that it has not read.
func (p *Package) returnsRemainder(decoder Coder) bool {
	isSuffix := func(e ast.Expr) bool {
		slice, ok := e.(*ast.SliceExpr)
		return ok && slice.Low != nil && slice.High == nil
	}
	return slices.ContainsFunc(decoder.Outputs(), isRemainder) || remainderTopic.matches(decoder.Doc) ||
		hasNode(p.bodyOf(decoder.Func), func(s *ast.ReturnStmt) bool { return slices.ContainsFunc(s.Results, isSuffix) })
}
