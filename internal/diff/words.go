package diff

import (
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
)

// A sourceToken is a token, with what it means if that is not in its text.
type sourceToken struct {
	text         string
	line, column int
	uses         string
}

// scan fills in the words of a declaration, and what it uses.
func (rev *analyzedRevision) scan(d *decl, file *ast.File, node ast.Node, lines *token.File, source []byte) {
	objects := map[token.Pos]types.Object{}
	for n := range ast.Preorder(node) {
		if id, ok := n.(*ast.Ident); ok {
			objects[id.Pos()] = d.pkg.Info.ObjectOf(id)
		}
	}
	language := d.pkg.Info.FileVersions[file]
	text := source[lines.Offset(node.Pos()):lines.Offset(node.End())]
	own := token.NewFileSet().AddFile("", -1, len(text))
	var tokens scanner.Scanner
	tokens.Init(own, text, nil, 0)
	for at, tok, literal := tokens.Scan(); tok != token.EOF; at, tok, literal = tokens.Scan() {
		pos := node.Pos() + token.Pos(own.Offset(at))
		position := lines.PositionFor(pos, false)
		w := sourceToken{text: tok.String(), line: position.Line, column: position.Column}
		switch last := len(d.words) - 1; {
		case tok == token.IDENT:
			w.text = literal + rev.meaning(d, &w, objects[pos])
		case tok.IsLiteral():
			w.text = literal
		case tok == token.FOR && language != "" && version.Compare(language, "go1.22") < 0:
			w.text = "for, with one variable for all iterations"
		case closes(tok) && (d.words[last].text == ";" || d.words[last].text == ","):
			d.words = d.words[:last] // it depends on the layout
		}
		d.words = append(d.words, w)
	}
}

func closes(tok token.Token) bool {
	return tok == token.RBRACE || tok == token.RPAREN || tok == token.RBRACK
}

// meaning notes that d uses obj, and returns what can change about obj while its name stays.
func (rev *analyzedRevision) meaning(d *decl, w *sourceToken, obj types.Object) string {
	if name, ok := obj.(*types.PkgName); ok {
		return " " + name.Imported().Path()
	}
	if c, ok := obj.(*types.Const); ok {
		return " = " + c.Val().ExactString() + " " + c.Type().String()
	}
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()) {
		d.dispatches = append(d.dispatches, fn.Name())
		return ""
	}
	switch w.uses = keyOf(obj); {
	case w.uses == "":
		return ""
	case rev.mayCallChangedC(obj):
		return fmt.Sprint(rev.isBase)
	case rev.owns(obj.Pkg()):
		d.uses = append(d.uses, w.uses)
		return " in " + obj.Pkg().Path()
	case rev.foreignChanged && !d.pkg.Std(obj.Pkg()):
		return fmt.Sprint(rev.isBase)
	}
	return " in " + obj.Pkg().Path() + " with " + rev.settings
}
