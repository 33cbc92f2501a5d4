package samples

import (
	"regexp/syntax"
	"strings"
)

const (
	matchCount     = 4 // for one pattern
	maxMatchLength = 200
)

// listMatches returns texts that match pattern, apart from its assertions. The first has every
// optional part, and the second none. It returns nil for an invalid pattern.
func listMatches(pattern string) (texts []string) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	for variant := range matchCount {
		w := matchWriter{variant: variant}
		w.write(parsed)
		if w.Len() <= maxMatchLength {
			texts = append(texts, w.String())
		}
	}
	return texts
}

type matchWriter struct {
	strings.Builder
	variant     int
	choiceCount int
}

// choose returns an index below n. Successive choices differ, and so do those of different variants.
func (w *matchWriter) choose(n int) int {
	w.choiceCount++
	return (w.variant + w.choiceCount*(w.variant/2)) % n
}

func (w *matchWriter) write(node *syntax.Regexp) {
	switch node.Op {
	case syntax.OpLiteral:
		w.WriteString(string(node.Rune))
	case syntax.OpCharClass:
		w.writeClass(node.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.WriteByte('a')
	case syntax.OpConcat, syntax.OpCapture:
		for _, part := range node.Sub {
			w.write(part)
		}
	case syntax.OpAlternate:
		w.write(node.Sub[w.choose(len(node.Sub))])
	case syntax.OpQuest:
		w.writeRepetition(node.Sub[0], 0, 1)
	case syntax.OpStar:
		w.writeRepetition(node.Sub[0], 0, -1)
	case syntax.OpPlus:
		w.writeRepetition(node.Sub[0], 1, -1)
	case syntax.OpRepeat:
		w.writeRepetition(node.Sub[0], node.Min, node.Max)
	}
}

// writeRepetition writes node from minCount to maxCount times. A negative maxCount is no limit.
func (w *matchWriter) writeRepetition(node *syntax.Regexp, minCount, maxCount int) {
	count := minCount
	if w.variant == 0 {
		count = max(minCount, 1)
	} else if w.variant > 1 && minCount != maxCount {
		count += w.choose(2)
	}
	for i := 0; i < count && i != maxCount && w.Len() <= maxMatchLength; i++ {
		w.write(node)
	}
}

// writeClass writes a member of the class with the given pairs of bounds: a plain one, if there is any.
func (w *matchWriter) writeClass(bounds []rune) {
	for _, preferred := range []string{"12ab", "0AB", " "} {
		var members []rune
		for _, r := range preferred {
			for i := 0; i < len(bounds); i += 2 {
				if bounds[i] <= r && r <= bounds[i+1] {
					members = append(members, r)
				}
			}
		}
		if len(members) > 0 {
			w.WriteRune(members[w.choose(len(members))])
			return
		}
	}
	if len(bounds) > 0 {
		w.WriteRune(bounds[w.choose(len(bounds))])
	}
}
