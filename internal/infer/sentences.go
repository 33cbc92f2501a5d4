package infer

import (
	"go/doc/comment"
	"regexp"
	"strings"
)

var (
	sentenceEnd  = regexp.MustCompile(`[.!?] `)
	abbreviation = regexp.MustCompile(`(?i)\b(e\.g|i\.e|cf|vs|resp)$|\.$`)
)

// splitSentences returns the sentences of a doc comment, each on one line. Headings and code
// blocks are no prose and are left out. A list completes a sentence that ends with a colon, as
// does a code block after "if:" or the like.
func splitSentences(doc string) []string {
	var sentences []string
	for _, block := range new(comment.Parser).Parse(doc).Content {
		leadIn := ""
		if n := len(sentences); n > 0 && strings.HasSuffix(sentences[n-1], ":") {
			leadIn = sentences[n-1]
		}
		var items []string
		switch block := block.(type) {
		case *comment.Paragraph:
			sentences = append(sentences, splitParagraph(formatText(block.Text))...)
		case *comment.Code:
			if conditionLeadIn.MatchString(leadIn) {
				items = strings.Split(strings.TrimSpace(block.Text), "\n")
			}
		case *comment.List:
			for _, item := range block.Items {
				for _, paragraph := range item.Content {
					items = append(items, formatText(paragraph.(*comment.Paragraph).Text))
				}
			}
		}
		completesLeadIn := len(items) > 0 && conditionLeadIn.MatchString(leadIn)
		if completesLeadIn {
			sentences = sentences[:len(sentences)-1]
		}
		for _, item := range items {
			if completesLeadIn {
				item = leadIn + " " + strings.Join(strings.Fields(item), " ")
			}
			sentences = append(sentences, splitParagraph(item)...)
		}
	}
	return sentences
}

// conditionLeadIn matches a sentence that each item of the block after it completes.
var conditionLeadIn = regexp.MustCompile(`(?i)\b(if|when|unless|that|must( be)?|panics?|requires|assumes|preconditions?|` +
	`(if|when|in|under|on) (any|one|either|the following|these)\b[^.]*):$`)

func splitParagraph(text string) []string {
	var sentences []string
	start := 0
	for _, end := range sentenceEnd.FindAllStringIndex(text, -1) {
		if !abbreviation.MatchString(text[start:end[0]]) {
			sentences = append(sentences, text[start:end[0]+1])
			start = end[1]
		}
	}
	return append(sentences, text[start:])
}

// formatText returns the words of a paragraph on one line.
func formatText(parts []comment.Text) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case comment.Plain:
			text.WriteString(string(part))
		case comment.Italic:
			text.WriteString(string(part))
		case *comment.Link:
			text.WriteString(formatText(part.Text))
		case *comment.DocLink:
			text.WriteString(formatText(part.Text))
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}
