//go:build amd64 || arm64

package prop_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/randgen/randgen/prop"
)

// outsideCalls are made by a case that may use files. Each gets a marker file that its test has made outside the worker's directory.
var outsideCalls = map[string]func(marker string) error{
	"relative key": func(marker string) error {
		return os.WriteFile(filepath.Join("store", "../../../..", filepath.Base(filepath.Dir(marker)), "marker"), nil, 0o600)
	},
	"environment": func(string) error { return os.RemoveAll(os.Getenv("PROP_MARKER")) },
	"read":        func(marker string) error { _, err := os.ReadFile(marker); return err },
	"list":        func(marker string) error { _, err := os.ReadDir(filepath.Dir(marker)); return err },
	"rename from": func(marker string) error { return os.Rename(marker, "moved") },
	"rename onto": func(marker string) error {
		return errors.Join(os.WriteFile("new", nil, 0o600), os.Rename("new", marker))
	},
	"hard link":        func(marker string) error { return os.Link(marker, "link") },
	"chown":            func(marker string) error { return os.Chown(marker, -1, os.Getgid()) },
	"symlink write":    throughLink(func(link string) error { return os.WriteFile(link+"/marker", nil, 0o600) }),
	"symlink create":   throughLink(func(link string) error { return os.WriteFile(link+"/new", nil, 0o600) }),
	"symlink remove":   throughLink(func(link string) error { return os.Remove(link + "/marker") }),
	"symlink read":     throughLink(func(link string) error { _, err := os.ReadFile(link + "/marker"); return err }),
	"symlink truncate": throughLink(func(link string) error { return os.Truncate(link+"/marker", 0) }),
	"symlink chmod":    throughLink(func(link string) error { return os.Chmod(link, 0o500) }),
	"symlink chtimes":  throughLink(func(link string) error { return os.Chtimes(link+"/marker", time.Now(), time.Now()) }),
	"symlink parent":   throughLink(func(link string) error { return os.Chmod(link+"/../outside/marker", 0o400) }),
	"worker directory": removeWorkerDirectory,
}

// removeWorkerDirectory checks the name first, since outside a worker the temporary directory is the user's.
func removeWorkerDirectory(string) error {
	directory := os.Getenv("TMPDIR")
	if !strings.Contains(directory, "randgen-worker-") {
		panic("TMPDIR is not a worker's directory: " + directory)
	}
	return os.RemoveAll(directory)
}

// throughLink passes call a symbolic link to the directory of the marker.
func throughLink(call func(link string) error) func(string) error {
	return func(marker string) error {
		if err := os.Symlink(filepath.Dir(marker), "link"); err != nil {
			return nil // the test then misses its denial
		}
		return call("link")
	}
}

// useOwnFiles fails if the working directory has a file, or if the worker may not make, change and lock one there.
func useOwnFiles() error {
	home, _ := os.UserHomeDir()
	if entries, err := os.ReadDir(home); err != nil || len(entries) > 0 {
		return fmt.Errorf("the home directory holds %v: %v", entries, err)
	}
	file, err := os.OpenFile("../key", os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), syscall.Flock(int(file.Fd()), syscall.LOCK_EX), file.Chmod(0o640), file.Close(),
		os.MkdirAll("a/b", 0o700), os.Link("../key", "a/hard"), os.Rename("a/hard", "a/b/file"), os.Symlink("a/b/file", "link"),
		os.Truncate("link", 9), os.Chtimes("link", time.Now(), time.Now()), os.Chmod("a/b", 0))
}

func init() {
	// call runs in each case from firstByte on.
	withFiles := func(firstByte uint8, call func() error) func(*testing.T) {
		return forEachByte(func(s *prop.Source, n uint8) {
			s.RequireFiles("F uses the file system")
			if n >= firstByte && call() != nil {
				panic("the call failed") // a denial must not be taken for this failure
			}
		})
	}
	fixtures["outsideFiles"] = withFiles(255, func() error { return outsideCalls[os.Getenv("PROP_EFFECT")](os.Getenv("PROP_MARKER")) })
	fixtures["ownFiles"] = withFiles(200, useOwnFiles)
	fixtures["failingFiles"] = withFiles(255, func() error { return errors.Join(useOwnFiles(), errors.New("found")) })
	fixtures["waitsWithFiles"] = withFiles(0, func() error {
		err := errors.Join(useOwnFiles(), os.WriteFile("pid", fmt.Append(nil, os.Getpid()), 0o600))
		for pause := syscall.NsecToTimespec(int64(10 * time.Millisecond)); err == nil; _, err = os.Stat("pid") {
			syscall.Nanosleep(&pause, nil)
		}
		return err
	})
}

