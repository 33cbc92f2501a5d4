package prop

import "reflect"

// A sampledText is the value of a parameter in the current case.
type sampledText struct {
	corpus                *corpus
	text                  string
	wordIndex             int // from the end: the word in which related texts differ
	isSettled, isRejected bool
}

// Sample may replace the string, the bytes or the data of the [Reader] at ptr by text that a parser is likely
// to accept, or almost. The name has the form "Func(param)". The text derives from samples, from the examples in
// the package's directory, and from the texts of earlier cases; see [T.Feedback]. It comes after Fill and the aims.
func (s *Source) Sample(ptr any, name string, samples ...string) {
	v := reflect.ValueOf(ptr).Elem()
	if reader, ok := v.Interface().(interface{ getReader() *Reader }); ok {
		v = reflect.ValueOf(&reader.getReader().Data).Elem()
	}
	if !isText(v.Type()) { // a generator of the user's has made the reader
		return
	}
	current, replace := sampledText{}, false
	// A sample or an example can be a real path or address.
	if s.isFresh() && s.searchState != nil && !s.searchState.isUnconfined && !s.unrecorded && !s.uniform {
		current.corpus = s.findCorpus(name, samples)
		replace = s.suggestSample(&current, name)
	}
	start := len(s.currentChoices())
	if s.chooseBool(replace) {
		a := alphabetOf(v.Type())
		if replace {
			s.queued = a.encodeText(splitRepetitions([]byte(current.text)))
		}
		setText(v, s.drawText(a))
		s.endSpan(start, -1)
	}
	if current.corpus != nil && v.Len() <= maxExampleLength {
		current.text = textOf(v)
		s.sampled = append(s.sampled, current)
	}
}

// suggestSample sets the text of current, and reports whether the case is to use it.
func (s *Source) suggestSample(current *sampledText, name string) bool {
	const queuePercent, mutationPercent = 25, 40
	c, a := current.corpus, aim{kind: aimText, condition: name}
	if s.inConstructor {
		a.variant = constructorVariant
	}
	isAimed := (s.inConstructor || s.receiver.method == "" || s.argumentDepth == 0) && s.reachAim(a)
	if isAimed {
		c.requiredCount--
	}
	var previous sampledText
	if len(s.sampled) > 0 {
		previous = s.sampled[len(s.sampled)-1]
	}
	isRetry := s.inConstructor && previous.isRejected
	isOtherAim := s.enumerator != nil && s.enumerator.aim.kind != aimText
	switch {
	case isAimed && len(c.queue) > 0 && (c.requiredCount >= 0 || s.percent(queuePercent)):
		current.text, c.queue = c.queue[0], c.queue[1:]
	case isAimed:
		current.text = s.mutateText(s.selectText(c), c)
	case isRetry && c.requiredCount > 0 && (len(c.accepted) < minAcceptedTexts || s.percent(50)):
		c.requiredCount--
		current.text, c.queue = c.queue[0], c.queue[1:]
	case isOtherAim && !isRetry && (!s.inConstructor || s.enumerator.aim.kind != aimBasics):
		return false
	case previous.corpus != nil && !previous.isRejected && s.suggestRelated():
		current.wordIndex = previous.wordIndex
		current.text = s.varyWord(previous.text, previous.wordIndex)
		return true
	case !isRetry && !s.percent(c.getUsePercent(s.inConstructor)):
		return false
	case isRetry && len(c.accepted) > 0:
		current.text = oneOf(&s.rng, c.accepted...)
	default:
		if current.text = s.selectText(c); s.percent(mutationPercent) {
			current.text = s.mutateText(current.text, c)
		}
	}
	current.wordIndex = oneOf(&s.rng, 0, s.below(8))
	return true
}

// getUsePercent returns the share of biased cases that draw from c.
func (c *corpus) getUsePercent(inConstructor bool) int {
	switch {
	case inConstructor && c.failsConstructor:
		return 80
	case len(c.accepted) == 0:
		return 20
	}
	return 40
}

// suggestRelated reports whether a text is to differ from the previous one in one word. Laws
// on several values need all of them to be related, so for constructors the case's bias decides.
func (s *Source) suggestRelated() bool {
	if s.inConstructor {
		return s.reusePercent >= 40 && s.percent(90)
	}
	return s.percent(s.reusePercent / 3)
}

// callParser makes the calls of a case that is aimed at a corpus. They are few, so that many texts can be tried.
func (m *machine) callParser() {
	s, g := m.s, m.s.enumerator
	if f := m.findMethod(s.searchState.methods[g.aim]); !g.reached && !g.methodCalled && !f.disabled && !f.last {
		g.methodCalled = true
		m.callRandomMethods(s.below(4) / 3)
		m.callOnce(f)
		m.callRandomMethods(s.below(3))
	} else if m.watch != nil {
		m.callRandomMethods(1 + s.below(6))
	}
}

// recordOutcome gives the outcome of a call to the corpora of the texts that were drawn for it.
func (s *Source) recordOutcome(isAccepted bool, results []reflect.Value) {
	for i := len(s.sampled) - 1; i >= 0 && !s.sampled[i].isSettled; i-- {
		sampled := &s.sampled[i]
		sampled.isSettled, sampled.isRejected = true, !isAccepted
		sampled.corpus.add(sampled.text, isAccepted, results)
	}
}
