package search

import (
	"slices"

	"github.com/randgen/randgen/prop/engine"
)

// A layout collects the parts of the case that is running.
type layout struct{ parts []Part }

// withLayout returns request with its parts going to l.
func (l *layout) withLayout(request engine.Request) engine.Request {
	request.OnPart = l.addPart
	return request
}

// addPart appends a part, in place of the parts that it is made of.
func (l *layout) addPart(drawn engine.Part) {
	p := Part(drawn)
	if p.Start == p.End {
		return
	}
	first := len(l.parts)
	for first > 0 && l.parts[first-1].Start >= p.Start {
		first--
	}
	if len(p.Text) > MaxText {
		counts := slices.DeleteFunc(l.parts[first:], func(inner Part) bool { return inner.Kind != Repeats })
		l.parts = l.parts[:first+len(counts)]
		return
	}
	p.Text = slices.Clone(p.Text) // the code under test may change it
	l.parts = append(l.parts[:first], p)
}

// takeCase returns the case that has just run, with the layout that its request asked for.
func (l *layout) takeCase(request engine.Request, result engine.Result) *Case {
	c := &Case{Result: result}
	parts := l.parts
	l.parts = nil
	if request.OnPart == nil {
		return c
	}
	c.Choices = slices.Clone(c.Choices)
	if c.Status != engine.Passed && c.Status != engine.Discarded && c.Failure == nil {
		return c
	}
	inText := make([]bool, len(c.Choices)+1)
	for i, p := range parts {
		if p.End > len(c.Choices) { // the executor has answered in place of the case
			return c
		}
		if p.Kind == Repeats {
			parts[i].N = c.Choices[p.Start] // a repetition of calls may have ended early
		}
		for at := p.Start; p.Kind == Text && at < p.End; at++ {
			inText[at] = true
		}
	}
	c.Parts = parts
	for _, span := range c.Spans {
		if span.Count >= 0 && !inText[span.Start] {
			c.ElementSpans = append(c.ElementSpans, span)
		}
	}
	return c
}
