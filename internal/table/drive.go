package table

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/overlay/rows"
	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/subprocess"
)

// An outcome is what the rows of the tables did.
type outcome struct {
	rows map[rows.Key]*rows.Row
	// kills holds the IDs of the mutants that each row kills.
	kills map[rows.Key][]int
}

func (r *run) listMutants() (mutants []rows.Mutant) {
	for _, g := range r.goals[:r.MutantCount] {
		mutants = append(mutants, rows.Mutant{Mutant: g.Mutant})
	}
	for _, d := range r.drafts {
		for _, id := range d.Goals {
			if id < r.MutantCount {
				mutants[id].Finders = append(mutants[id].Finders, d.getKey())
			}
		}
	}
	return mutants
}

func getTracePath(p *harness.Program) string { return filepath.Join(filepath.Dir(p.Binary()), "trace") }

// newCommand returns what runs some tests of a driver with a request, as go test would.
func newCommand(ctx context.Context, p *harness.Program, request rows.Request, flags ...string) (*exec.Cmd, error) {
	data, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(filepath.Dir(p.Binary()), "request.json")
	cmd := subprocess.Command(ctx, p.Binary(), flags...)
	cmd.Dir, cmd.Env = p.Package.Dir, append(cmd.Env, rows.Variable+"="+path)
	if len(p.Probes.Statements) > 0 {
		cmd.Env = append(cmd.Env, trace.Variable+"="+trace.Setting(getTracePath(p), len(p.Probes.Statements), len(p.Probes.Sites)))
	}
	return cmd, os.WriteFile(path, data, 0o600)
}

// drive runs the rows of a driver, and then under each of mutants. It starts the process again after a row or a mutant has ended it.
// Unless environment is nil, it replaces that of the command.
func drive(ctx context.Context, p *harness.Program, mutants []rows.Mutant, environment []string) (outcome, error) {
	o := outcome{map[rows.Key]*rows.Row{}, map[rows.Key][]int{}}
	request := rows.Request{Output: filepath.Join(filepath.Dir(p.Binary()), "records"), Mutants: mutants}
	for {
		cmd, err := newCommand(ctx, p, request, "-test.run=^"+driverTest+"$")
		if err != nil {
			return o, err
		}
		if environment != nil {
			cmd.Env = append(slices.DeleteFunc(cmd.Env, func(setting string) bool { return !strings.HasPrefix(setting, rows.Variable+"=") }), environment...)
		}
		output, exitErr := cmd.CombinedOutput() // the test fails under mutants
		last, err := o.readRecords(request.Output)
		switch {
		case err != nil || ctx.Err() != nil || last.IsDone:
			return o, cmp.Or(ctx.Err(), err)
		case last.Started != nil:
			o.rows[*last.Started] = &rows.Row{Key: *last.Started, Panic: cmp.Or(string(fatalLine.Find(output)), "it ends the process")}
			request.Skipped = append(request.Skipped, *last.Started)
		case last.Trial != nil:
			o.kills[last.Trial.Row] = append(o.kills[last.Trial.Row], last.Trial.Mutant)
			request.Done = last.Trial.Mutant + 1
		default:
			return o, fmt.Errorf("running the tables of %s: %v\n%s", p.Package.Path, cmp.Or(exitErr, errNotRun), strings.TrimSpace(string(output)))
		}
	}
}

var (
	fatalLine = regexp.MustCompile(`(?m)^(fatal error: |panic: |the row ).*`)
	errNotRun = fmt.Errorf("TestMain did not run %s", driverTest)
)

// readRecords adds the records in a file to o, removes the file, and returns the last record.
func (o outcome) readRecords(path string) (last rows.Record, err error) {
	data, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return last, nil
	} else if err != nil {
		return last, err
	}
	for line := range bytes.Lines(data) {
		last = rows.Record{}
		if err := json.Unmarshal(line, &last); err != nil {
			return last, err
		}
		if last.Row != nil {
			o.rows[last.Row.Key] = last.Row
		} else if last.Kill != nil {
			o.kills[last.Kill.Row] = append(o.kills[last.Kill.Row], last.Kill.Mutant)
		}
	}
	return last, os.Remove(path)
}
