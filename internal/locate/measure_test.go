package locate

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/randgen/randgen/internal/zoo"
)

var (
	measured   = flag.String("measure", "", "measure on the planted bugs whose directory/name matches this regular expression")
	recordings = flag.String("recordings", "", "keep the executions in this directory, and reuse those that are there")
)

// TestMeasure prints the figures of docs/locate.md. It takes minutes unless it has recordings.
func TestMeasure(t *testing.T) {
	if *measured == "" {
		t.Skip("runs only with -measure")
	}
	dir, pattern := *recordings, must(regexp.Compile(*measured))
	if dir == "" {
		dir = t.TempDir()
	} else if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	var found []*recording
	bugs := 0
	for _, bug := range must(zoo.Read("../../testdata/zoo/*/*.txtar")) {
		if bug.Buggy == nil || !pattern.MatchString(bug.Group+"/"+bug.Name) {
			continue
		}
		bugs++
		if r := recordingOf(t, bug, dir); r.Outline != nil {
			found = append(found, r)
		} else {
			t.Logf("%-12s no failure", bug.Name)
		}
	}
	if len(found) == 0 {
		t.Fatal("no bug that matches has a failure")
	}
	t.Logf("%d of %d bugs have a failure", len(found), bugs)
	measureRanks(t, found)
	measureOrders(t, found)
}

// measureRanks counts how often the command's own list has the fault near its top.
func measureRanks(t *testing.T, found []*recording) {
	for _, formula := range []Formula{Ochiai, Tarantula, Jaccard} {
		var near, exact []float64
		var cases, fall float64
		for _, r := range found {
			ranking := must(rank(r.Outline, r.Failure, r.Passing, formula, r.run))
			rankWithin := func(slack int) float64 {
				if i := slices.IndexFunc(ranking.Suspects, func(s Suspect) bool { return r.isFaulty(s.File, s.Line, slack) }); i >= 0 {
					return float64(i + 1)
				}
				return math.Inf(1)
			}
			near, exact = append(near, rankWithin(1)), append(exact, rankWithin(0))
			cases += float64(len(ranking.Entropy)) / float64(len(found))
			fall += (ranking.Entropy[0] - ranking.Entropy[len(ranking.Entropy)-1]) / float64(len(found))
			if formula == Ochiai {
				t.Logf("%-12s rank %4.0f of %3d, %4.0f for the very line; %3d cases", r.bug.Name, rankWithin(1), len(r.Outline.Lines), rankWithin(0), len(ranking.Entropy))
			}
		}
		t.Logf("%-9s first %d, top three %d, top five %d; the very line in the top three %d; %.0f cases lower the entropy by %.2f bits",
			formula, within(near, 1), within(near, 3), within(near, 5), within(exact, 3), cases, fall)
	}
	var ranks []float64
	for _, r := range found {
		loc := r.newLocalizer()
		for len(loc.waiting) > 0 {
			must(0, loc.runCandidate(0, r.run))
		}
		ranks = append(ranks, r.meanRank(loc.evidence, func(c suspiciousness) float64 { return c.coverage }))
	}
	t.Logf("coverage alone, on all candidates: first %d, top three %d, top five %d", within(ranks, 1), within(ranks, 3), within(ranks, 5))
}

func within(ranks []float64, top float64) (n int) {
	for _, rank := range ranks {
		if rank <= top {
			n++
		}
	}
	return n
}

func (r *recording) newLocalizer() *localizer {
	return newLocalizer(newEvidence(r.Outline, Ochiai, r.Failure, r.Failing), r.Failing, candidates(r.Failure.Choices, r.Passing))
}

