package schedule

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
)

// A weightedPolicy plans a fixed number of jobs. Its tasks are indexes.
type weightedPolicy struct {
	sync.Mutex
	weights, jobCounts []int
	remaining          int
	err                error
}

func (p *weightedPolicy) ListReady() (ready []int) {
	for task := 0; task < len(p.weights) && p.remaining > 0; task++ {
		ready = append(ready, task)
	}
	return ready
}

func (p *weightedPolicy) ComputeDebt(task int) float64 {
	return float64(p.jobCounts[task]) / float64(p.weights[task])
}

func (p *weightedPolicy) PlanJob(task int) struct{} {
	p.jobCounts[task]++
	p.remaining--
	return struct{}{}
}

func (p *weightedPolicy) RunJob(context.Context, int, struct{}) error { return p.err }

func TestJobsFollowWeights(t *testing.T) {
	p := &weightedPolicy{weights: []int{1, 3, 6}, jobCounts: make([]int, 3), remaining: 100}
	err := Run(t.Context(), p)
	if expected := []int{10, 30, 60}; err != nil || !slices.Equal(p.jobCounts, expected) {
		t.Errorf("the tasks got %v jobs with error %v, expected %v", p.jobCounts, err, expected)
	}
}

func TestAnErrorEndsTheRun(t *testing.T) {
	p := &weightedPolicy{weights: []int{1}, jobCounts: []int{0}, remaining: 1 << 30, err: errors.New("no worker")}
	if err := Run(t.Context(), p); !errors.Is(err, p.err) {
		t.Errorf("the error is %v, expected %v", err, p.err)
	}
}
