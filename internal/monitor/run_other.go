//go:build !unix

package monitor

// Run returns an error, since the agent needs a Unix system.
func Run(*Options) (exitCode int, err error) { return 0, errUnsupportedSystem }

// RunIfTool does nothing.
func RunIfTool() {}
