//go:build unix

package subprocess

import (
	"os/exec"
	"syscall"
)

// killTogether makes cancelling cmd end the processes that it has started too.
func killTogether(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
