package stdlib

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// A Hook is a conversion to an interface that the standard library makes at run time, by a type
// assertion, a type switch, errors.As or reflection. It makes further methods of a value callable.
type Hook struct {
	// Operand lists the methods of the static type of the value, and Asserted those of the interface.
	Operand, Asserted []string
	// InParts is set if the conversion applies to the fields and elements of a value too.
	InParts bool
}

// hookTable has one line for each hook: "Operand... -> Asserted...".
// TestHooksCoverGoroot derives it from the source of the standard library.
//
//go:embed hooks.txt
var hookTable string

const (
	arrow   = "->"
	anyPart = "*" // in place of Operand, for InParts
)

// LookupHooks returns the hooks whose asserted interface has the named method.
func LookupHooks(method string) []Hook { return hooksByMethod()[method] }

var hooksByMethod = sync.OnceValue(func() map[string][]Hook {
	hooks := map[string][]Hook{}
	for line := range strings.Lines(hookTable) {
		operand, asserted, _ := strings.Cut(line, arrow)
		hook := Hook{Operand: strings.Fields(operand), Asserted: strings.Fields(asserted)}
		if slices.Contains(hook.Operand, anyPart) {
			hook.Operand = nil
			hook.InParts = true
		}
		for _, method := range hook.Asserted {
			hooks[method] = append(hooks[method], hook)
		}
	}
	return hooks
})
