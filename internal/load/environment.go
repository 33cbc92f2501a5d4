package load

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// inheritedFlags are the flags of GOFLAGS that select source files and module versions, or limit
// resources. Any other flag can change what the go command prints or how it instruments a build.
var inheritedFlags = []string{"tags", "mod", "modfile", "modcacherw", "p"}

// NormalizeGoEnvironment sets the environment of this process so that the output of
// the go commands that it starts depends only on the code that the user has selected.
func NormalizeGoEnvironment() error {
	flags := os.Getenv("GOFLAGS")
	if flags == "" {
		flags = readGoSetting("", "GOFLAGS") // from "go env -w"
	}
	return errors.Join(
		os.Setenv("GOFLAGS", filterGoFlags(flags)),
		os.Setenv("GOPACKAGESDRIVER", "off"), // otherwise go/packages may run another program in place of go list
	)
}

// goFlagsField matches a field of GOFLAGS, which may be quoted as a whole, and captures the flag's name.
var goFlagsField = regexp.MustCompile(`'--?([^=']*)[^']*'|"--?([^="]*)[^"]*"|--?([^=\s]*)\S*|\S+`)

// filterGoFlags returns the inherited flags of a GOFLAGS value. The result is
// never empty, because an empty variable does not override "go env -w".
func filterGoFlags(flags string) string {
	kept := []string{"-buildvcs=false"}
	for _, match := range goFlagsField.FindAllStringSubmatch(flags, -1) {
		if slices.Contains(inheritedFlags, cmp.Or(match[1:]...)) {
			kept = append(kept, match[0])
		}
	}
	return strings.Join(kept, " ")
}

// readGoSetting returns the values of variables of "go env" in dir, one on each line. It returns "" if the
// go command fails, which the next go command reports.
func readGoSetting(dir string, names ...string) string {
	// The flags of go env are explicit because GOFLAGS applies to it too.
	cmd := exec.Command("go", append([]string{"env", "-json=false", "-changed=false", "-u=false", "-w=false"}, names...)...)
	cmd.Dir = dir
	output, _ := cmd.Output()
	return strings.TrimSpace(string(output))
}
