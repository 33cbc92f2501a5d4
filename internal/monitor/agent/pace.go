//go:build unix

package agent

import (
	"syscall"
	"time"
)

const (
	// pauseFactor limits paced calls to about 1% of the program's CPU time, and of one core.
	pauseFactor = 100
	// minUtilization keeps the checks of a mostly idle program going.
	minUtilization = 0.05
)

// A pacer computes the pause after each paced call, from the share of a core that the program has used since the last one.
type pacer struct {
	lastTime           time.Time
	lastProgramCPUTime time.Duration
}

func (p *pacer) computePause(now time.Time, programCPUTime, cost time.Duration) time.Duration {
	utilization := 1.0
	if elapsed := now.Sub(p.lastTime); !p.lastTime.IsZero() && elapsed > 0 {
		utilization = min(max(float64(programCPUTime-p.lastProgramCPUTime)/float64(elapsed), minUtilization), 1)
	}
	*p = pacer{now, programCPUTime}
	return time.Duration(pauseFactor * float64(cost) / utilization)
}

func readCPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on invalid arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
