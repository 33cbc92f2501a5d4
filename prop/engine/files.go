package engine

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

const (
	// caseDirectoryName is the working directory of a case that uses files, in the worker's directory.
	caseDirectoryName = "case"
	maxDiskBytes      = 256 << 20 // of one case
)

// getDirectoryPrefix returns how the paths of the directories of this test binary's workers start.
var getDirectoryPrefix = sync.OnceValue(func() string {
	parent, _ := filepath.Abs(os.TempDir()) // an empty result would still give a prefix that nothing else has
	// The go command removes its own directory, however the test binary ends.
	if path, _ := os.Executable(); strings.HasPrefix(filepath.Base(filepath.Dir(filepath.Dir(path))), "go-build") {
		parent = filepath.Dir(path)
	}
	prefix := filepath.Join(parent, fmt.Sprintf("randgen-worker-%x-", rand.Uint64()))
	if system.removeAtExit != nil {
		system.removeAtExit(prefix)
	}
	return prefix
})

// makeWorkerDirectory makes a directory in parent or, if that is "", one that is removed however this process ends.
func makeWorkerDirectory(parent string) (string, error) {
	if parent != "" {
		return os.MkdirTemp(parent, "randgen-worker-")
	}
	return os.MkdirTemp(filepath.Split(getDirectoryPrefix()))
}

// CanUseFiles reports whether the kernel confines the file system calls of the case to its worker's directory.
func (c *Case) CanUseFiles() bool { return c.Isolated && thisWorker != nil && thisWorker.confinesFiles }

// UsesFiles reports whether EnterDirectory has been called.
func (c *Case) UsesFiles() bool { return c.journal != nil && c.journal.load(filesWord) != 0 }

// EnterDirectory makes a new, empty directory the working and the home directory. It is removed when the case ends. It needs CanUseFiles.
func (c *Case) EnterDirectory() error {
	directory := filepath.Join(thisWorker.Writable[0], caseDirectoryName)
	c.MarkStateful()
	c.journal.store(filesWord, 1)
	system.limitFileSize(maxDiskBytes)
	os.Setenv("HOME", directory)
	for _, kind := range []string{"CACHE", "CONFIG", "DATA", "STATE"} {
		os.Unsetenv("XDG_" + kind + "_HOME")
	}
	if err := os.Mkdir(directory, 0o700); err != nil {
		return err
	}
	return os.Chdir(directory)
}

// removeCaseFiles removes all that a case has made. If that fails, so does the next EnterDirectory.
// The working directory stays the removed one, so that a goroutine that is left behind finds no file.
func removeCaseFiles(j *journal) {
	entries, _ := os.ReadDir(thisWorker.Writable[0])
	for _, entry := range entries {
		if name := entry.Name(); name != journalName && name != outputName {
			removeTree(filepath.Join(thisWorker.Writable[0], name))
		}
	}
	j.store(filesWord, 0)
}

// removeTree is os.RemoveAll for directories that may have any mode.
func removeTree(root string) {
	if os.RemoveAll(root) == nil {
		return
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	os.RemoveAll(root)
}

// The texts of the errors that a path or the machine causes, whatever the code that gets them.
var pathErrorPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)panic: .*(: (no such file or directory|(is|not) a directory|file exists|invalid argument|permission denied|file name too long)|matches no files)|` +
		`file too large|too many open files|no space left on device|disk quota exceeded`)
})

// excuseFailure discards a case in which a call was denied, which passes on an error of the file system as a panic, or whose panic is allowed.
func (j *journal) excuseFailure(result Result) Result {
	switch {
	case j.load(deniedWord) != 0 && result.Status != Denied:
		result.Reason = deniedReason
	case j.load(filesWord) != 0 && result.Failure != nil && pathErrorPattern().MatchString(result.Failure.Message):
		result.Reason = "every call failed with an error of the file system"
	case j.load(mayPanicWord) != 0 && result.endsInPanicCall():
		result.Reason = "every case ended in a call of panic"
	default:
		return result
	}
	result.Running = result.EndsProcess()
	result.Status, result.Failure = Discarded, nil
	return result
}
