package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Describe returns the message of a failure, and the first frames of its stack.
func (f *Failure) Describe() string {
	maxFrames := 5
	if f.Kind == Assertion {
		maxFrames = 1
	}
	var lines []string
	for i, frame := range f.Stack {
		// Generated code says nothing as a caller, since the reproducer shows the calls.
		if i == 0 || !strings.HasSuffix(frame.File, "_randgen_test.go") {
			lines = append(lines, "\n    at "+frame.String())
		}
	}
	lines = slices.Compact(lines)
	text := f.Message + strings.Join(lines[:min(len(lines), maxFrames)], "")
	if f.Unconfirmed {
		text += "\nThe case did not fail again when replayed: it depends on earlier cases, timing, map order or chance."
	}
	return text
}

// DescribeSite returns the frame that tells a failure from others, as the end of a sentence.
func (f *Failure) DescribeSite() string {
	if len(f.Stack) == 0 {
		return ""
	}
	return ", in " + f.findSite().String()
}

// FormatFailure returns the report of a failed case. Without a replayCommand, it does not say how to dismiss the test either.
func FormatFailure(test TestInfo, result Result, replayCommand string) string {
	text := result.Failure.Describe() + "\n\n"
	if r := result.Reproducer; r != nil {
		if code := r.Source(); code != "" {
			text += Indent(code, "\t") + "\n\n"
		}
		for _, boundary := range r.Boundaries {
			text += "boundary: " + boundary + "\n"
		}
	}
	if replayCommand == "" {
		return strings.TrimRight(text, "\n")
	}
	text += "replay:   " + replayCommand
	if test.Law != "" {
		text += fmt.Sprintf("\ndismiss:  //randgen:skip %s REASON (on %s)", test.Law, test.Target)
	}
	return text
}

// Source returns the statements of the reproducer.
func (r Reproducer) Source() string {
	source := strings.Trim(r.Inputs+"\n"+r.Code, "\n")
	if r.NeedsBubble {
		return "synctest.Test(t, func(t *testing.T) {\n" + Indent(source, "\t") + "\n})"
	}
	return source
}

// Indent puts prefix before each line of text that is not empty.
func Indent(text, prefix string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = prefix + line
		}
	}
	return strings.Join(lines, "\n")
}

// FormatReplayCommand returns the shell command that runs one case.
func FormatReplayCommand(test TestID, choices []uint64) string {
	return fmt.Sprintf("RANDGEN_REPLAY=%s go test -run '%s'", formatReplayCode(test, choices), strings.ReplaceAll(test.Pattern(), "'", `'\''`))
}

// formatReplayCode encodes the index of the test and the choices, in base 36. A run of equal choices is VALUE_COUNT.
func formatReplayCode(test TestID, choices []uint64) string {
	const minRunLength = 3
	var code strings.Builder
	code.WriteString("r" + strconv.FormatInt(int64(test.Index), 36))
	for choices = TrimZeros(choices); len(choices) > 0; {
		runLength := 1
		for runLength < len(choices) && choices[runLength] == choices[0] {
			runLength++
		}
		word := "." + strconv.FormatUint(choices[0], 36)
		if runLength < minRunLength {
			code.WriteString(strings.Repeat(word, runLength))
		} else {
			code.WriteString(word + "_" + strconv.Itoa(runLength))
		}
		choices = choices[runLength:]
	}
	return code.String()
}

// ParseReplayCode returns what the code in a replay command holds.
func ParseReplayCode(code string) (index int, choices []uint64, err error) {
	code, ok := strings.CutPrefix(code, "r")
	if !ok {
		return 0, nil, strconv.ErrSyntax
	}
	for word := range strings.SplitSeq(code, ".") {
		value, count, isRun := strings.Cut(word, "_")
		if !isRun {
			count = "1"
		}
		choice, err := strconv.ParseUint(value, 36, 64)
		runLength, _ := strconv.Atoi(count) // 0 if it is no number
		if err != nil || runLength < 1 || runLength > DefaultWork {
			return 0, nil, strconv.ErrSyntax
		}
		choices = append(choices, slices.Repeat([]uint64{choice}, runLength)...)
	}
	return int(choices[0]), choices[1:], nil
}
