//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"testing/fstest"
)

func TestSignalDuringWriteLeavesAllFilesOrNone(t *testing.T) {
	const packageCount = 40
	files := fstest.MapFS{"go.mod": {Data: []byte("module m\n\ngo 1.27\n")}}
	for i := range packageCount {
		files[fmt.Sprintf("p%02d/a.go", i)] = &fstest.MapFile{Data: []byte("package p\n\nfunc Divide(n int) int { return 100 / n }\n")}
	}
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			directory := t.TempDir()
			if err := os.CopyFS(directory, files); err != nil {
				t.Fatal(err)
			}
			countFiles := func(pattern string) int {
				paths, _ := filepath.Glob(filepath.Join(directory, pattern))
				return len(paths)
			}
			newRun := func() *exec.Cmd {
				cmd := exec.Command("randgen", "./...")
				cmd.Dir = directory
				return cmd
			}
			run := newRun()
			if err := run.Start(); err != nil {
				t.Fatal(err)
			}
			exited := make(chan error, 1)
			go func() { exited <- run.Wait() }()
			for len(exited) == 0 && countFiles("p00/.randgen-*") == 0 {
			}
			run.Process.Signal(signal) // fails if the run has ended, which the checks below allow
			<-exited
			if signal == syscall.SIGKILL {
				if output, err := newRun().CombinedOutput(); err != nil {
					t.Fatalf("the next run failed: %v\n%s", err, output)
				}
			}
			if count := countFiles("*/.randgen-*") + countFiles("internal/randgen/prop/.randgen-*"); count > 0 {
				t.Errorf("%d staged files remain", count)
			}
			if count := countFiles("*/a_randgen_test.go"); count != 0 && count != packageCount {
				t.Errorf("%d generated files exist, expected 0 or %d", count, packageCount)
			}
		})
	}
}
