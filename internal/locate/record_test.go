package locate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/zoo"
	"github.com/randgen/randgen/prop/engine"
)

// A recording holds the execution of every candidate for the first failure of a
// planted bug, so that any order and any ranking can be tried without a build.
type recording struct {
	Outline *outline // nil if the search found no failure that shows again
	Failure guided.Failure
	Failing wire.Trace
	Passing [][]uint64
	Trials  map[string]wire.Trace // by requestKey

	bug zoo.Case
	// The lines of file from first to last are the faulty ones.
	file        string
	first, last int
}

func requestKey(r engine.Request) string { return fmt.Sprint(engine.Hash(r.Choices), r.Seed) }

func (r *recording) run(request engine.Request) (wire.Trace, error) {
	if request.Seed == 0 && slices.Equal(request.Choices, r.Failure.Choices) {
		return r.Failing, nil
	}
	execution, ok := r.Trials[requestKey(request)]
	if !ok {
		return execution, fmt.Errorf("the recording of %s is of other candidates; remove it", r.bug.Name)
	}
	return execution, nil
}

// recordingOf reads the recording of a bug from dir, and first makes it if it is not there.
func recordingOf(t *testing.T, bug zoo.Case, dir string) *recording {
	path := filepath.Join(dir, bug.Name+".json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		data = must(json.Marshal(record(t, bug)))
		err = os.WriteFile(path, data, 0o666)
	}
	r := &recording{bug: bug}
	if err := errors.Join(err, json.Unmarshal(data, r)); err != nil {
		t.Fatal(err)
	}
	r.findFault()
	return r
}

func record(t *testing.T, bug zoo.Case) *recording {
	module := t.TempDir()
	if err := zoo.Unpack(module, []zoo.Case{bug}, true); err != nil {
		t.Fatal(err)
	}
	result := must(guided.Run(t.Context(), must(load.Packages(bug.Dir(module))), module, guided.Options{}))[0]
	for _, f := range result.Failures {
		worker := must(result.Program.NewProbedWorker(t.Context(), f.Test.TestID, harness.Confined))
		defer worker.Close()
		run := worker.Trace
		r := &recording{Failure: f, Failing: must(replay(f, run)), Passing: result.Corpus[f.Test.TestID], Trials: map[string]wire.Trace{}}
		if r.Failing.Failure == nil {
			continue
		}
		r.Outline = must(readOutline(result))
		for _, request := range candidates(f.Choices, r.Passing) {
			r.Trials[requestKey(request)] = must(run(request))
		}
		return r
	}
	return new(recording)
}

// findFault compares the two versions. If lines are only missing, the faulty one is that after the gap.
func (r *recording) findFault() {
	for name, text := range r.bug.Buggy {
		buggy, fixed := strings.Split(string(text), "\n"), strings.Split(string(r.bug.Fixed[name]), "\n")
		if slices.Equal(buggy, fixed) {
			continue
		}
		r.file, r.first = filepath.Join(r.bug.Name, name), 1
		for ; buggy[0] == fixed[0]; r.first++ {
			buggy, fixed = buggy[1:], fixed[1:]
		}
		for len(buggy) > 0 && len(fixed) > 0 && buggy[len(buggy)-1] == fixed[len(fixed)-1] {
			buggy, fixed = buggy[:len(buggy)-1], fixed[:len(fixed)-1]
		}
		r.last = r.first + max(len(buggy)-1, 0)
	}
}

// isFaulty reports whether a line is at most slack lines from a faulty one.
func (r *recording) isFaulty(file string, line, slack int) bool {
	return strings.HasSuffix(file, string(filepath.Separator)+r.file) && r.first-slack <= line && line <= r.last+slack
}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}
