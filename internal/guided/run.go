// Package guided runs a probe-guided search for failures, and reports
// how near it came to each boundary. It shares the time among the tests, and adds up what their workers report.
package guided

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/load"
)

// A packageBuild is one package, ready to be built.
type packageBuild struct {
	real  *harness.Program
	small *lowered // or nil
	notes []string
}

// Run prepares, builds and searches packages, with dir for scratch files.
// If ctx ends before the search has begun, it returns that error.
func Run(ctx context.Context, pkgs []*load.Package, dir string, opts Options) ([]*Result, error) {
	builds, err := generate.Each(pkgs, generate.Options{KeepFuzz: true}, func(plan *generate.Plan) (_ *packageBuild, err error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s := new(packageBuild)
		if s.real, err = harness.Prepare(plan, nil); err == nil && opts.Small && len(s.real.Tests) > 0 {
			s.small, err = prepareLowered(plan)
		}
		return s, err
	})
	if err != nil {
		return nil, err
	}
	if err := buildAll(ctx, builds, dir); err != nil {
		return nil, err
	}

	var programs []*harness.Program
	for _, s := range builds {
		programs = append(programs, s.real)
	}
	for _, s := range builds {
		if s.small != nil {
			programs = append(programs, s.small.Program)
		}
	}
	results, err := search(ctx, programs, opts)
	if err != nil {
		return nil, err
	}
	for i, s := range builds {
		results[i].Notes = append(results[i].Notes, s.notes...)
		if s.small == nil {
			continue
		}
		if err := results[i].confirm(ctx, results[slices.Index(programs, s.small.Program)], s.small.limits); err != nil {
			return nil, fmt.Errorf("confirming a failure at the real size: %w", err)
		}
	}
	return results[:len(builds)], nil
}

func buildAll(ctx context.Context, builds []*packageBuild, dir string) error {
	builds = slices.DeleteFunc(slices.Clone(builds), func(s *packageBuild) bool { return len(s.real.Tests) == 0 })
	if len(builds) == 0 {
		return nil
	}
	// The first build compiles what all share, which parallel ones would each do.
	if err := builds[0].build(ctx, dir); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range builds[1:] {
		group.Go(func() error { return s.build(ctx, dir) })
	}
	return group.Wait()
}

func (s *packageBuild) build(ctx context.Context, dir string) error {
	err := s.real.Build(ctx, dir)
	if err == nil && s.small != nil && s.small.Build(ctx, dir) != nil {
		s.small, s.notes = nil, []string{"the package does not compile with its limits lowered"}
	}
	return err
}
