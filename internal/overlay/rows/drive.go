package rows

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/prop/engine"
)

const (
	// A small map keeps its order in seven runs of eight, so a row that depends on it passes all runs once in 25 million.
	stabilityRuns, minStabilityRuns = 128, 4
	// Costs count statements and allocations: of all the runs of one row, and of the drafts that may happen to kill one mutant.
	stabilityCost, trialCost = 1 << 21, 1 << 18
	rowTimeout               = 5 * time.Second
	maxStackBytes            = 256 << 20
)

// A driver runs the tests of tables again and again, with a choice of their rows.
type driver struct {
	t     *testing.T
	tests map[string]func(*testing.T)
	rows  []*row

	test string // that is running
	// visit is called for each row of that test, with a function that runs the row.
	visit   func(key Key, run func() Row)
	current *Row
}

// A row is a [Row] with what the probes saw of its first run.
type row struct {
	Row
	steps, cost int64
	infected    map[int]bool
}

// shared is the driver of this process. Rewritten tests have no other way to it.
var shared driver

// Drive runs tests, which have been rewritten, as the request asks.
func Drive(t *testing.T, tests map[string]func(*testing.T), hooks Hooks) {
	d := &shared
	d.t, d.tests, helpers = t, tests, hooks
	go exitOnTimeout()
	for _, test := range slices.Sorted(maps.Keys(tests)) {
		first := len(d.rows)
		d.observeRows(test)
		d.checkStability(test, d.rows[first:])
		for _, r := range d.rows[first:] {
			write(Record{Row: &r.Row})
		}
	}
	for index := request.Done; index < len(request.Mutants); index++ {
		d.runMutant(index)
	}
	write(Record{IsDone: true})
}

// rowStarted receives a value before each run of a row.
var rowStarted = make(chan struct{}, 1)

// exitOnTimeout ends the process if one row uses too much CPU time, or waits for much longer.
func exitOnTimeout() {
	const interval, maxWait = time.Second / 4, 6 * rowTimeout
	startCPUTime, start := engine.ReadCPUTime(), time.Now()
	for range time.Tick(interval) {
		select {
		case <-rowStarted:
			startCPUTime, start = engine.ReadCPUTime(), time.Now()
		default:
		}
		if engine.ReadCPUTime()-startCPUTime > rowTimeout || time.Since(start) > maxWait {
			fmt.Fprintln(os.Stderr, "the row does not return")
			os.Exit(2)
		}
	}
}

// runTest runs one test, which builds the inputs of its rows anew.
func (d *driver) runTest(test string, visit func(Key, func() Row)) {
	d.test, d.visit = test, visit
	d.t.Run(test, d.tests[test])
}

// Run stands for t.Run in a table.
func Run(t *testing.T, name string, body func(*testing.T)) bool {
	d := &shared
	if d.current != nil {
		return t.Run(name, body)
	}
	key := Key{d.test, name}
	if slices.Contains(request.Skipped, key) {
		return true
	}
	d.visit(key, func() Row {
		select {
		case rowStarted <- struct{}{}:
		default:
		}
		r := Row{Key: key}
		d.current = &r
		trace.Begin(false)
		r.HasFailed = !t.Run("", func(t *testing.T) { r.Panic = catchPanic(func() { body(t) }) })
		d.current = nil
		return r
	})
	return true
}

// catchPanic calls f, and returns the message of its panic or "".
func catchPanic(f func()) (message string) {
	defer func() {
		if value := recover(); value != nil {
			message = fmt.Sprint("panic: ", value)
		}
	}()
	f()
	return ""
}

func (d *driver) observeRows(test string) {
	d.runTest(test, func(key Key, run func() Row) {
		write(Record{Started: &key})
		const bytesPerStep = 64
		allocated := readAllocatedBytes()
		r := &row{Row: run(), infected: map[int]bool{}}
		r.cost = (readAllocatedBytes() - allocated) / bytesPerStep
		for _, n := range trace.AppendRan(nil) {
			r.steps += int64(trace.Counts[n])
		}
		r.cost += r.steps
		for index, m := range request.Mutants {
			if m.IsInfected(&trace.Sites[m.Site]) {
				r.infected[index] = true
			}
		}
		d.rows = append(d.rows, r)
	})
}

func readAllocatedBytes() int64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.TotalAlloc)
}

// checkStability runs the rows of a test again, once with another environment, time zone and number of threads.
func (d *driver) checkStability(test string, rows []*row) {
	const changedRun = 1
	runCount := stabilityRuns
	if len(trace.Counts) == 0 { // the program with probes has done that
		runCount = 0
	}
	for count := range runCount {
		restore := func() {}
		if count == changedRun {
			restore = changeEnvironment()
		}
		d.runTest(test, func(key Key, run func() Row) {
			i := slices.IndexFunc(rows, func(r *row) bool { return r.Key == key })
			if i < 0 || count == changedRun && !strings.HasPrefix(key.Name, DraftPrefix) { // a user's row may need its environment
				return
			}
			if count >= minStabilityRuns && int64(count)*rows[i].cost > stabilityCost {
				return
			}
			again := run()
			for n, first := range rows[i].Observations {
				rows[i].Observations[n].IsUnstable = first.IsUnstable || !first.isRepeatedIn(again, n)
			}
		})
		restore()
	}
}

func (o Observation) isRepeatedIn(again Row, index int) bool {
	return index < len(again.Observations) && again.Observations[index].Literal == o.Literal && again.Observations[index].Panic == o.Panic
}

// changeEnvironment changes what differs between machines, and returns a function that restores it.
func changeEnvironment() (restore func()) {
	const offset = 11*60*60 + 17*60 // of no real zone
	settings, zone, threadCount := os.Environ(), time.Local, runtime.GOMAXPROCS(0)
	os.Clearenv()
	time.Local = time.FixedZone("XST", offset)
	runtime.GOMAXPROCS(threadCount + 1)
	return func() {
		for _, setting := range settings {
			name, value, _ := strings.Cut(setting, "=")
			os.Setenv(name, value)
		}
		time.Local = zone
		runtime.GOMAXPROCS(threadCount)
	}
}
