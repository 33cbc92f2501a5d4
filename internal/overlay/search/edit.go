package search

import (
	"bytes"
	"slices"

	"github.com/randgen/randgen/prop/engine"
)

// An editedCase is a case with new values for some of its parts. It is never changed in place.
type editedCase struct {
	base  *Case
	edits []edit // in order of parts
}

type edit struct {
	index int
	Part
}

func (d editedCase) find(index int) (int, bool) {
	return slices.BinarySearchFunc(d.edits, index, func(e edit, index int) int { return e.index - index })
}

func (d editedCase) part(index int) Part {
	if at, ok := d.find(index); ok {
		return d.edits[at].Part
	}
	return d.base.Parts[index]
}

func (d editedCase) with(index int, p Part) editedCase {
	at, ok := d.find(index)
	edits := append(make([]edit, 0, len(d.edits)+1), d.edits[:at]...)
	if ok {
		at++
	}
	return editedCase{d.base, append(append(edits, edit{index, p}), d.edits[at:]...)}
}

// withNumber sets a part that is not a text. It wraps an integer, and caps a choice.
func (d editedCase) withNumber(index int, n uint64) editedCase {
	p := d.part(index)
	switch p.Kind {
	case Int:
		p.N = n & p.Most
		if p.N > p.Most>>1 {
			p.N |= ^p.Most
		}
	case Uint:
		p.N = n & p.Most
	case Float:
		p.N = n
	case Choice:
		p.N = min(n, p.Most)
	default:
		p.N = min(n, p.Most, maxCount)
	}
	return d.with(index, p)
}

func (d editedCase) withText(index int, text []byte) editedCase {
	p := d.part(index)
	p.Text = text
	return d.with(index, p)
}

// spliced puts text in place of a range of a part.
func (d editedCase) spliced(index, from, to int, text []byte) editedCase {
	old := d.part(index).Text
	return d.withText(index, slices.Concat(old[:from], text, old[to:]))
}

// resized cuts a text, or pads it with its last byte.
func (d editedCase) resized(index, n int) editedCase {
	p := d.part(index)
	if n <= len(p.Text) {
		return d.withText(index, p.Text[:n])
	}
	filler := []byte{byte(p.Most)}
	if len(p.Text) > 0 {
		filler = p.Text[len(p.Text)-1:]
	}
	return d.withText(index, slices.Concat(p.Text, bytes.Repeat(filler, min(n, maxCount)-min(len(p.Text), maxCount))))
}

func (d editedCase) encodeChoices(c engine.Test) []uint64 {
	sequence, done := make([]uint64, 0, len(d.base.Choices)+16), 0
	for _, e := range d.edits {
		sequence = append(append(sequence, d.base.Choices[done:e.Start]...), c.Encode(engine.Part(e.Part))...)
		done = e.End
	}
	return append(sequence, d.base.Choices[done:]...)
}
