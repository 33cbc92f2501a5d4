package prop_test

import (
	"errors"
	"testing"

	"github.com/randgen/randgen/prop"
)

// A level reaches the state 3 only through Raise, Copy and Raise again.
type level struct{ state int }

func newLevel() level         { return level{} }
func newLevelPointer() *level { return &level{} }

func (l level) Raise() (level, error) {
	if l.state%2 == 1 {
		return level{}, errors.New("the state is odd")
	}
	return level{l.state + 1}, nil
}

func (l *level) Copy() *level { return &level{l.state + l.state%2} }

func genLevel(name string, constructor any) func(*prop.Source) *level {
	return func(s *prop.Source) *level {
		m := prop.NewMachine[*level](s)
		m.New(name, constructor, nil)
		m.Call("Raise", level.Raise, nil)
		m.Call("Copy", (*level).Copy, nil)
		return m.Run()
	}
}

func init() {
	for name, constructor := range map[string]any{"newLevel": newLevel, "newLevelPointer": newLevelPointer} {
		pastable[name] = "planted"
		fixtures[name] = func(t *testing.T) {
			type args struct{ l level }
			gen := func(s *prop.Source) args { return prop.Draw[args](s, prop.From(genLevel(name, constructor))) }
			prop.Check(t, gen, func(_ *prop.T, in args) { failIf(in.l.state == 3) }, prop.Law("crash", "F", "failIf(l.state == 3)"))
		}
	}
}
