package prop_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestReports(t *testing.T) {
	for name, want := range map[string][]string{
		"threshold":  {"panic: too big\nat prop_test.", "\n\nn := uint16(1000)\nDo(n)\n\n", "//randgen:skip crash REASON (on Do)"},
		"equal":      {"a := int64(100)\nb := int64(100)\n"},
		"opposite":   {"a := int32(100)\nb := int32(-100)\n"},
		"twins":      {"a := []byte{0x00, 0x00, 0x00}\nb := []byte{0x00, 0x00, 0x00}\n"},
		"alias":      {"point1 := &point{}\np := point1\nq := point1\n"},
		"longText":   {`s := strings.Repeat("a", 65536)`},
		"longSlice":  {"xs := make([]int, 256)"},
		"nan":        {"f := float32(math.NaN())"},
		"map":        {"for i := range 30 {\nv[strconv.Itoa(i)] = false\n}"},
		"callback":   {"keep := func(a int) bool { return true }"},
		"reader":     {"r := &prop.Reader{Data: []byte{0x00}, Eager: true}"},
		"made":       {"amount1, _ := newAmount(7)\na := &amount1\n"},
		"mismatch":   {"first difference at got[321].Y: got 7, want 0", "size := 500"},
		"aim":        {"length := uint16(1451)", "boundary: length < 1450 in Classify"},
		"aimedField": {"point1 := origin()\npoint1.Y = 77\np := point1\n"},
		"tokens":     {`in := strings.Repeat("<b>", 701)`, "boundary: depth >= 700 in parse"},
		"loop":       {"got  4096\nwant 4097\n", "queue1 := newQueue()\nfor range 4097 {\nqueue1.Push(0)\n}\n\nboundary: len(q.items) == q.limit in Push"},
		"immutable":  {"amount1, _ := newAmount(", "amount1 = amount1.Double()"},
		"handle":     {"shelf1.Put()\nticket2 := shelf1.Put()\nshelf1.Take(ticket2)\n"},
		"flaky":      {"did not fail again", "in := "},
		"second":     {`-run '^TestFixture$/^it'\''s_\(odd\)$'`, "in := uint8(9)"},
	} {
		t.Run(name, func(t *testing.T) {
			wantOutput(t, runFixture(t, name), append(want, "--- FAIL")...)
			if name != "second" { // it has two Checks, which a registered test cannot
				wantOutput(t, runFixture(t, name, inWorker), append(want, "--- FAIL")...)
			}
		})
	}
}

func TestVerdicts(t *testing.T) {
	for name, want := range map[string][]string{
		"documented":    {"--- PASS"},
		"guard":         {"--- PASS"},
		"stdGuard":      {"--- PASS"},
		"otherMessage":  {"--- FAIL", "in := -1"},
		"otherGuard":    {"--- FAIL", "in := -1"},
		"runtimeError":  {"--- FAIL", "nil pointer"},
		"explicitError": {"--- PASS"},
		"implicitError": {"--- FAIL", "divide by zero"},
		"require":       {"--- FAIL", "no case was valid", "n > n"},
		"assumeStub":    {"--- FAIL", "no case was valid"},
		"assumeLaw":     {"--- SKIP", "no case was valid"},
		"emptyRange":    {"--- SKIP", "Between: empty range: lo="},
		"skip":          {"--- SKIP", "no way to make a Conn"},
		"quiet":         {"=== RUN   TestFixture\n--- PASS"},
	} {
		t.Run(name, func(t *testing.T) {
			wantOutput(t, runFixture(t, name), want...)
			wantOutput(t, runFixture(t, name, inWorker), want...)
		})
	}
}

// With a choice deleted, a large argument is read as a count of calls.
func TestShrinkingMakesNoLongRepetitions(t *testing.T) {
	for seed := range 5 {
		out := runFixture(t, "wideArgument", "RANDGEN_SEED="+strconv.Itoa(seed))
		wantOutput(t, out, "point1.Move(60001, 60001)")
		if calls, _ := strconv.Atoi(regexp.MustCompile(`calls: (\d+)`).FindStringSubmatch(out)[1]); calls > 30000 {
			t.Errorf("%d calls to find and shrink one:\n%s", calls, out)
		}
	}
}

func TestReplay(t *testing.T) {
	// Only a search advises randgen accept, since a replay fails for a known failure too.
	untimed := func(out string) string {
		return regexp.MustCompile(`\(\d+\.\d+s\)|accept: .*\n`).ReplaceAllString(out, "")
	}
	for _, name := range []string{"loop", "made", "aim"} {
		for _, mode := range []string{"PROP_WORKER=", inWorker} {
			first := runFixture(t, name, mode)
			setting := regexp.MustCompile(`RANDGEN_REPLAY=\S+`).FindString(first)
			if again := runFixture(t, name, mode, setting, "RANDGEN_SEED=another"); untimed(again) != untimed(first) {
				t.Errorf("the replay of\n%s\nprinted\n%s", first, again)
			}
		}
	}
	wantOutput(t, runFixture(t, "threshold", "RANDGEN_REPLAY=r0.5"), "--- PASS")
}

func TestBadSettings(t *testing.T) {
	for _, setting := range []string{"RANDGEN_TIME=10", "RANDGEN_TIME=-1s", "RANDGEN_REPLAY=yes", "RANDGEN_REPLAY=r0..1"} {
		name, value, _ := strings.Cut(setting, "=")
		wantOutput(t, runFixture(t, "documented", setting), "--- FAIL", name+"="+strconv.Quote(value)+" is not")
	}
}

func TestStuckCalls(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for calls that never return")
	}
	for name, want := range map[string][]string{
		"hang":        {"hang: ", "fixture_test.go:", "n := uint16(10", "\nDo(n)\n"},
		"deadlock":    {"deadlock: ", "counter1 := &counter{}\ncounter1.Reset()\ncounter1."},
		"exponential": {"--- PASS"},
		"hoarding":    {"--- PASS"},
	} {
		t.Run(name, func(t *testing.T) {
			wantOutput(t, runFixture(t, name), want...)
			wantOutput(t, runFixture(t, name, inWorker), want...)
		})
	}
}

func TestFatalCrashesNameTheInput(t *testing.T) {
	if testing.Short() {
		t.Skip("uses a gigabyte of memory")
	}
	for name, cause := range map[string]string{
		"overflow":   "fatal error: stack overflow\nat prop_test.recurse",
		"allocation": "",
		"growth":     "fatal error: a call keeps allocating memory",
		"goroutine":  "panic: elsewhere",
		"unlock":     "fatal error: sync: unlock of unlocked mutex",
	} {
		t.Run(name, func(t *testing.T) {
			if name == "allocation" && strconv.IntSize == 32 {
				t.Skip("such a length is an ordinary panic")
			}
			wantOutput(t, runFixture(t, name, inWorker), "--- FAIL: TestFixture", cause, "n := uint16(10", "\nDo(n)\n", "RANDGEN_REPLAY=")
		})
	}
}