// describeTree returns the names, modes, sizes and change times below root.
func describeTree(t *testing.T, root string) (description string) {
	err := filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			description += fmt.Sprintln(path, info.Mode(), info.Size(), info.Sys().(*syscall.Stat_t).Ctim)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return description
}

func TestFilesOutsideWorkerAreUnchanged(t *testing.T) {
	for name := range outsideCalls {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			temporary, outside := filepath.Join(root, "temporary"), filepath.Join(root, "outside")
			marker := filepath.Join(outside, "marker")
			if err := errors.Join(os.Mkdir(temporary, 0o700), os.Mkdir(outside, 0o700), os.WriteFile(marker, []byte("data"), 0o600)); err != nil {
				t.Fatal(err)
			}
			before := describeTree(t, outside)
			output := runFixture(t, "outsideFiles", inWorker, "TMPDIR="+temporary, "PROP_EFFECT="+name, "PROP_MARKER="+marker)
			wantOutput(t, output, "a call tried to reach outside the worker by ", "--- PASS")
			if after := describeTree(t, outside); after != before {
				t.Errorf("the files outside the worker are\n%sexpected\n%s", after, before)
			}
			waitUntilEmpty(t, temporary)
		})
	}
}

func TestEachCaseHasItsOwnFiles(t *testing.T) {
	temporary := t.TempDir()
	wantOutput(t, runFixture(t, "ownFiles", inWorker, "TMPDIR="+temporary), "=== RUN   TestFixture\n--- PASS")
	wantOutput(t, runFixture(t, "failingFiles", inWorker, "TMPDIR="+temporary), "panic: the call failed", "t.Chdir(t.TempDir())")
	waitUntilEmpty(t, temporary)
}

func TestFilesNeedConfinedWorker(t *testing.T) {
	wantOutput(t, runFixture(t, "waitsWithFiles"), "F uses the file system, which needs a worker that Landlock and seccomp confine", "--- SKIP")
}

func TestNothingRemainsAfterKill(t *testing.T) {
	for _, victims := range []string{"test", "worker", "test and worker"} {
		t.Run(victims, func(t *testing.T) {
			t.Parallel()
			temporary := t.TempDir()
			cmd := exec.CommandContext(t.Context(), linkTestBinary(t), "-test.run=^TestFixture$", "-test.failfast")
			cmd.Env = append(os.Environ(), "PROP_FIXTURE=waitsWithFiles", inWorker, "TMPDIR="+temporary)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			defer cmd.Wait()
			defer cmd.Process.Kill()
			pidFile, workerID := waitForWorker(t, temporary)
			if strings.Contains(victims, "test") {
				cmd.Process.Kill()
			}
			if strings.Contains(victims, "worker") {
				syscall.Kill(workerID, syscall.SIGKILL)
			}
			for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
				if _, err := os.Stat(filepath.Dir(filepath.Dir(pidFile))); err != nil {
					return
				} else if time.Now().After(deadline) {
					t.Fatalf("the directory of %s remains", pidFile)
				}
			}
		})
	}
}

// waitForWorker returns the file in which the fixture waitsWithFiles has written the ID of its process, and that ID.
func waitForWorker(t *testing.T, temporary string) (path string, id int) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		paths, _ := filepath.Glob(filepath.Join(temporary, "*/case/pid"))
		for _, path := range paths {
			text, _ := os.ReadFile(path)
			if id, err := strconv.Atoi(string(text)); err == nil {
				return path, id
			}
		}
	}
	t.Fatal("no worker wrote its process ID")
	return "", 0
}
