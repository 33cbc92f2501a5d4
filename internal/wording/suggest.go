package wording

import "strings"

// Suggest returns a "did you mean" clause, or "" if no name is near word.
func Suggest(word string, names []string) string {
	if near := FindNearest(word, names); near != "" {
		return "; did you mean " + near + "?"
	}
	return ""
}

// SuggestOrList is Suggest for a short list, which it spells out if no name is near.
func SuggestOrList(word string, names []string) string {
	if clause := Suggest(word, names); clause != "" || len(names) == 0 {
		return clause
	}
	return "; want one of " + strings.Join(names, ", ")
}

// FindNearest returns the first of the names closest to word, or "" if all are far.
func FindNearest(word string, names []string) string {
	best, limit := "", 1
	if len(word) >= 8 {
		limit = 2
	}
	for _, name := range names {
		if word == "" || len(word) > len(name)+limit {
			continue
		}
		d := distance([]rune(strings.ToLower(word)), []rune(strings.ToLower(name)))
		if d <= limit && d < max(len(word), len(name)) {
			best, limit = name, d-1
		}
	}
	return best
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
