package prop

import "github.com/randgen/randgen/prop/engine"

// A dryRun is a case whose long texts are cut short. A call that needs memory by the square
// of a text's length cannot be stopped in the user's process once it has a long one, so
// such a case runs in full only if no dry run has allocated much.
type dryRun struct {
	allocatedBefore uint64 // by the process when the first text was cut, or zero
}

const (
	dryRunCount = 4 // since what a call does may depend on the order of a map
	dryRunBytes = 4096
)

// shorten cuts the long repetitions of a text, unless d is nil.
func (d *dryRun) shorten(repetitions []textRepetition) []textRepetition {
	for i, p := range repetitions {
		if d == nil || p.count <= 1 || p.count*len(p.unit) <= 4*dryRunBytes {
			continue
		}
		repetitions[i].count = max(dryRunBytes/len(p.unit), 1)
		if d.allocatedBefore == 0 {
			d.allocatedBefore = engine.ReadAllocatedBytes()
		}
	}
	return repetitions
}

func (d *dryRun) hasShortened() bool { return d != nil && d.allocatedBefore > 0 }

func (d *dryRun) allocatedMuch(work int64) bool {
	return engine.ReadAllocatedBytes()-d.allocatedBefore > (dryRunBytes*dryRunBytes+uint64(work)*engine.HeapBytesPerWork)/4
}
