package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// A directoryPool lends paths to scripts. The keys of the build cache hold the directory of a
// package, so scripts that run at the same path compile the copied runtime only once.
type directoryPool struct {
	sync.Mutex
	parent string
	size   int
	free   []string
}

func newDirectoryPool(t *testing.T) *directoryPool {
	parent, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return &directoryPool{parent: parent}
}

// moveScript moves the files of a script to a path of the pool until the script ends.
func (pool *directoryPool) moveScript(env *testscript.Env) error {
	original := env.WorkDir
	path := pool.take()
	if err := os.Rename(original, path); err != nil {
		return err
	}
	for i, variable := range env.Vars {
		env.Vars[i] = strings.ReplaceAll(variable, original, path)
	}
	env.Cd = path
	env.Defer(func() {
		if os.Rename(path, original) == nil { // testscript removes it from there
			pool.release(path)
		}
	})
	return nil
}

func (pool *directoryPool) take() string {
	pool.Lock()
	defer pool.Unlock()
	if len(pool.free) == 0 {
		pool.size++
		return filepath.Join(pool.parent, "work"+strconv.Itoa(pool.size))
	}
	path := pool.free[0]
	pool.free = pool.free[1:]
	return path
}

func (pool *directoryPool) release(path string) {
	pool.Lock()
	defer pool.Unlock()
	pool.free = append(pool.free, path)
}
