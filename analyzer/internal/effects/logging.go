package effects

import (
	"golang.org/x/tools/go/ssa"
)

// logging follows the default handler of log/slog. Generated tests silence the
// console and package log, but not a handler that the program has installed.
type logging struct {
	handlers *node // all that any function installs
	// redirected is set if code that runs before the tests installs one.
	redirected bool
}

// detectLogHandler comes after the traits have spread.
func (a *analysis) detectLogHandler() {
	for _, fn := range []*ssa.Function{a.pkg.Func("init"), a.pkg.Func("TestMain")} {
		if f := a.sources[fn]; f != nil && f.runs.traits&setsLogHandler != 0 {
			a.logging.redirected = true
		}
	}
}

// findExternalLogging describes the effect of code, if what it logs may leave the process.
func (a *analysis) findExternalLogging(code reach) string {
	effect := a.getReach(a.logging.handlers, false).External
	if effect == nil || !a.logging.redirected || code.Traits&prints == 0 {
		return ""
	}
	return "may log to a default handler that " + effect.What
}
