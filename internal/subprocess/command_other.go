//go:build !unix

package subprocess

import "os/exec"

// killTogether does nothing here. What a worker starts ends by itself within seconds.
func killTogether(*exec.Cmd) {}
