package codegen

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/internal/samples"
	"github.com/randgen/randgen/templates"
)

// A parsedInput is a parameter whose text has a syntax, with all of its samples.
type parsedInput struct {
	infer.ParsedInput
	texts []string
}

// findParsedInputs sets the parsed inputs of t, and adds the keywords of their syntax to its tokens.
func (s *Suite) findParsedInputs(t *target) {
	if t.member != nil && slices.ContainsFunc(t.member.Methods, infer.HasOutsideEffect) {
		return
	}
	var methods []*templates.Target
	if t.makes != nil {
		methods = t.makes.Methods
	}
	for _, input := range infer.FindParsedInputs(t.Target, methods) {
		field := t.fields[input.Index]
		if !b.TypeOf(field).Textual() && !s.isRuntimeType(field) || s.hasRecipeFor(t, input.Index) || t.isPath(input.Index) {
			continue
		}
		parsers := []*templates.Target{t.Target}
		if input.IsStored {
			parsers = append(parsers, methods...)
		}
		if s.sampleIndex == nil {
			s.sampleIndex = samples.NewIndex(s.pkg)
		}
		var funcs []*b.Func
		var summarised []string
		for _, parser := range parsers {
			funcs = append(funcs, s.packageIndex.ListReachable(parser.Func)...)
			summarised = append(summarised, parser.Summary.Samples...)
		}
		syntax := s.sampleIndex.DeriveSyntax(funcs)
		texts := slices.Concat(syntax.Samples, summarised, input.Samples)
		if input.HasOwnFormat {
			texts = input.Samples
		}
		t.parsedInputs = append(t.parsedInputs, parsedInput{input, texts})
		t.tokens = slices.Concat(t.tokens, syntax.Keywords)
	}
}

// hasRecipeFor reports whether the values of an input are the constants of its type, or come from the user's generator.
func (s *Suite) hasRecipeFor(t *target, index int) bool {
	name := b.TypeName(t.fields[index])
	return t.seen["enum "+name] || t.seen["from "+name] || s.supplierOf(t.fields[index], t.file) != nil
}

// renderSampleCalls writes a call of Sample for each parsed input.
func (e *emitter) renderSampleCalls() (body []jen.Code) {
	t := e.target
	for _, input := range t.parsedInputs {
		args := []jen.Code{jen.Op("&").Add(e.input(t, input.Index)), jen.Lit(t.Name() + "(" + t.Inputs[input.Index].Name() + ")")}
		for i, text := range input.texts {
			if slices.Index(input.texts, text) == i {
				args = append(args, jen.Id(quoteSample(text)))
			}
		}
		body = append(body, e.onSource("Sample").Add(wrapped(args...)))
	}
	return body
}

func quoteSample(text string) string {
	isPlain := !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '`' })
	if isPlain && strings.ContainsAny(text, `"\`) {
		return "`" + text + "`"
	}
	return strconv.QuoteToASCII(text)
}

// listStatedTokens returns the text constants in the directives of t, and in the properties that the user has written for it.
func (s *Suite) listStatedTokens(t *target) (tokens []string) {
	for _, x := range slices.Concat(t.Contract.Requires, t.Contract.Ensures) {
		tokens = append(tokens, listTextLiterals(x.Syntax)...)
	}
	for _, c := range s.checks {
		if c.generator.Name == t.Generator || t.member != nil && c.generator.Name == t.member.Generator {
			tokens = append(tokens, listTextLiterals(c.call)...)
		}
	}
	return tokens
}

// listTextLiterals returns the string and rune literals below root, except messages and names for package prop.
func listTextLiterals(root ast.Node) (texts []string) {
	const maxTokenLength = 64
	messages := map[ast.Node]bool{}
	for node := range ast.Preorder(root) {
		if call, ok := node.(*ast.CallExpr); ok {
			if method, ok := call.Fun.(*ast.SelectorExpr); ok && slices.Contains([]string{"True", "Fatalf", "Note", "On", "Without", "Drain", "Law", "InProcess"}, method.Sel.Name) {
				for _, arg := range call.Args {
					messages[arg] = true
				}
			}
		}
		if literal, ok := node.(*ast.BasicLit); ok && !messages[node] && (literal.Kind == token.STRING || literal.Kind == token.CHAR) {
			if text, _ := strconv.Unquote(literal.Value); text != "" && len(text) <= maxTokenLength {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
