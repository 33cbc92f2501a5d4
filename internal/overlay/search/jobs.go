package search

import (
	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/prop/engine"
)

func init() {
	trace.OnYield, engine.CanPreempt = engine.ReachPreemptionPoint, true
	wire.SearchJob.Implement(func(s *engine.Session, job wire.Search, send func(wire.Progress) struct{}) wire.Progress {
		f := newFuzzer(s, s, &job, func(p wire.Progress) { send(p) })
		f.counter.cover(trace.AppendRan(nil)) // what has run as the packages started
		f.search()
		return f.takeProgress()
	})
	wire.TraceJob.Implement(func(s *engine.Session, request engine.Request, _ func(wire.Trace) struct{}) wire.Trace {
		trace.Begin(false)
		result := s.Replay(request)
		trace.End()
		seen := wire.Trace{Result: result, Statements: trace.AppendRan(nil), Last: trace.Latest}
		for _, n := range trace.Touched() {
			seen.Sites = append(seen.Sites, wire.ApproachOf(int(n), &trace.Sites[n]))
		}
		return seen
	})
	wire.StretchJob.Implement(func(s *engine.Session, job wire.Stretch, _ func(struct{}) struct{}) (_ struct{}) {
		s.Report(stretch(s, job.Choices, job.Limits))
		return
	})
}
