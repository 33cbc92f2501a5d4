// Package subprocess starts the commands that randgen must be able to stop.
package subprocess

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Environment returns this process's, without the user's settings for plain tests.
func Environment() []string {
	return slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "RANDGEN_") })
}

// Command returns a command that ends with ctx, together with what it has
// started, and that has the [Environment].
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = Environment()
	cmd.WaitDelay = time.Second
	killTogether(cmd)
	return cmd
}
