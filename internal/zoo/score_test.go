package zoo

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// archive returns a case whose function F returns 1 when fixed, and bug when not.
func archive(bug, witness string) []byte {
	return fmt.Appendf(nil, `kind: constant
oracle: crash
-- p.go --
package p

func F() int {
	return 1
}
-- bug --
p.go
<<<<
	return 1
====
	return %s
>>>>
-- witness_test.go --
package p

import "testing"

func TestF(t *testing.T) {
	if %s {
		t.Fatal("wrong answer")
	}
}
`, bug, witness)
}

func addWitnesses(cases []Case) func(string) error {
	return func(module string) error {
		for _, c := range cases {
			if err := os.WriteFile(filepath.Join(c.Dir(module), "witness_test.go"), c.Witness, 0o666); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestVerdicts(t *testing.T) {
	tests := []struct {
		want                 Verdict
		bug, witness, output string
	}{
		{Caught, "2", "F() != 1", "wrong answer"},
		{Missed, "2", "F() == 0", "PASS"},
		{FalseAlarm, "2", "F() > 0", "wrong answer"},
		{Broken, "nonsense", "F() != 1", "undefined: nonsense"},
	}
	var cases []Case
	for _, test := range tests {
		c, err := parse(string(test.want)+".txtar", archive(test.bug, test.witness))
		if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	results, err := Score(t.TempDir(), cases, addWitnesses(cases))
	if err != nil {
		t.Fatal(err)
	}
	for i, test := range tests {
		if got := results[i]; got.Verdict != test.want || !strings.Contains(got.BuggyRun.Output, test.output) {
			t.Errorf("got %s, want %s with %q in:\n%s", got.Verdict, test.want, test.output, got.BuggyRun.Output)
		}
	}
}

func TestBugMustApply(t *testing.T) {
	text := strings.Replace(string(archive("2", "true")), "return 1", "return 3", 1)
	if _, err := parse("p.txtar", []byte(text)); err == nil || !strings.Contains(err.Error(), "0 times") {
		t.Errorf("got error %v, want one that says the lines occur 0 times", err)
	}
}
