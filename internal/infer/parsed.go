package infer

import (
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

var parsedTextRule = &Rule{"parsed-text", "a text or a reader has a syntax, by the name of the function or by what it compares the text with"}

const (
	maxParsedInputs = 2
	minSyntaxTokens = 3 // of a function that cannot reject its input
)

// A ParsedInput is a parameter whose text has a syntax.
type ParsedInput struct {
	Index int // in Inputs
	// Samples are in the well-known formats that the names of the parameter, the function or the package mention.
	Samples []string
	// HasOwnFormat is set for one of several texts if its name gives its format, as baseURL does.
	HasOwnFormat bool
	// IsStored is set if a constructor keeps the text for methods to parse.
	IsStored bool
	Evidence
}

// FindParsedInputs returns the parameters that f parses. If f is a constructor, methods are those of its result.
func FindParsedInputs(f *Target, methods []*Target) (inputs []ParsedInput) {
	evidence, isStored := explainParser(f, methods)
	if evidence.Rule == nil || HasOutsideEffect(f) || slices.ContainsFunc(methods, HasOutsideEffect) {
		return nil
	}
	for i, v := range f.Inputs {
		isListed := slices.ContainsFunc(f.Contract.Values, func(values b.Values) bool { return values.Param == b.Inputs(f.Object)[i] })
		isOutput := f.IsMethod() && isOneOf(f.Object.Name(), "Read", "ReadAt") || hasWord(v.Name(), "dst", "dest", "out")
		if i == 0 && f.IsMethod() || !isTextSource(v.Type()) || isListed || isOutput || hasWord(v.Name(), "filename", "dir", "directory") {
			continue
		}
		inputs = append(inputs, ParsedInput{Index: i, Samples: listFormatSamples(v.Name()), IsStored: isStored, Evidence: evidence})
	}
	for i := range inputs {
		input := &inputs[i]
		input.HasOwnFormat = input.Samples != nil && len(inputs) > 1
		if input.Samples == nil {
			input.Samples = listFormatSamples(f.Object.Name(), f.Object.Pkg().Name())
		}
	}
	return inputs[:min(len(inputs), maxParsedInputs)]
}

// HasOutsideEffect reports whether f can change something outside the process. It must get no samples, which can be real paths and addresses.
func HasOutsideEffect(f *Target) bool { return f.Contract.Allow != "" || f.SideEffects.Effect != nil }

func explainParser(f *Target, methods []*Target) (evidence Evidence, isStored bool) {
	pos, tokenCount := f.Object.Pos(), len(f.Summary.Tokens)
	switch {
	case len(methods) > 0 && !f.ReturnsError() && hasWord(methods[0].Name(), "decoder", "reader", "scanner", "lexer", "parser", "tokenizer"):
		return parsedTextRule.Explainf(pos, "%s reads it", methods[0].Name()), true
	case f.Summary.Parses:
		return parsedTextRule.Explainf(pos, "it reaches a standard parser or a regular expression"), false
	case len(f.Summary.Samples) > 0:
		return parsedTextRule.Explainf(pos, "it reaches a table of functions that test for signatures"), false
	case tokenCount >= minSyntaxTokens || tokenCount > 0 && f.ReturnsError():
		return parsedTextRule.Explainf(pos, "it looks for %q", f.Summary.Tokens[0]), false
	case hasWord(f.Object.Name(), "parse", "unmarshal", "decode", "compile", "tokenize"):
		return parsedTextRule.Explainf(pos, "it is named %s", f.Object.Name()), false
	}
	return Evidence{}, false
}

// isTextSource reports whether t is a string, a slice of bytes, or an interface for reading only.
func isTextSource(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	if !ok {
		kind := b.TypeOf(t)
		return kind.Textual() && kind.Kind != b.ArrayKind
	}
	hasMethod := func(word string) bool {
		return slices.ContainsFunc(slices.Collect(iface.Methods()), func(m *types.Func) bool { return startsWithWord(m.Name(), word) })
	}
	return hasMethod("read") && !hasMethod("write")
}

// listFormatSamples returns the samples of the first format that a word of names begins with, as "jsonparser" does.
func listFormatSamples(names ...string) []string {
	const minPrefix = 4 // a shorter word for a format must be the whole word
	for _, name := range names {
		for _, word := range splitWords(name) {
			for length := len(word); length >= min(minPrefix, len(word)); length-- {
				if samples := stdlib.FormatSamples[word[:length]]; samples != nil {
					return samples
				}
			}
		}
	}
	return nil
}
