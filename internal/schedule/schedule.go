// Package schedule shares the cores among the tasks of a search, one job at a time.
package schedule

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Policy decides which tasks deserve another job. Its methods other than RunJob are called with its lock held.
type Policy[Task, Job any] interface {
	sync.Locker
	// ListReady returns the tasks that may start a job now.
	ListReady() []Task
	// ComputeDebt returns the share of the budget that a task has had, relative to what it deserves.
	ComputeDebt(Task) float64
	// PlanJob returns the next job of a task, and notes that it is running.
	PlanJob(Task) Job
	RunJob(context.Context, Task, Job) error
}

// Run gives each idle core to the ready task with the least debt, until none is ready and no job is
// running. It returns the first error of a job, but none once ctx has ended.
func Run[Task, Job any](ctx context.Context, policy Policy[Task, Job]) error {
	jobEnded := sync.NewCond(policy)
	runningCount := 0
	group, ctx := errgroup.WithContext(ctx)
	runJobs := func() error {
		policy.Lock()
		defer policy.Unlock()
		for ctx.Err() == nil {
			ready := policy.ListReady()
			if len(ready) == 0 && runningCount == 0 {
				break
			} else if len(ready) == 0 {
				jobEnded.Wait()
				continue
			}
			task := slices.MinFunc(ready, func(a, b Task) int { return cmp.Compare(policy.ComputeDebt(a), policy.ComputeDebt(b)) })
			job := policy.PlanJob(task)
			runningCount++
			policy.Unlock()
			err := policy.RunJob(ctx, task, job)
			policy.Lock()
			runningCount--
			jobEnded.Broadcast()
			if err != nil && ctx.Err() == nil {
				return err
			}
		}
		return nil
	}
	for range runtime.GOMAXPROCS(0) {
		group.Go(runJobs)
	}
	return group.Wait()
}
