package table

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/overlay/rows"
	"github.com/randgen/randgen/internal/overlay/trace"
)

// baselineFactor is how many times Options.Time the existing tests may take without a mutant.
const baselineFactor = 3

var testName = regexp.MustCompile(`^(Test|Example|Fuzz)[\pL\pN_]*$`)

// An existingTest is one of the user's that passes.
type existingTest struct {
	name     string
	duration time.Duration
	sites    []trace.Site
}

// scoreExistingTests runs the user's own tests under each mutant that they reach, for as long as the options allow.
func (r *run) scoreExistingTests(ctx context.Context, driver *harness.Program) error {
	if r.MutantCount == 0 {
		return nil
	}
	names, err := r.listExistingTests(ctx, driver)
	if err != nil || len(names) == 0 {
		return err
	}
	tests, err := r.runBaseline(ctx, driver, names)
	if err != nil || tests == nil {
		return cmp.Or(ctx.Err(), err)
	}
	// In this order, those that the time allows for are a random sample.
	mutants := r.listMutants()
	slices.SortStableFunc(mutants, func(a, b rows.Mutant) int {
		return strings.Compare(computeChecksum(fmt.Sprint(a.Mutant)), computeChecksum(fmt.Sprint(b.Mutant)))
	})
	r.Existing = new(Score)
	for start := time.Now(); r.Existing.TriedCount < len(mutants) && time.Since(start) < r.Time; r.Existing.TriedCount++ {
		isKilled, err := isKilledBy(ctx, driver, mutants[r.Existing.TriedCount], tests)
		if err != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if isKilled {
			r.Existing.KilledCount++
		}
	}
	return nil
}

// listExistingTests returns the tests, examples and fuzz targets that are neither tables nor draw random inputs with the runtime.
func (r *run) listExistingTests(ctx context.Context, driver *harness.Program) (names []string, err error) {
	cmd, err := newCommand(ctx, driver, rows.Request{}, "-test.list=^(Test|Example|Fuzz)")
	if err != nil {
		return nil, err
	}
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("listing the tests of %s: %w", r.pkg.Path, err)
	}
	for line := range strings.Lines(string(output)) { // TestMain may print more
		name := strings.TrimSpace(line)
		isTable := r.findFileOf(name) != nil || slices.ContainsFunc(r.subjects, func(s *subject) bool { return s.testName == name })
		isRandom := strings.Contains(name, "Randgen") || slices.ContainsFunc(r.program.Tests, func(t harness.Test) bool { return t.Name == name })
		if testName.MatchString(name) && !isTable && !isRandom {
			names = append(names, name)
		}
	}
	return names, nil
}

// runBaseline runs each test in a process of its own, to see which comparisons it reaches. It returns nil if that takes too long.
func (r *run) runBaseline(ctx context.Context, driver *harness.Program, names []string) (tests []existingTest, err error) {
	limited, cancel := context.WithTimeout(ctx, baselineFactor*r.Time)
	defer cancel()
	var failing []string
	for _, name := range names {
		cmd, err := newCommand(limited, driver, rows.Request{}, "-test.run=^"+name+"$")
		if err != nil {
			return nil, err
		}
		start := time.Now()
		if err := cmd.Run(); limited.Err() != nil {
			r.Notes = append(r.Notes, fmt.Sprintf("the existing tests take over %v, so they were not scored; raise -time", baselineFactor*r.Time))
			return nil, nil
		} else if err != nil {
			failing = append(failing, name)
			continue
		}
		duration := time.Since(start)
		snapshot, err := trace.ReadSnapshot(getTracePath(driver))
		if err != nil {
			return nil, err
		}
		tests = append(tests, existingTest{name, duration, snapshot.Sites})
	}
	if len(failing) > 0 {
		r.Notes = append(r.Notes, "left out of the score, since they fail on their own with probes: "+strings.Join(failing, ", "))
	}
	return tests, nil
}

// isKilledBy reports whether one of the tests that reach a mutant fails or hangs under it.
func isKilledBy(ctx context.Context, driver *harness.Program, mutant rows.Mutant, tests []existingTest) (bool, error) {
	const slowdown, minTimeout, minCeiling = 5, 2 * time.Second, 1 << 20
	var names []string
	var duration time.Duration
	for _, test := range tests {
		if mutant.IsInfected(&test.sites[mutant.Site]) {
			names, duration = append(names, test.name), duration+test.duration
		}
	}
	if names == nil {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, minTimeout+slowdown*duration)
	defer cancel()
	// A probe takes over a nanosecond, so no statement has run so often without the mutant. This ends most endless loops at once.
	request := rows.Request{Active: mutant.Mutant, Ceiling: uint32(min(minCeiling+duration.Nanoseconds(), 1<<31))}
	cmd, err := newCommand(ctx, driver, request, "-test.failfast", "-test.run=^("+strings.Join(names, "|")+")$")
	if err != nil {
		return false, err
	}
	return cmd.Run() != nil, nil
}
