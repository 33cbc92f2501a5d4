package infer_test

import "testing"

func TestParsedTextRule(t *testing.T) {
	const conclusion = ": text is also drawn from samples"
	runInputRuleTests(t, []inputRuleTest{{
		"parsed-text", `func Parse(text string) int { return len(text) }`, "Parse" + conclusion, "Parse", "Count",
	}, {
		"parsed-text", `import "strings"; func Key(text string) (string, error) { return strings.Split(text, "=")[0], nil }`,
		"Key" + conclusion, `strings.Split(text, "=")[0]`, "strings.ToLower(text)",
	}, {
		"parsed-text", `import "net/url"; func Check(text string) { url.Parse(text) }`, "Check" + conclusion, "Parse(text)", `Parse("/")`,
	}, {
		"parsed-text", "// Decode decodes.\nfunc Decode(text []byte) int { return len(text) }",
		"Decode" + conclusion, "// Decode decodes.", "//randgen:allow it writes only to a temporary directory",
	}, {
		"parsed-text", `type Lexer struct{ rest string }; func New(text string) *Lexer { return &Lexer{text} }; func (l *Lexer) Len() int { return len(l.rest) }`,
		"New" + conclusion, "Lexer", "Label",
	}})
}
