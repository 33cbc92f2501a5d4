package generate

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
)

const stagedPrefix = ".randgen-"

// stagedName matches stagedPrefix followed by a result of rand.Text.
var stagedName = regexp.MustCompile(`^` + regexp.QuoteMeta(stagedPrefix) + `[A-Z2-7]{26,}$`)

// RemoveStagedFiles removes the temporary files that a killed run has left in directories.
// A concurrent run that loses one writes it again. Failures are ignored, since the files are harmless.
func RemoveStagedFiles(directories []string) {
	for _, directory := range directories {
		entries, _ := os.ReadDir(directory)
		for _, entry := range entries {
			if entry.Type().IsRegular() && stagedName.MatchString(entry.Name()) {
				os.Remove(filepath.Join(directory, entry.Name()))
			}
		}
	}
}

var errInterrupted = errors.New("interrupted")

// Apply makes all of the changes, or none, even if a termination signal arrives. No file is ever seen half written.
func Apply(changes []Change) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	return applyUntilCanceled(ctx, changes)
}

func applyUntilCanceled(ctx context.Context, changes []Change) error {
	var tx transaction
	err := tx.run(ctx, changes)
	if err != nil {
		for _, undo := range slices.Backward(tx.undo) {
			err = errors.Join(err, undo())
		}
	}
	return err
}

// A transaction records how to undo each step that it has made.
type transaction struct {
	undo []func() error
}

// run writes every file under a temporary name before it renames any, so that the likely
// failures, a read-only directory and a full disk, come first. Once it renames, it ignores ctx.
func (tx *transaction) run(ctx context.Context, changes []Change) error {
	staged := make([]string, len(changes))
	for i, change := range changes {
		var err error
		staged[i], err = tx.stage(change.File)
		if err != nil {
			return cannotWrite(change.Path, err)
		}
		if ctx.Err() != nil {
			return errInterrupted
		}
	}
	for i, change := range changes {
		if err := tx.commit(change, staged[i]); err != nil {
			return cannotWrite(change.Path, err)
		}
	}
	return nil
}

// stage writes a file's content beside it, under a name that the go command ignores.
func (tx *transaction) stage(file File) (string, error) {
	if file.Content == nil {
		return "", nil
	}
	dir := filepath.Dir(file.Path)
	if err := tx.mkdirAll(dir); err != nil {
		return "", err
	}
	staged := filepath.Join(dir, stagedPrefix+rand.Text())
	tx.undo = append(tx.undo, func() error { return removeIfExists(staged) })
	err := os.WriteFile(staged, file.Content, 0o666)
	if err != nil || file.Previous == nil {
		return staged, err
	}
	info, err := os.Stat(file.Path) // the user's file keeps its permissions
	if err != nil {
		return staged, err
	}
	return staged, os.Chmod(staged, info.Mode().Perm())
}

func (tx *transaction) mkdirAll(dir string) error {
	if exists(dir) {
		return nil
	}
	if err := tx.mkdirAll(filepath.Dir(dir)); err != nil {
		return err
	}
	err := os.Mkdir(dir, 0o777)
	switch {
	case err == nil:
		tx.undo = append(tx.undo, func() error { return os.Remove(dir) })
	case !errors.Is(err, fs.ErrExist): // a concurrent run may have created it
		return err
	}
	return nil
}

func (tx *transaction) commit(change Change, staged string) error {
	var err error
	if change.Content == nil {
		err = removeIfExists(change.Path)
	} else {
		err = tx.rename(staged, change.File)
	}
	if err != nil {
		return err
	}
	tx.undo = append(tx.undo, func() error {
		if change.Old == nil {
			return removeIfExists(change.Path)
		}
		return os.WriteFile(change.Path, change.Old, 0o666)
	})
	return nil
}

// rename moves a staged file to file.Path. It stages the file again whenever a concurrent
// run has removed it, which each run does at most once.
func (tx *transaction) rename(staged string, file File) error {
	for {
		err := os.Rename(staged, file.Path)
		if err == nil || exists(staged) {
			return err
		}
		staged, err = tx.stage(file)
		if err != nil {
			return err
		}
	}
}

func removeIfExists(path string) error {
	err := os.Remove(path)
	if err != nil && !exists(path) {
		return nil
	}
	return err
}

// cannotWrite reports a failure of package os under the file's real name.
func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
