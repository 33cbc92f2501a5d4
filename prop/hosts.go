package prop

import (
	"context"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

// This file decides where the cases of a test run.

// The CPU time of a call in the user's process, which cannot be stopped and so gets longer than one in a worker.
const (
	inProcessTimeout   = 2 * time.Second
	unconfirmedTimeout = 10 * time.Second // if no worker can tell a slow call from a hang
)

var hasTestMain = sync.OnceValue(engine.HasTestMain)

// runsInWorker reports whether the test is registered for a worker, on a system that can start one.
func (p *property) runsInWorker() bool {
	return registered[p.info.Name] != nil && !p.inProcess && runtime.GOARCH != "wasm" && runtime.GOOS != "ios"
}

func (p *property) newWorkerConfig() engine.WorkerConfig {
	config := engine.NewSelfConfig()
	config.BeforeTestMain = p.runsInWorker()
	config.Confined = config.BeforeTestMain && !p.unconfined
	return config
}

func (l *lane) newWorker(p *property) *engine.Worker {
	return engine.NewWorker(l.ctx, p.newWorkerConfig(), p.info.TestID)
}

// newSupervisor returns the supervisor of the test. With forceInProcess, a worker only examines calls that do not return.
func (p *property) newSupervisor(l *lane, forceInProcess bool) (s *engine.Supervisor, release func()) {
	s = &engine.Supervisor{Law: p.info.Law}
	replayer := l.newWorker(p)
	if p.runsInWorker() && !forceInProcess {
		worker := l.acquireWorker(p)
		s.Host, s.Replayer = worker, replayer
		return s, func() {
			replayer.Close()
			l.releaseWorker(worker, s.Summary)
		}
	}
	local := engine.NewLocal(p)
	s.Host, s.Replayer = local, local
	s.State.Limits.Timeout = unconfirmedTimeout
	// Running TestMain again, or the test without it, could harm what it sets up.
	if p.runsInWorker() || !p.inProcess && !hasTestMain() {
		s.Fallback = replayer
		s.State.Limits.Timeout = inProcessTimeout
	}
	restoreOutput := p.allowQuiet()
	return s, func() {
		replayer.Close()
		local.Close()
		restoreOutput()
	}
}

// A lane runs tests one after the other, and passes a worker from each to the next if that is as good as a fresh one.
type lane struct {
	ctx  context.Context // ends its workers
	idle *engine.Worker
}

func (l *lane) acquireWorker(p *property) *engine.Worker {
	if l.idle == nil {
		return l.newWorker(p)
	}
	worker := l.idle
	l.idle = nil
	worker.Reuse(p.info.TestID)
	return worker
}

func (l *lane) releaseWorker(worker *engine.Worker, summary engine.Summary) {
	// A later crash would lose the worker's coverage counters.
	if summary.Valid > 0 && !summary.Contaminated && testing.CoverMode() == "" {
		l.idle = worker
	} else {
		worker.Close()
	}
}

func (l *lane) Close() {
	if l.idle != nil {
		l.idle.Close()
	}
}
