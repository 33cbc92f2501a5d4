package engine

import "slices"

// deterministicLaws compare two results that the same inputs give. They say nothing of code
// whose output depends on the order of a map.
var deterministicLaws = []string{"roundtrip", "sibling", "algebra"}

// isNondeterministic reports whether a case that has broken one of deterministicLaws by the order of its output also passes.
// Any other intermittent failure, such as a lost entry or stale data from a sync.Pool, is a fault.
func (s *Supervisor) isNondeterministic(confirmed Result) bool {
	const replayCount = 16
	if !confirmed.Failure.IsReordering || confirmed.Stateful || !slices.Contains(deterministicLaws, s.Law) {
		return false
	}
	request := Request{Choices: confirmed.Choices, Limits: newReplayLimits(max(DefaultWork, 2*confirmed.Usage.Work), true)}
	request.Limits.RealTime = s.State.Limits.RealTime || !confirmed.Usage.UsesClock // as in replayOnce
	for range replayCount {
		if result := s.Replayer.Execute(request); result.Status != Failed {
			return result.Status == Passed
		}
	}
	return false
}
