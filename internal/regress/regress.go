// Package regress writes a failure as an ordinary Go test: the inputs as
// literals, followed by the body of the property. The test needs neither a
// generator nor package prop, and belongs to the user.
package regress

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/prop/engine"
)

// ErrExists says that the file for a failure is there already. It is left as it is.
var ErrExists = errors.New("the file exists")

// Save writes a test for a failure to a new file in the package's directory, once
// it has seen the test fail. It returns the path. Scratch files go below dir.
func Save(ctx context.Context, p *harness.Program, f guided.Failure, dir string) (string, error) {
	function, _, _ := strings.Cut(f.Test.Name, "/")
	id := fmt.Sprintf("%04x", engine.Hash(slices.Concat([]uint64{uint64(f.Test.Index)}, runes(f.Test.Name), f.Choices))&0xffff)
	stem := strings.TrimPrefix(strings.TrimPrefix(function, "Test"), "Randgen")
	// With the id last, the name cannot end in that of a system, which would be a build constraint.
	path := filepath.Join(p.Package.Dir, fmt.Sprintf("regress_%s_%s_test.go", strings.ToLower(stem), id))
	if _, err := os.Lstat(path); err == nil {
		return path, ErrExists
	}
	test := p.FindTest(f.Test.TestID)
	source, err := p.Source(test.File)
	if err != nil {
		return "", err
	}
	c, err := findCheck(source, function, f.Test.Index, p.Package.Module.PropPath())
	if err != nil {
		return "", err
	}
	inputs, err := describeInFull(ctx, p, test.File, c, f, dir)
	if err != nil {
		return "", err
	}
	name := "TestRegress" + stem + "_" + id
	content, err := c.write(p, name, id, f, inputs)
	if err != nil {
		return "", err
	}

	saved := p.Clone()
	saved.Overlay[path] = content
	if err := saved.Build(ctx, dir); err != nil {
		return "", fmt.Errorf("the test would not compile: %w", err)
	}
	// Nothing guards an ordinary test against a call that takes all the memory there is.
	if !f.EndsProcess() && saved.Command(ctx, name, "-test.timeout=1m").Run() == nil {
		return "", errors.New("the case does not fail as an ordinary test")
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	changes, err := generate.Changes([]generate.File{{Path: path, Content: content, Stubs: true}})
	if err != nil {
		return "", err
	}
	return path, generate.Apply(changes)
}

func runes(text string) (all []uint64) {
	for _, r := range text {
		all = append(all, uint64(r))
	}
	return all
}

// drawnPrefix starts the names under which describeInFull notes what the property itself drew.
const drawnPrefix = "randgenDrawn"

// describeInFull returns the inputs of a failure in full, with what its property drew among them.
func describeInFull(ctx context.Context, p *harness.Program, path string, c *check, f guided.Failure, dir string) (string, error) {
	if draws := c.draws(); len(draws) > 0 {
		noting := p.Clone()
		e := editor{source: c.source}
		for i, call := range draws {
			e.insert(call.Pos(), fmt.Sprintf("%s(%s, \"%[1]s%[3]d\", ", drawnPrefix, c.t, i))
			e.insert(call.End(), ")")
		}
		noting.Overlay[path] = fmt.Appendf([]byte(e.text(&ast.BadDecl{From: c.file.FileStart, To: c.file.FileEnd})),
			"\nfunc %s[V any](t *%s.T, name string, v V) V { t.Note(name, v); return v }\n", drawnPrefix, c.prop)
		if err := noting.Build(ctx, dir); err != nil {
			return "", err
		}
		p = noting
	}
	worker := p.NewWorker(ctx, f.Test.TestID, p.FindTest(f.Test.TestID).Isolation)
	defer worker.Close()
	request := engine.Request{Choices: f.Choices, Describe: true, Unabridged: true, Limits: engine.Limits{Work: 8 * engine.DefaultWork, Timeout: time.Minute}}
	if f.EndsProcess() {
		request.Limits.StopAtCall = f.Usage.Calls
	}
	result := worker.Execute(request)
	if result.Reproducer == nil {
		return "", fmt.Errorf("the case is %s when replayed", result.Status)
	}
	if strings.HasPrefix(result.Reproducer.Inputs, "t.Chdir(") {
		return "", errors.New("the case uses the file system, and the kernel does not confine an ordinary test")
	}
	if c.onlyCalls { // the call is not in the source
		return result.Reproducer.Inputs + "\n" + discardText(result.Reproducer.Code), nil
	}
	return result.Reproducer.Inputs, nil
}

// discardText returns call as a statement. go vet requires that the result of String or Error is assigned.
func discardText(call string) string {
	if call = strings.TrimSpace(call); strings.HasSuffix(call, ".String()") || strings.HasSuffix(call, ".Error()") {
		return "_ = " + call
	}
	return call
}
