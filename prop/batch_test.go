package prop_test

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/randgen/randgen/prop"
)

// The tests named TestMember… stand for those of a package. They run in a process of their own.

const memberVariable = "PROP_BATCH"

func init() {
	if os.Getenv(memberVariable) != "" {
		prop.Register(TestMemberSlow, TestMemberSameCause, TestMemberFatal, TestMemberAfterFatal, TestMemberPasses, TestEndless)
	}
}

func checkMember(t *testing.T, test func(*testing.T)) {
	if os.Getenv(memberVariable) == "" {
		t.Skip("other tests run this one")
	}
	test(t)
}

func rejectLarge(int) { panic("too large") }

// TestMemberSlow ends after TestMemberSameCause if they run together.
func TestMemberSlow(t *testing.T) {
	checkMember(t, above(func(n int) {
		need(fibonacci(26))
		rejectLarge(n)
	}))
}

func TestMemberSameCause(t *testing.T) { checkMember(t, above(rejectLarge)) }

type latch struct{ count int }

func (l *latch) Add()  { l.count++ }
func (l *latch) Trip() { new(sync.Mutex).Unlock() }

func genLatch(s *prop.Source) *latch {
	m := prop.NewMachine[*latch](s)
	m.Call("Add", (*latch).Add, nil)
	m.Call("Trip", (*latch).Trip, nil)
	return m.Run()
}

func TestMemberFatal(t *testing.T) {
	checkMember(t, func(t *testing.T) { prop.CheckCalls(t, genLatch, nil) })
}

func TestMemberAfterFatal(t *testing.T) {
	checkMember(t, func(t *testing.T) {
		gen := func(s *prop.Source) *latch { return prop.Draw[*latch](s, prop.From(genLatch)) }
		prop.Check(t, gen, func(t *prop.T, l *latch) { t.True(l.count < 3, "count < 3") })
	})
}

func TestMemberPasses(t *testing.T) { checkMember(t, claim(func(bool) bool { return true })) }

// TestEndless takes 10 s of CPU time to confirm that its first case hangs.
func TestEndless(t *testing.T) {
	checkMember(t, claim(func(bool) bool { return fibonacci(200) > 0 }))
}

// TestMemberOfUser follows the registered tests, as a leak detector of the user's would.
func TestMemberOfUser(t *testing.T) {
	checkMember(t, func(t *testing.T) {
		stacks := make([]byte, 1<<20)
		if stacks = stacks[:runtime.Stack(stacks, true)]; bytes.Contains(stacks, []byte("/prop/engine.(")) {
			t.Errorf("a goroutine of the engine remains:\n%s", stacks)
		}
	})
}

// runMembers returns the output of the test binary, without durations.
func runMembers(t *testing.T, args ...string) string {
	cmd := exec.Command(linkTestBinary(t), append([]string{"-test.v", "-test.timeout=2m"}, args...)...)
	cmd.Env = append(os.Environ(), memberVariable+"=1", "GORACE=atexit_sleep_ms=0", "RANDGEN_TIME=")
	output, _ := cmd.CombinedOutput() // most members fail
	return regexp.MustCompile(` \(\d+\.\d+s\)`).ReplaceAllString(string(output), "")
}

func TestBatchReportsAsSequentialRun(t *testing.T) {
	t.Parallel()
	sequential := runMembers(t, "-test.run=^TestMember", "-test.parallel=1")
	wantOutput(t, sequential, "fails for a cause that TestMemberSlow has reported", "unlock of unlocked mutex", "count < 3",
		"--- PASS: TestMemberPasses", "--- PASS: TestMemberOfUser")
	if batched := runMembers(t, "-test.run=^TestMember", "-test.parallel=5"); batched != sequential {
		t.Errorf("with -parallel=5 the output is\n%s\nexpected\n%s", batched, sequential)
	}
}

func TestBatchRunsEachSelectedTestOnEachCount(t *testing.T) {
	t.Parallel()
	output := runMembers(t, "-test.run=^TestMember(Same|Passes|Fatal)", "-test.skip=Fatal", "-test.count=2", "-test.parallel=2", "-test.shuffle=1")
	for text, expectedCount := range map[string]int{"panic: too large": 2, "--- PASS: TestMemberPasses": 2, "=== RUN": 4} {
		if count := strings.Count(output, text); count != expectedCount {
			t.Errorf("%q occurs %d times, expected %d, in:\n%s", text, count, expectedCount, output)
		}
	}
}

func TestBatchReportsBeforeTimeout(t *testing.T) {
	t.Parallel()
	output := runMembers(t, "-test.run=^Test(MemberSameCause|Endless)$", "-test.parallel=2", "-test.timeout=5s")
	wantOutput(t, output, "panic: too large", "running tests:\n\t\tTestEndless")
}
