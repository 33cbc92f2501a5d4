package locate

import (
	"fmt"
	"math"
)

// A Formula scores something that a case may do, such as running a line, by
// how many failing and passing cases do it. It is a [flag.Value].
type Formula string

// The formulas.
const (
	Ochiai    Formula = "ochiai"
	Tarantula Formula = "tarantula"
	Jaccard   Formula = "jaccard"
)

func (f Formula) String() string { return string(f) }

// Set picks a formula by its name.
func (f *Formula) Set(name string) error {
	switch named := Formula(name); named {
	case Ochiai, Tarantula, Jaccard:
		*f = named
		return nil
	}
	return fmt.Errorf("want %s, %s or %s", Ochiai, Tarantula, Jaccard)
}

// A tally counts cases by their outcome.
type tally struct{ failed, passed float64 }

func (t tally) plus(failed bool) tally {
	if failed {
		t.failed++
	} else {
		t.passed++
	}
	return t
}

// score is from 0 to 1. It is 1 for what every failing case does, and no passing one.
func (f Formula) score(with, all tally) float64 {
	if with.failed == 0 {
		return 0
	}
	switch f {
	case Tarantula:
		failing := with.failed / all.failed
		return failing / (failing + with.passed/max(all.passed, 1))
	case Jaccard:
		return with.failed / (all.failed + with.passed)
	}
	return with.failed / math.Sqrt(all.failed*(with.failed+with.passed))
}
