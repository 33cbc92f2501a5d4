package directives

import (
	"go/scanner"
	"go/token"
	"strings"
	"unicode"
)

// A span is part of a comment, with its position.
type span struct {
	text string
	pos  token.Pos
}

func (s span) end() token.Pos  { return s.pos + token.Pos(len(s.text)) }
func (s span) from(i int) span { return span{s.text[i:], s.pos + token.Pos(i)} }
func (s span) upTo(i int) span { return span{s.text[:i], s.pos} }

func (s span) trim() span {
	s = s.from(len(s.text) - len(strings.TrimLeftFunc(s.text, unicode.IsSpace)))
	return s.upTo(len(strings.TrimRightFunc(s.text, unicode.IsSpace)))
}

// word splits s after its first word.
func (s span) word() (first, rest span) {
	s = s.trim()
	i := strings.IndexFunc(s.text, unicode.IsSpace)
	if i < 0 {
		i = len(s.text)
	}
	return s.upTo(i), s.from(i).trim()
}

// A lexeme is a Go token at the bytes [start, end) of a span.
type lexeme struct {
	tok        token.Token
	text       string
	start, end int
	depth      int // of the brackets around it
}

// lex returns the tokens of s. Errors are left for the parser to report.
func (s span) lex() []lexeme {
	file := token.NewFileSet().AddFile("", -1, len(s.text))
	var sc scanner.Scanner
	sc.Init(file, []byte(s.text), nil, scanner.ScanComments)
	var all []lexeme
	for depth := 0; ; {
		pos, tok, text := sc.Scan()
		switch {
		case tok == token.EOF:
			return all
		case tok == token.SEMICOLON && text == "\n":
			continue
		case text == "":
			text = tok.String()
		}
		if tok == token.RPAREN || tok == token.RBRACK || tok == token.RBRACE {
			depth--
		}
		start := file.Offset(pos)
		all = append(all, lexeme{tok, text, start, min(start+len(text), len(s.text)), depth})
		if tok == token.LPAREN || tok == token.LBRACK || tok == token.LBRACE {
			depth++
		}
	}
}

// code returns s without the comments that end it.
func (s span) code() span {
	end := 0
	for _, l := range s.lex() {
		if l.tok != token.COMMENT {
			end = l.end
		}
	}
	return s.upTo(end).trim()
}

// cut splits s around the first token outside brackets that matches.
func (s span) cut(match func(lexeme) bool) (before, sep, after span) {
	for _, l := range s.lex() {
		if l.depth == 0 && match(l) {
			return s.upTo(l.start).trim(), s.upTo(l.end).from(l.start), s.from(l.end).trim()
		}
	}
	return s, s.from(len(s.text)), s.from(len(s.text))
}

// items splits a list of expressions at commas and at the spaces between operands.
func (s span) items() []span {
	s = s.code()
	var items []span
	start := 0
	flush := func(end, next int) {
		if item := s.upTo(end).from(start).trim(); item.text != "" {
			items = append(items, item)
		}
		start = next
	}
	all := s.lex()
	for i, l := range all {
		switch {
		case l.depth > 0:
		case l.tok == token.COMMA:
			flush(l.start, l.end)
		case i > 0 && all[i-1].end < l.start && endsOperand(all[i-1]) && startsOperand(all[i:]):
			flush(l.start, l.start)
		}
	}
	flush(len(s.text), len(s.text))
	return items
}

func endsOperand(l lexeme) bool {
	return l.tok.IsLiteral() || l.tok == token.RPAREN || l.tok == token.RBRACK || l.tok == token.RBRACE
}

// startsOperand tells "1 -2", which is two values, from "1 - 2".
func startsOperand(rest []lexeme) bool {
	switch l := rest[0]; l.tok {
	case token.SUB, token.ADD, token.XOR, token.NOT, token.AND:
		return len(rest) > 1 && rest[1].start == l.end
	default:
		return l.tok.IsLiteral() || l.tok == token.LPAREN || l.tok == token.LBRACK || l.tok == token.MAP
	}
}
