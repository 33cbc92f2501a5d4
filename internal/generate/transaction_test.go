package generate

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
)

func TestInterruptedApplyChangesNothing(t *testing.T) {
	directory := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := applyUntilCanceled(ctx, []Change{{Path: filepath.Join(directory, "a/b.go"), Content: []byte("new")}})
	if !errors.Is(err, errInterrupted) {
		t.Errorf("error = %v, expected %v", err, errInterrupted)
	}
	if diff := cmp.Diff(map[string]string{".": ""}, tree(t, directory)); diff != "" {
		t.Errorf("(-expected +got):\n%s", diff)
	}
}

func TestRemoveStagedFilesKeepsUserFiles(t *testing.T) {
	directory := t.TempDir()
	if err := os.CopyFS(directory, fstest.MapFS{stagedPrefix + rand.Text(): {}, stagedPrefix + "notes": {}}); err != nil {
		t.Fatal(err)
	}
	RemoveStagedFiles([]string{directory})
	if diff := cmp.Diff(map[string]string{".": "", stagedPrefix + "notes": ""}, tree(t, directory)); diff != "" {
		t.Errorf("(-expected +got):\n%s", diff)
	}
}

// Runs under "go generate" share the runtime's directory, and each removes the staged files that it finds.
func TestConcurrentRunsSucceed(t *testing.T) {
	const runCount, fileCount = 8, 20
	directory := t.TempDir()
	changes := []Change{{Path: filepath.Join(directory, "removed.go"), Old: []byte("old")}}
	expected := map[string]string{".": ""}
	for i := range fileCount {
		name := fmt.Sprintf("%d.go", i)
		changes = append(changes, Change{Path: filepath.Join(directory, name), Content: []byte(name)})
		expected[name] = name
	}
	var group errgroup.Group
	for range runCount {
		group.Go(func() error {
			RemoveStagedFiles([]string{directory})
			return Apply(changes)
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(expected, tree(t, directory)); diff != "" {
		t.Errorf("(-expected +got):\n%s", diff)
	}
}

func TestCommitRestagesARemovedFile(t *testing.T) {
	directory := t.TempDir()
	change := Change{Path: filepath.Join(directory, "a.go"), Content: []byte("new")}
	var tx transaction
	staged, err := tx.stage(change.File)
	if err != nil {
		t.Fatal(err)
	}
	RemoveStagedFiles([]string{directory})
	if err := tx.commit(change, staged); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string]string{".": "", "a.go": "new"}, tree(t, directory)); diff != "" {
		t.Errorf("(-expected +got):\n%s", diff)
	}
}
