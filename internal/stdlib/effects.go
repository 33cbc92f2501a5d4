package stdlib

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// An Effect is what using a function, method or variable does besides computing results.
type Effect struct {
	Flags EffectFlags
	// Description is a verb phrase such as "uses the network". It is set if Flags has External or Internal.
	Description string
}

// EffectFlags is a set of kinds of effect.
type EffectFlags uint16

// The kinds of effect.
const (
	External       EffectFlags = 1 << iota // reaches beyond the memory of the process
	Internal                               // changes state that the whole process shares
	Modifies                               // is External, and changes the outside world where others only read it
	WritesState                            // is Internal, and writes the state variable of its package; see GetStateVariable
	ReadsState                             // reads that variable
	Prints                                 // writes to standard output, standard error or the log
	Varies                                 // reads the clock or a global source of randomness
	Spawns                                 // starts a goroutine
	WritesRegistry                         // stores a callback in a registry of its package
	ReadsRegistry                          // calls the callbacks in that registry
	SetsLogHandler                         // installs the default handler of log/slog
	Asserts                                // converts a value to an interface type that the caller chooses
	Files                                  // is External, and only uses the file system
	Reflects                               // converts the fields and elements of a value too
)

// Patterns is a space-separated list of glob patterns, in which a method is written Type.Method.
type Patterns string

// Match reports whether name matches one of the patterns.
func (p Patterns) Match(name string) bool {
	for pattern := range strings.FieldsSeq(string(p)) {
		if pattern[0] != '*' && pattern[0] != '[' && pattern[0] != '?' && !strings.HasPrefix(name, pattern[:1]) {
			continue // as most do, for less than path.Match costs
		}
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
	}
	return false
}

// An effectRule gives an effect to the names that match its patterns.
type effectRule struct {
	effect   Effect
	patterns Patterns
}

// LookupEffect returns the effect of name, as in "Open" or "File.Close", in the package at pkgPath.
// A name that the tables do not cover is External, so that a new Go release adds no effect
// unnoticed. Listed is false for such a name if the tables cover other names of its package.
func LookupEffect(pkgPath, name string) (effect Effect, listed bool) {
	effect, listed = lookupRule(pkgPath, name)
	if modifiers[pkgPath].Match(name) {
		effect.Flags |= Modifies
	}
	if stateReaders[pkgPath].Match(name) {
		effect.Flags |= ReadsState
	}
	return effect, listed
}

func lookupRule(pkgPath, name string) (effect Effect, listed bool) {
	for _, rule := range effectRules[pkgPath] {
		if rule.patterns.Match(name) {
			return rule.effect, true
		}
	}
	switch {
	case slices.Contains(harmlessPackages, pkgPath):
		return harmless, true
	case effectRules[pkgPath] != nil:
		return Effect{External, "uses " + pkgPath + "." + name + ", which is not known to be harmless"}, false
	}
	return Effect{External, "uses package " + pkgPath + ", which is not known to be harmless"}, true
}

// LookupMethodEffect returns the External effect, if there is one, that the tables give
// by name to a method of any type of the package at pkgPath.
func LookupMethodEffect(pkgPath, method string) (effect Effect, found bool) {
	for _, rule := range effectRules[pkgPath] {
		for pattern := range strings.FieldsSeq(string(rule.patterns)) {
			_, methodPattern, isMethod := strings.Cut(pattern, ".")
			if isMethod && methodPattern != "*" && rule.effect.Flags&External != 0 && Patterns(methodPattern).Match(method) {
				return rule.effect, true
			}
		}
	}
	return harmless, false
}

// randomReader is the variable from which the crypto packages draw randomness.
const randomReader = "crypto/rand.Reader"

// ListVariablesCalled returns the exported variables, as "path.Name", whose
// contents the named function of the package at pkgPath calls.
func ListVariablesCalled(pkgPath, name string) []string {
	effect, _ := LookupEffect(pkgPath, name)
	if effect.Flags&Varies != 0 && (strings.HasPrefix(pkgPath, "crypto/") || pkgPath == "uuid") {
		return []string{randomReader}
	}
	if effect.Flags&ReadsRegistry != 0 && pkgPath == "flag" {
		return []string{"flag.CommandLine", "flag.Usage"}
	}
	return nil
}

// GetStateVariable names the variable, real or notional, that stands for the settings of the package at pkgPath.
func GetStateVariable(pkgPath string) string {
	return cmp.Or(stateVariables[pkgPath], path.Base(pkgPath)+".settings")
}

// LookupLinkname returns the effect of the symbol, as in "runtime.memhash", to which a go:linkname directive binds a function.
func LookupLinkname(symbol string) Effect {
	description := "calls the linked symbol " + symbol
	switch {
	case computingSymbols.Match(symbol):
		return Effect{Internal, description}
	case varyingSymbols.Match(symbol):
		return Effect{Internal | Varies, description}
	}
	return Effect{External, description + ", which is not known to be harmless"}
}
