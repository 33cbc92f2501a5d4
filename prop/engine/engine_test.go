package engine

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestMessagesAmongOtherOutput(t *testing.T) {
	var stream bytes.Buffer
	noise := "no newline \x00randgenx " + strings.Repeat("x", 10_000)
	for step := range int64(2) {
		stream.WriteString(noise)
		if err := writeLine(&stream, messageMark, message{Found: &Result{Step: step, Choices: []uint64{math.MaxUint64}}}); err != nil {
			t.Fatal(err)
		}
	}
	var other strings.Builder
	r := bufio.NewReader(&stream)
	for step := range int64(2) {
		if m, err := readMessage(r, &other); err != nil || m.Found.Step != step || m.Found.Choices[0] != math.MaxUint64 {
			t.Fatalf("message %d is %+v, %v", step, m, err)
		}
	}
	if _, err := readMessage(r, &other); err != io.EOF || other.String() != strings.ReplaceAll(noise+noise, "\x00", "") {
		t.Errorf("at the end: %v, with %d bytes of other output", err, other.Len())
	}
}

// Windows cannot map the journal, and writes it through.
func TestJournalHoldsTheLastCase(t *testing.T) {
	mapWords := system.mapWords
	defer func() { system.mapWords = mapWords }()
	random := rand.New(rand.NewPCG(1, 2))
	for range 2 {
		path := filepath.Join(t.TempDir(), "journal")
		j, err := openJournal(path, true)
		if err != nil {
			t.Fatal(err)
		}
		var expected Result
		for step := range int64(20) {
			j.beginCase(step)
			c := &Case{journal: j}
			expected = Result{Step: step, Usage: Usage{Calls: 1, Work: c.AddWork(random.Int64N(100))}}
			for i := range random.IntN(50) {
				expected.Choices = append(expected.Choices, random.Uint64())
				expected.Spans = append(expected.Spans, Span{Start: random.IntN(i + 1), End: i + 1, Count: random.IntN(i+1) - 1})
				c.RecordChoice(i, expected.Choices[i])
				c.RecordSpan(i, expected.Spans[i])
			}
			c.BeginCall()
		}
		if actual := readJournal(path).complete(Result{}); !reflect.DeepEqual(actual, expected) {
			t.Errorf("the journal holds %+v, expected %+v", actual, expected)
		}
		j.file.Close()
		system.mapWords = nil
	}
}

func TestCauses(t *testing.T) {
	own := func(function string, line int) Frame { return Frame{modulePath + "/p." + function, "p.go", line} }
	library := Frame{"encoding/binary.Uint32", "binary.go", 9}
	test := func(line int) Frame { return Frame{modulePath + "/p.TestF", "p_test.go", line} }
	even, odd := own("isEven", 1), own("isOdd", 2)
	for name, c := range map[string]struct {
		kind     FailureKind
		a, b     []Frame
		expected bool
	}{
		"one panic in two tests":              {Panic, []Frame{library, own("F", 1), test(1)}, []Frame{library, own("F", 1), test(2)}, true},
		"two callers of one library function": {Panic, []Frame{library, own("F", 1)}, []Frame{library, own("F", 2)}, false},
		"two assertions":                      {Assertion, []Frame{test(1)}, []Frame{test(2)}, false},
		"two lines of one loop":               {Timeout, []Frame{own("F", 1)}, []Frame{library, own("F", 2)}, true},
		"two loops":                           {Timeout, []Frame{own("F", 1)}, []Frame{own("G", 5)}, false},
		"mutual recursion":                    {StackOverflow, slices.Repeat([]Frame{even, odd}, 5), append([]Frame{own("leaf", 7)}, slices.Repeat([]Frame{odd, even}, 5)...), true},
	} {
		if same := newFailure(c.kind, "", c.a).Cause == newFailure(c.kind, "", c.b).Cause; same != c.expected {
			t.Errorf("%s: the causes are the same: %t, expected %t", name, same, c.expected)
		}
	}
}

func TestShrinkFindsTheSmallestFailure(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		threshold := 1 + random.Uint64N(1<<20)
		// The case is a list that ends at a zero, and fails if it has an element of at least threshold.
		run := func(choices []uint64) (result Result) {
			for i := 0; i < len(choices) && choices[i] != 0; i++ {
				result.Choices = append(result.Choices, choices[i])
				result.Spans = append(result.Spans, Span{i, i + 1, -1})
				if choices[i] >= threshold {
					result.Failure = new(Failure)
				}
			}
			return result
		}
		start := run([]uint64{1 + random.Uint64N(threshold), threshold + random.Uint64N(1<<40), 1 + random.Uint64()>>1})
		if actual := Shrink(start, run, func() bool { return false }).Choices; !slices.Equal(actual, []uint64{threshold}) {
			t.Fatalf("%v shrinks to %v, expected [%d]", start.Choices, actual, threshold)
		}
	}
}

func TestReplayCodeRoundTrip(t *testing.T) {
	choices := []uint64{0, 35, 36, 7, 7, 0, 0, 0, 0, math.MaxUint64}
	command := FormatReplayCommand(TestID{Name: "TestF", Index: 2}, append(choices, 0, 0))
	code, _, _ := strings.Cut(strings.TrimPrefix(command, "RANDGEN_REPLAY="), " ")
	if index, actual, err := ParseReplayCode(code); err != nil || index != 2 || !slices.Equal(actual, choices) {
		t.Errorf("%s holds %d and %v, %v", command, index, actual, err)
	}
}
