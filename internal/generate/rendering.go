package generate

import (
	"errors"
	"fmt"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/cache"
	"github.com/randgen/randgen/internal/load"
)

// A rendering is all that the output needs of a plan. It does not depend on the generated files on disk, so it can be cached.
type rendering struct {
	// Files are those that the plan writes or removes, apart from obsolete generated ones.
	Files []codegen.File
	// Sources are the names of the files that were analysed.
	Sources []string
	Orphans []string
	Tallies []codegen.Tally
	// IsUntouched is as in Plan.
	IsUntouched bool
}

// errUntouched keeps an excluded package that does not compile out of the cache, since the cause may pass.
var errUntouched = errors.New("the package does not compile")

// renderPackage plans pkg, unless the cache has the result. The options must have been resolved for it.
func renderPackage(pkg *load.Package, opts Options) (*rendering, error) {
	computeKey := func() (cache.Key, error) {
		key, err := pkg.Key()
		return cache.NewKey(key, opts), err
	}
	r, err := cache.Default().Memoize(computeKey, func() (*rendering, error) {
		plan, err := newPlan(pkg, opts)
		if err != nil {
			return nil, err
		}
		if plan.isUntouched {
			return nil, errUntouched
		}
		return plan.render()
	})
	if errors.Is(err, errUntouched) {
		return &rendering{IsUntouched: true}, nil
	}
	return r, err
}

func (p *Plan) render() (*rendering, error) {
	if p.isUntouched {
		return &rendering{IsUntouched: true}, nil
	}
	files, err := p.testFiles()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Package.Path, err)
	}
	r := &rendering{Orphans: p.orphans()}
	for _, file := range files {
		if !file.Stubs {
			file.Content = codegen.AddChecksums(file.Source, file.Content)
		}
		r.Files = append(r.Files, file)
	}
	if p.Suite != nil {
		r.Tallies = []codegen.Tally{p.Suite.Tally()}
		for _, file := range p.Analysis.Files {
			r.Sources = append(r.Sources, file.Name)
		}
	}
	return r, nil
}