// meanRank is that of the first faulty line or neighbour, over all ways to break ties.
func (r *recording) meanRank(e *evidence, score func(suspiciousness) float64) float64 {
	scores, best := make([]float64, len(e.Lines)), 0.0
	for i, c := range e.scoreLines() {
		scores[e.ran[i]] = score(c)
	}
	for n, l := range e.Lines {
		if r.isFaulty(l.File, l.Number, 1) {
			best = max(best, scores[n])
		}
	}
	var ahead, tied, faulty float64
	for n, l := range e.Lines {
		if scores[n] > best {
			ahead++
		} else if scores[n] == best {
			if tied++; r.isFaulty(l.File, l.Number, 1) {
				faulty++
			}
		}
	}
	return ahead + (tied+1)/(faulty+1)
}

const (
	horizon      = 50 // cases after the failing one
	randomOrders = 30
)

// computeRankCurve returns the fault's rank as a percentage of the lines: at the start, and after each case that next picks.
func (r *recording) computeRankCurve(next func(*localizer) int) (curve []float64) {
	for loc := r.newLocalizer(); len(curve) <= horizon; {
		curve = append(curve, 100*r.meanRank(loc.evidence, func(c suspiciousness) float64 { return c.score })/float64(len(loc.Lines)))
		if len(loc.waiting) > 0 {
			must(0, loc.runCandidate(next(loc), r.run))
		}
	}
	return curve
}

// byCoverage is the "additional" order: next is the case that runs the most
// lines not yet run, starting afresh when none adds any. It knows each candidate's true coverage.
func (r *recording) byCoverage() func(*localizer) int {
	covered := r.Outline.coverage(r.Failing)
	linesOf := func(c candidate) []bool { return r.Outline.coverage(must(r.run(c.Request))) }
	widest := func(loc *localizer) (best, most int) {
		for i, c := range loc.waiting {
			added := 0
			for n, ran := range linesOf(c) {
				if ran && !covered[n] {
					added++
				}
			}
			if added > most {
				best, most = i, added
			}
		}
		return best, most
	}
	return func(loc *localizer) int {
		best, added := widest(loc)
		if added == 0 {
			clear(covered)
			best, _ = widest(loc)
		}
		for n, ran := range linesOf(loc.waiting[best]) {
			covered[n] = covered[n] || ran
		}
		return best
	}
}

// measureOrders compares orders of the same candidates under the same scores.
func measureOrders(t *testing.T, found []*recording) {
	curves := map[string][][]float64{}
	for _, r := range found {
		var shuffled [][]float64
		for seed := range uint64(randomOrders) {
			random := rand.New(rand.NewPCG(seed, 0))
			shuffled = append(shuffled, r.computeRankCurve(func(loc *localizer) int { return random.IntN(len(loc.waiting)) }))
		}
		curves["entropy"] = append(curves["entropy"], r.computeRankCurve((*localizer).mostInformative))
		curves["coverage"] = append(curves["coverage"], r.computeRankCurve(r.byCoverage()))
		curves["random"] = append(curves["random"], meanCurve(shuffled))
	}
	for _, order := range []string{"entropy", "coverage", "random"} {
		var row strings.Builder
		curve := meanCurve(curves[order])
		for _, n := range []int{0, 1, 2, 5, 10, 20, horizon} {
			fmt.Fprintf(&row, "  %d: %.1f%%", n, curve[n])
		}
		t.Logf("Expense in %-8s order after%s  mean: %.1f%%", order, &row, mean(curve[1:]))
	}
	for _, other := range []string{"random", "coverage"} {
		var better, same, worse int
		for i := range found {
			switch gain := mean(curves[other][i]) - mean(curves["entropy"][i]); {
			case math.Abs(gain) < 1e-9:
				same++
			case gain > 0:
				better++
			default:
				worse++
			}
		}
		t.Logf("entropy order against %s order: better on %d, the same on %d, worse on %d", other, better, same, worse)
	}
}

func meanCurve(curves [][]float64) []float64 {
	sum := make([]float64, horizon+1)
	for _, curve := range curves {
		for n, expense := range curve {
			sum[n] += expense / float64(len(curves))
		}
	}
	return sum
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v / float64(len(values))
	}
	return sum
}
