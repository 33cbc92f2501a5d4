package zoo

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/load"
)

var (
	only    = flag.String("case", "", "score only the cases whose directory/name matches this regular expression")
	keep    = flag.String("keep", "", "leave both modules in this new directory")
	witness = flag.Bool("witness", false, "check the cases themselves: score their witness tests, not randgen's")
	update  = flag.Bool("update", false, "record the verdicts of the scored cases in "+verdictTable)
)

// verdictTable has the ID and the verdict of each case on a line. Runs are seeded, so verdicts are reproducible.
const verdictTable = "../../testdata/zoo/verdicts.txt"

// TestZoo scores randgen on planted bugs, and compares each verdict with the recorded one. Run it with -v for the table.
func TestZoo(t *testing.T) {
	if testing.Short() {
		t.Skip("builds two test binaries for each case")
	}
	cases := selectCases(t)
	directory := *keep
	if directory == "" {
		directory = t.TempDir()
	}
	addTests := addGenerated
	if *witness {
		addTests = addWitnesses(cases)
	}
	results, err := Score(directory, cases, addTests)
	if err != nil {
		t.Fatal(err)
	}

	recorded := readVerdicts(t)
	counts := map[Verdict]int{}
	for _, result := range results {
		t.Log(result)
		counts[result.Verdict]++
		id := formatID(result.Case)
		switch {
		case result.Verdict == FalseAlarm:
			t.Errorf("%s fails when fixed:\n%s", id, result.FixedRun.Output)
		case result.Verdict == Broken:
			t.Errorf("%s does not build:\n%s%s", id, result.BuggyRun.Output, result.FixedRun.Output)
		case *witness:
			if result.Verdict != Caught && result.Buggy != nil {
				t.Errorf("the witness of %s does not show its bug", id)
			}
		case *update:
			recorded[id] = result.Verdict
		case result.Verdict != recorded[id]:
			t.Errorf("%s is %s, but recorded as %q; -update accepts that. Trigger: %s", id, result.Verdict, recorded[id], result.Trigger)
		}
	}
	t.Logf("caught %d/%d, false alarms %d, broken %d", counts[Caught], len(results)-counts[Quiet], counts[FalseAlarm], counts[Broken])
	if *update {
		writeVerdicts(t, recorded)
	}
}

func TestEveryCaseHasAVerdict(t *testing.T) {
	recorded := readVerdicts(t)
	for _, c := range readCases(t) {
		id := formatID(c)
		expected := []Verdict{Caught, Missed}
		if c.Buggy == nil {
			expected = []Verdict{Quiet}
		}
		if !slices.Contains(expected, recorded[id]) {
			t.Errorf("%s has the recorded verdict %q, expected one of %v", id, recorded[id], expected)
		}
		delete(recorded, id)
	}
	for id := range recorded {
		t.Errorf("%s has a recorded verdict, but is no case", id)
	}
}

func formatID(c Case) string { return c.Group + "/" + c.Name }

func readVerdicts(t *testing.T) map[string]Verdict {
	text, err := os.ReadFile(verdictTable)
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[string]Verdict{}
	for line := range strings.Lines(string(text)) {
		id, verdict, _ := strings.Cut(strings.TrimSpace(line), " ")
		verdicts[id] = Verdict(verdict)
	}
	return verdicts
}

func writeVerdicts(t *testing.T, verdicts map[string]Verdict) {
	var text []byte
	for _, id := range slices.Sorted(maps.Keys(verdicts)) {
		text = fmt.Appendf(text, "%s %s\n", id, verdicts[id])
	}
	if err := os.WriteFile(verdictTable, text, 0o666); err != nil {
		t.Fatal(err)
	}
}

func readCases(t *testing.T) []Case {
	cases, err := Read("../../testdata/zoo/*/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func selectCases(t *testing.T) []Case {
	pattern, err := regexp.Compile(*only)
	if err != nil {
		t.Fatal(err)
	}
	cases := slices.DeleteFunc(readCases(t), func(c Case) bool { return !pattern.MatchString(formatID(c)) })
	if len(cases) == 0 {
		t.Fatalf("no case matches -case=%s", *only)
	}
	return cases
}

// addGenerated does what "randgen ./..." does. It calls no binary, so that the
// go command knows to run this test again when the generator changes.
func addGenerated(module string) error {
	pkgs, err := load.Packages(module, "./...")
	if err != nil {
		return err
	}
	out, err := generate.Files(pkgs, generate.Options{Stubs: true})
	if err != nil {
		return err
	}
	changes, err := generate.Changes(out.Files)
	if err != nil {
		return err
	}
	return generate.Apply(changes)
}
