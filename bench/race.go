//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/randgen/randgen/internal/zoo"
)

// racePeers runs every tool on every bug, and prints the standings.
func (b *bench) racePeers(ctx context.Context) error {
	bugs, err := b.readBugs(func(c zoo.Case) bool { return b.cases.MatchString(c.Group + "/" + c.Name) })
	if err != nil {
		return err
	}
	tools := b.selectedTools()
	if len(bugs) == 0 || len(tools) == 0 {
		return errors.New("-case and -tool must each match something")
	}
	s := standings{bugs: bugs}
	var entrants []entrant
	for _, t := range tools {
		lines, err := b.writtenLines(t, bugs)
		if err != nil {
			return err
		}
		log.Printf("building %s", t.name)
		module, err := b.install(ctx, t, bugs)
		if err != nil {
			return err
		}
		entrants = append(entrants, entrant{t, module})
		s.columns = append(s.columns, column{name: t.name, lines: lines, attempts: make([]attempt, len(bugs))})
	}
	err = onEachCore(ctx, len(bugs), func(ctx context.Context, i int) (err error) {
		log.Printf("racing on %s", bugs[i].Name)
		for j, e := range entrants {
			if s.columns[j].attempts[i], err = b.medianTrial(ctx, e, bugs[i].Name); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		s.print(b.out)
	}
	return err
}

func (b *bench) readBugs(keep func(zoo.Case) bool) ([]zoo.Case, error) {
	bugs, err := zoo.Read(filepath.Join(b.root, "testdata", "zoo", "*", "*.txtar"))
	return slices.DeleteFunc(bugs, func(c zoo.Case) bool { return c.Buggy == nil || !keep(c) }), err
}

// medianTrial returns the middle one of the trials with each seed. It stops once most have missed.
func (b *bench) medianTrial(ctx context.Context, e entrant, bug string) (attempt, error) {
	var hits []attempt
	for seed := 1; seed <= b.seeds; seed++ {
		a, err := b.trial(ctx, e, bug, seed)
		if a.found {
			hits = append(hits, a)
		}
		if hopeless := len(hits)+b.seeds-seed <= b.seeds/2; err != nil || hopeless {
			return a, err
		}
	}
	slices.SortFunc(hits, func(x, y attempt) int { return cmp.Compare(x.elapsed, y.elapsed) })
	return hits[b.seeds/2], nil
}

// onEachCore does n jobs, one at a time on each core. What a job starts stays on its core.
func onEachCore(ctx context.Context, n int, do func(context.Context, int) error) error {
	cores, err := usableCores()
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for _, c := range cores {
		group.Go(func() error {
			if err := c.occupy(); err != nil {
				return fmt.Errorf("moving to core %d: %w", c, err)
			}
			for i := int(taken.Add(1)); i <= n; i = int(taken.Add(1)) {
				if err := do(ctx, i-1); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
