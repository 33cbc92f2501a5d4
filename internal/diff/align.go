package diff

import "github.com/aymanbagabas/go-udiff/lcs"

// align returns the words of after that before does not have, and those next to a deletion.
func align(before, after []sourceToken) (edited, beside []sourceToken) {
	for _, edit := range lcs.DiffLines(listTexts(before), listTexts(after)) {
		if edit.ReplStart < edit.ReplEnd {
			edited = append(edited, after[edit.ReplStart:edit.ReplEnd]...)
		} else {
			beside = append(beside, after[min(edit.ReplStart, len(after)-1)])
		}
	}
	return edited, beside
}

func listTexts(words []sourceToken) []string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return texts
}
