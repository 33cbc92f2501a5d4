//go:build unix

package agent

import (
	"os"
	"slices"
	"strings"
)

var (
	// initialEnvironment is that of this process when the agent was initialised. A worker inherits the program's.
	initialEnvironment []string
	// appliedChanges is the last argument of applyEnvironmentChanges.
	appliedChanges string
)

// formatEnvironmentChanges returns "NAME" for each variable that has been unset or changed,
// and then "NAME=value" for each that has been set. A NUL byte follows each entry.
func formatEnvironmentChanges() string {
	current := os.Environ()
	if slices.Equal(current, initialEnvironment) {
		return ""
	}
	var changes strings.Builder
	for _, entry := range initialEnvironment {
		if name, _, _ := strings.Cut(entry, "="); !slices.Contains(current, entry) {
			changes.WriteString(name + "\x00")
		}
	}
	for _, entry := range current {
		if !slices.Contains(initialEnvironment, entry) {
			changes.WriteString(entry + "\x00")
		}
	}
	return changes.String()
}

// applyEnvironmentChanges sets the environment to the initial one with a result of formatEnvironmentChanges.
func applyEnvironmentChanges(changes string) {
	if changes == appliedChanges {
		return
	}
	appliedChanges = changes
	os.Clearenv()
	for _, entry := range slices.Concat(initialEnvironment, strings.Split(changes, "\x00")) {
		if name, value, isSet := strings.Cut(entry, "="); isSet {
			os.Setenv(name, value)
		} else {
			os.Unsetenv(name)
		}
	}
}
