package infer

import (
	"fmt"
	"go/token"
)

// A Rule is one heuristic. Declare each as a package-level variable beside its implementation.
type Rule struct {
	Name        string // stable, in lower case with hyphens; shown by randgen list
	Description string // one line: what the rule infers, and from what
}

// Evidence is the reason why a rule applied to a declaration.
type Evidence struct {
	Rule   *Rule
	Text   string    // one line: a sentence of a doc comment if Quoted, otherwise a reason
	Quoted bool      // whether Text was written by the user
	Pos    token.Pos // the declaration or expression concerned; may be token.NoPos
}

// Quote returns evidence that consists of a sentence from the doc comment of the declaration at pos.
func (r *Rule) Quote(pos token.Pos, sentence string) Evidence {
	return Evidence{Rule: r, Text: sentence, Quoted: true, Pos: pos}
}

// Explainf returns evidence that consists of a reason, formatted as by fmt.Sprintf.
func (r *Rule) Explainf(pos token.Pos, format string, args ...any) Evidence {
	return Evidence{Rule: r, Text: fmt.Sprintf(format, args...), Pos: pos}
}

// String returns the rule name and the text. The zero Evidence gives the empty string.
func (e Evidence) String() string {
	switch {
	case e.Rule == nil:
		return ""
	case e.Quoted:
		return fmt.Sprintf("%s: %q", e.Rule.Name, e.Text)
	}
	return e.Rule.Name + ": " + e.Text
}
