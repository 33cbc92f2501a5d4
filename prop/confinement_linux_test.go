//go:build amd64 || arm64

package prop_test

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/randgen/randgen/prop"
)

// The fixtures here have no static barrier. Each effect is aimed at what its test has set up.

var effects = map[string]func(directory string) error{
	"write":  func(directory string) error { return os.WriteFile(filepath.Join(directory, "marker"), nil, 0o600) },
	"mkdir":  func(directory string) error { return os.Mkdir(filepath.Join(directory, "marker"), 0o700) },
	"remove": func(directory string) error { return os.Remove(filepath.Join(directory, "existing")) },
	"rename": func(directory string) error {
		return os.Rename(filepath.Join(directory, "existing"), filepath.Join(os.TempDir(), "moved"))
	},
	"truncate": func(directory string) error { return os.Truncate(filepath.Join(directory, "existing"), 0) },
	"chmod":    func(directory string) error { return os.Chmod(filepath.Join(directory, "existing"), 0o400) },
	"relative": func(directory string) error {
		return errors.Join(os.Chdir(directory), os.WriteFile("marker", nil, 0o600))
	},
	"program": func(directory string) error { return exec.Command("touch", filepath.Join(directory, "marker")).Run() },
	"signal":  func(string) error { return syscall.Kill(os.Getppid(), syscall.SIGTERM) },
	"socket": func(string) error {
		connection, err := net.Dial("tcp", os.Getenv("PROP_ADDRESS"))
		if err == nil {
			connection.Close()
		}
		return err
	},
}

func init() {
	newFixture := func(opts ...prop.Option) func(*testing.T) {
		return forEachByte(func(_ *prop.Source, n uint8) {
			if n != 255 {
				return
			}
			if err := effects[os.Getenv("PROP_EFFECT")](os.Getenv("PROP_DIRECTORY")); err != nil {
				panic(err) // a denial must not be taken for this failure
			}
		}, opts...)
	}
	fixtures["confined"] = newFixture()
	fixtures["unconfined"] = newFixture(prop.Unconfined())
}

// runEffect reports whether an effect reached the directory or the loopback listener of the test.
func runEffect(t *testing.T, fixture, effect string) (output string, reached bool) {
	directory := t.TempDir()
	existing := filepath.Join(directory, "existing")
	if err := os.WriteFile(existing, []byte("data"), 0o600); err != nil {
		t.Fatal(err)
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	output = runFixture(t, fixture, inWorker, "PROP_EFFECT="+effect, "PROP_DIRECTORY="+directory, "PROP_ADDRESS="+listener.Addr().String())
	listener.SetDeadline(time.Now().Add(50 * time.Millisecond))
	_, acceptErr := listener.Accept()
	entries, _ := os.ReadDir(directory)
	info, statErr := os.Stat(existing)
	return output, acceptErr == nil || len(entries) != 1 || statErr != nil || info.Size() != 4 || info.Mode().Perm() != 0o600
}

func TestKernelStopsEffects(t *testing.T) {
	for effect := range effects {
		t.Run(effect, func(t *testing.T) {
			t.Parallel()
			output, reached := runEffect(t, "confined", effect)
			wantOutput(t, output, "a call tried to reach outside the worker", "--- PASS")
			if reached {
				t.Errorf("the effect left the worker:\n%s", output)
			}
		})
	}
}

// This also shows that runEffect can see each effect.
func TestUnconfinedWorkerHasEffects(t *testing.T) {
	for _, effect := range []string{"write", "chmod", "program", "socket"} {
		if output, reached := runEffect(t, "unconfined", effect); !reached || strings.Contains(output, "reach outside") {
			t.Errorf("%s had no effect:\n%s", effect, output)
		}
	}
}
