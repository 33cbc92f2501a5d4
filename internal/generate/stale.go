package generate

import "github.com/randgen/randgen/internal/load"

// Stale returns what "randgen -check" finds in the directory of a package that
// was planned with KeepFuzz.
func (p *Plan) Stale() ([]Change, error) {
	out, err := p.output()
	if err != nil {
		return nil, err
	}
	return Changes(out.Files)
}

// StaleProp returns what "randgen -check" finds in a module's copy of package prop.
func StaleProp(module *load.Module) ([]Change, error) {
	files, err := propFiles(module)
	if err != nil {
		return nil, err
	}
	return Changes(files)
}

// Reason says in what way the file on disk is stale.
func (c Change) Reason() string {
	switch {
	case c.Old == nil:
		return "missing"
	case c.Previous != nil:
		return "an unedited stub is out of date"
	case c.Content == nil:
		return "no longer needed"
	}
	return "out of date"
}
