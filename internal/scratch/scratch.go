// Package scratch makes a temporary directory that goes away even if randgen is killed.
//
// The directory belongs to a janitor: this program, started again. The janitor's
// input closes when its parent ends in any way, and then it removes the directory.
// It removes only the one that it has made itself.
package scratch

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/randgen/randgen/internal/subprocess"
)

const janitorVariable = "RANDGEN_JANITOR"

func makeDirectory() (string, error) { return os.MkdirTemp("", "randgen-") }

// New returns an empty directory, and what removes it. The program's main function must call [ServeIfJanitor].
func New() (dir string, remove func(), err error) {
	ctx, dismiss := context.WithCancel(context.Background())
	dir, wait := startJanitor(ctx)
	if dir == "" { // Doing without one costs little, and names the cause if no directory can be made.
		dir, err = makeDirectory()
	}
	remove = func() {
		os.RemoveAll(dir)
		dismiss()
		wait()
	}
	if err != nil {
		remove()
		return "", nil, err
	}
	return dir, remove, nil
}

// startJanitor returns the janitor's directory or "", and what waits for its end.
func startJanitor(ctx context.Context) (dir string, wait func()) {
	program, _ := os.Executable() // Start fails without it
	cmd := subprocess.Command(ctx, program)
	cmd.Env = append(cmd.Env, janitorVariable+"=1")
	_, inErr := cmd.StdinPipe() // cmd holds it open
	out, outErr := cmd.StdoutPipe()
	if inErr != nil || outErr != nil || cmd.Start() != nil {
		return "", func() {}
	}
	line, _ := bufio.NewReader(out).ReadString(0)
	return strings.TrimSuffix(line, "\x00"), func() { cmd.Wait() }
}

// ServeIfJanitor returns at once, unless this process is a janitor.
func ServeIfJanitor() {
	if os.Getenv(janitorVariable) == "" {
		return
	}
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	dir, err := makeDirectory()
	if err != nil {
		os.Exit(2)
	}
	fmt.Print(dir, "\x00")
	io.Copy(io.Discard, os.Stdin)
	// A worker or a build may go on for a moment, and write there again.
	const quiet, most = 2 * time.Second, time.Minute
	for start, seen := time.Now(), time.Now(); time.Since(seen) < quiet && time.Since(start) < most; time.Sleep(quiet / 20) {
		if _, err := os.Lstat(dir); err == nil {
			os.RemoveAll(dir)
			seen = time.Now()
		}
	}
	os.Exit(0)
}
