package harness

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/subprocess"
	"github.com/randgen/randgen/prop/engine"
)

func (p *Program) newWorkerConfig(isolation Isolation) engine.WorkerConfig {
	return engine.WorkerConfig{
		Path: p.Binary(), Dir: p.Package.Dir, Args: []string{"-test.v"}, Env: subprocess.Environment(), TempDir: p.dir,
		BeforeTestMain: isolation != InProcess, Confined: isolation == Confined,
	}
}

// NewWorker returns a worker for a program that has been built, with the probes off. The caller is to close it.
func (p *Program) NewWorker(ctx context.Context, test engine.TestID, isolation Isolation) *engine.Worker {
	return engine.NewWorker(ctx, p.newWorkerConfig(isolation), test)
}

// ListChecks returns the calls of prop.Check that a test makes. If there are none, it returns why the test skipped.
func (p *Program) ListChecks(ctx context.Context, test Test) (checks []engine.TestID, skipReason string, err error) {
	if test.Isolation != InProcess {
		return []engine.TestID{{Name: test.Name}}, "", nil
	}
	infos, output, succeeded := p.NewWorker(ctx, engine.TestID{Name: test.Name}, InProcess).ListTests()
	for _, info := range infos {
		checks = append(checks, info.TestID)
	}
	output = strings.TrimSpace(testingNoise.ReplaceAllString(output, ""))
	if len(checks) == 0 && !succeeded {
		return nil, "", errors.New(output)
	}
	return checks, output, nil
}

// testingNoise matches the status lines of package testing, and the position that it puts before a message.
var testingNoise = regexp.MustCompile(`(?m)^(=== .*\n|\s*--- (PASS|FAIL|SKIP).*\n|PASS\n|FAIL\n|\s*\S+\.go:\d+: )`)

// A ProbedWorker is a worker with the probes on.
type ProbedWorker struct {
	*engine.Worker
	directory string // of the file that the probes write to
	realTime  bool
}

// NewProbedWorker is [Program.NewWorker] with the probes on.
func (p *Program) NewProbedWorker(ctx context.Context, test engine.TestID, isolation Isolation) (*ProbedWorker, error) {
	directory, err := os.MkdirTemp(p.dir, "")
	if err != nil {
		return nil, err
	}
	w := &ProbedWorker{directory: directory}
	config := p.newWorkerConfig(isolation)
	config.Writable = []string{directory}
	config.Env = append(config.Env, trace.Variable+"="+trace.Setting(w.tracePath(), len(p.Probes.Statements), len(p.Probes.Sites)))
	w.Worker = engine.NewWorker(ctx, config, test)
	return w, nil
}

func (w *ProbedWorker) tracePath() string { return filepath.Join(w.directory, "trace") }

// Close ends the worker's process, and removes its files.
func (w *ProbedWorker) Close() {
	w.Worker.Close()
	os.RemoveAll(w.directory)
}

// Trace runs one case.
func (w *ProbedWorker) Trace(request engine.Request) (seen wire.Trace, err error) {
	request.Limits.RealTime = w.realTime
	fatal := wire.TraceJob.Run(w.Worker, engine.SearchState{}, request, func(returned wire.Trace) (_ struct{}) {
		seen = returned
		return
	})
	switch {
	case fatal == nil:
		return seen, nil
	case fatal.Status == engine.Errored:
		return seen, errors.New(fatal.Reason)
	case fatal.NeedsRealTime() && !w.realTime:
		w.realTime = true
		return w.Trace(request)
	}
	return w.ReadFatalTrace(*fatal)
}

// ReadFatalTrace returns what the probes saw of the case that has just ended the worker's process.
func (w *ProbedWorker) ReadFatalTrace(fatal engine.Result) (wire.Trace, error) {
	snapshot, err := trace.ReadSnapshot(w.tracePath())
	seen := wire.Trace{Result: fatal, Statements: snapshot.Statements}
	for n := range snapshot.Sites {
		if snapshot.Sites[n].Hits > 0 {
			seen.Sites = append(seen.Sites, wire.ApproachOf(n, &snapshot.Sites[n]))
		}
	}
	return seen, err
}
