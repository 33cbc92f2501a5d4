package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/randgen/randgen/prop/engine"
)

func TestLayoutKeepsOutermostParts(t *testing.T) {
	var l layout
	request := l.withLayout(engine.Request{})
	newPart := func(kind engine.PartKind, start, end int, text string) engine.Part {
		return engine.Part{Start: start, End: end, Kind: kind, Text: []byte(text)}
	}
	for _, part := range []engine.Part{
		newPart(Choice, 0, 1, ""), newPart(Int, 0, 1, ""),
		newPart(Choice, 1, 2, ""), newPart(Choice, 2, 3, ""), newPart(Text, 1, 3, "a"),
		newPart(Choice, 3, 4, ""), newPart(Repeats, 4, 5, ""), newPart(Text, 3, 5, strings.Repeat("a", MaxText+1)),
	} {
		request.OnPart(part)
	}
	spans := []engine.Span{{Start: 1, End: 2, Count: 1}, {Start: 3, End: 5, Count: 4}}
	c := l.takeCase(request, engine.Result{Status: engine.Passed, Choices: []uint64{1, 1, 0, 9, 5000}, Spans: spans})
	var kinds []engine.PartKind
	for _, part := range c.Parts {
		kinds = append(kinds, part.Kind)
	}
	if expected := []engine.PartKind{Int, Text, Repeats}; !slices.Equal(kinds, expected) || c.Parts[2].N != 5000 {
		t.Errorf("the parts are %+v, expected the kinds %v and a count of 5000", c.Parts, expected)
	}
	if !slices.Equal(c.ElementSpans, spans[1:]) {
		t.Errorf("the items are %v, expected only the span outside the short text", c.ElementSpans)
	}
}
