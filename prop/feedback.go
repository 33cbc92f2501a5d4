package prop

import (
	"math/bits"
	"reflect"
	"strings"
)

// Plain go test has no coverage to guide it. The shape of a parser's
// results and the wording of its errors show which path a text took instead.

const (
	maxFeatureNodes = 200 // of the results of one call
	maxFeatureDepth = 6
	minDiverseTexts = 16 // until so many are accepted, every separator counts as a keyword
	maxMessageWords = 12
)

// Feedback takes the results of the call under test. If they differ in shape from those of earlier
// cases, later cases mutate the texts of this one; see [Source.Sample]. No other goroutine may write to them.
func (t *T) Feedback(results ...any) {
	t.s.spend(0)
	values := make([]reflect.Value, len(results))
	for i, result := range results {
		values[i] = reflect.ValueOf(result)
	}
	t.s.recordOutcome(!reportsFailure(values), values)
}

// recordCallOutcome is Feedback for a constructor or a method. It reads only an error,
// since the other results may be shared with goroutines.
func (s *Source) recordCallOutcome(results []reflect.Value) {
	if len(s.sampled) == 0 || s.unrecorded {
		return
	}
	switch last := s.sampled[len(s.sampled)-1]; {
	case !reportsFailure(results):
		s.recordOutcome(true, nil)
	case !last.isSettled:
		s.recordOutcome(false, results)
	case !last.corpus.failsConstructor: // a decoder's methods read the text that its constructor stored
		last.corpus.add(last.text, false, results)
	}
}

// recordConstructorFailure notes that a constructor has returned an error or panicked.
func (s *Source) recordConstructorFailure() {
	s.recordOutcome(false, nil)
	if n := len(s.sampled); n > 0 && s.sampled[n-1].isRejected {
		s.sampled[n-1].corpus.failsConstructor = true
	}
}

// reportsFailure reports whether the last result is an error or false.
func reportsFailure(results []reflect.Value) bool {
	if len(results) == 0 || !results[len(results)-1].IsValid() {
		return false
	}
	last := results[len(results)-1]
	return last.Kind() == reflect.Bool && !last.Bool() || last.Type().Implements(errorType) && !last.IsZero()
}

// A featureWalk adds the features of one outcome to a corpus.
type featureWalk struct {
	*corpus
	text       string
	isAccepted bool
	nodeCount  int
	newCount   int // of features
}

// addFeatures returns the number of features in an outcome of text that no earlier one had.
func (c *corpus) addFeatures(text string, isAccepted bool, results []reflect.Value) int {
	w := featureWalk{corpus: c, text: text, isAccepted: isAccepted}
	if !isAccepted && len(results) > 1 {
		results = results[len(results)-1:]
	}
	for i, result := range results {
		w.visit(result, uint64(i), 0)
	}
	if isAccepted && len(c.accepted) < maxCorpusTexts/2 {
		w.visitText()
	}
	return w.newCount
}

// visitText adds a feature for each keyword in the text, with the kind of byte before it, since results may be all alike.
func (w *featureWalk) visitText() {
	const maxLength = 512
	text, previous := w.text[:min(len(w.text), maxLength)]+" ", byte(0)
	for start, end := 0, 1; end < len(text); start, end = end, end+1 {
		for isWordByte(text[start]) && isWordByte(text[end]) {
			end++
		}
		class, word := classifyByte(text[start]), text[start:end]
		if w.keywords[word] && (isWordByte(class) != isWordByte(previous) || start == 0) {
			w.add(hash(word) + uint64(previous))
		} else if isWordByte(class) && (start == 0 || w.keywords[text[start-1:start]] || len(w.accepted) < minDiverseTexts) {
			w.add(uint64(previous)<<8 | uint64(class))
		}
		previous = class
	}
}

// classifyByte returns one byte for all digits, one for all letters and one for all that are not printable ASCII.
func classifyByte(b byte) byte {
	switch {
	case isDigit(b):
		return '0'
	case b > '~' || b < ' ' && b != '\n':
		return 0
	case isWordByte(b):
		return 'a'
	}
	return b
}

func (w *featureWalk) add(feature uint64) {
	if !w.features[feature] {
		w.features[feature] = true
		w.newCount++
	}
}

// visit adds a feature for each part of v: its path, with its dynamic type or its order of magnitude.
func (w *featureWalk) visit(v reflect.Value, path uint64, depth int) {
	if w.nodeCount++; !v.IsValid() || w.nodeCount > maxFeatureNodes || depth > maxFeatureDepth {
		return
	}
	path = mix(path + 1)
	switch kind := v.Kind(); {
	case kind == reflect.String && !w.isAccepted:
		w.add(path + hashMessage(v.String(), w.text))
	case kind == reflect.String || kind == reflect.Map || kind == reflect.Slice:
		w.add(path + uint64(min(bits.Len(uint(v.Len())), 3)))
		for i := 0; kind == reflect.Slice && !isText(v.Type()) && i < min(v.Len(), 8); i++ {
			w.visit(v.Index(i), path, depth+1)
		}
	case kind == reflect.Interface && !v.IsNil():
		w.visit(v.Elem(), path+hash(v.Elem().Type().String()), depth)
	case kind == reflect.Pointer && !v.IsNil():
		w.visit(v.Elem(), path, depth+1)
	case kind == reflect.Struct && !isSharedState(v.Type()):
		for i := range v.NumField() {
			w.visit(v.Field(i), path+uint64(i), depth)
		}
	case (v.CanInt() || v.CanUint()) && w.isAccepted:
		w.add(path + uint64(bits.Len64(intBits(v))+3)/4)
	case kind != reflect.Struct && kind != reflect.Array && !v.IsZero():
		w.add(path)
	}
}

// isSharedState reports whether t is a lock or a cache of the standard library, which does not depend on the text alone.
func isSharedState(t reflect.Type) bool {
	return strings.HasPrefix(t.PkgPath(), "sync") || t.PkgPath() == "time" && t.Name() == "Location"
}

// hashMessage hashes the first words of an error message, without those that it quotes from text.
func hashMessage(message, text string) (sum uint64) {
	wordCount := 0
	for word := range strings.FieldsSeq(message) {
		word = strings.TrimRight(word, ":,.")
		if strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" || len(word) < 3 || strings.Contains(text, word) {
			continue
		}
		sum = mix(sum + hash(word))
		if wordCount++; wordCount == maxMessageWords {
			break
		}
	}
	return sum
}
