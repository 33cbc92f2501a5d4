package system

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/randgen/randgen/internal/subprocess"
	"github.com/randgen/randgen/prop/engine"
)

// inputPlaceholder stands for the input file in the command.
const inputPlaceholder = "{}"

// A program runs the user's command.
type program struct {
	opts       Options
	scratch    string
	executable string
	workspace  *workspace
	// match and reject are nil without their flags.
	match, reject *regexp.Regexp
	// ranUnconfined is set once the kernel could not confine a run.
	ranUnconfined atomic.Bool
}

// A run is how the program ended on one input.
type run struct {
	// outputs holds the text of standard output, or of each named file.
	outputs []string
	// failure says why it has no outputs. isRejection is set if the program may have refused the input, as opposed to crashing.
	failure     string
	isRejection bool
}

func newProgram(scratch string, opts Options) (p *program, err error) {
	p = &program{opts: opts, scratch: scratch}
	if p.match, err = compileFlag("-match", opts.Match); err != nil {
		return nil, err
	}
	if p.reject, err = compileFlag("-reject", opts.Reject); err != nil {
		return nil, err
	}
	if p.workspace, err = newWorkspace(opts); err != nil {
		return nil, err
	}
	if p.executable, err = exec.LookPath(opts.Command[0]); err != nil {
		return nil, fmt.Errorf("%w; the command is run without a shell", err)
	}
	if p.executable, err = filepath.Abs(p.executable); err != nil {
		return nil, err
	}
	input, _ := os.Stat(opts.Input) // SameFile is false without it
	for _, argument := range opts.Command[1:] {
		if info, _ := os.Stat(argument); os.SameFile(info, input) && filepath.Clean(argument) != p.workspace.inputPath {
			return nil, fmt.Errorf("the command names the input file %s, which no relation changes; write %s in its place", argument, inputPlaceholder)
		}
	}
	return p, nil
}

// compileFlag returns nil for an empty pattern.
func compileFlag(name, pattern string) (*regexp.Regexp, error) {
	if pattern == "" {
		return nil, nil
	}
	compiled, err := regexp.Compile("(?m)" + pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return compiled, nil
}

var errOutputLimit = fmt.Errorf("the standard output of the command %w of %d MiB", errTooLarge, MaxOutputBytes>>20)

// run runs the command on input, in a directory of its own. An error is no fault of the program, but for an output that is too large.
func (p *program) run(ctx context.Context, input string) (run, error) {
	directory, err := os.MkdirTemp(p.scratch, "run-")
	if err != nil {
		return run{}, err
	}
	defer os.RemoveAll(directory)
	mirror, temporary := filepath.Join(directory, "work"), filepath.Join(directory, "tmp")
	workDirectory := filepath.Join(mirror, p.workspace.workDirectory)
	if err := errors.Join(os.Mkdir(temporary, 0o700), p.workspace.create(mirror, input)); err != nil {
		return run{}, err
	}

	runContext, cancel := context.WithTimeout(ctx, p.opts.Timeout)
	defer cancel()
	cmd, closeInput, err := p.newCommand(runContext, workDirectory)
	if err != nil {
		return run{}, err
	}
	defer closeInput()
	cmd.Env = append(cmd.Env, "PWD="+workDirectory, "TMPDIR="+temporary, "TMP="+temporary, "TEMP="+temporary)
	stdout, err := newOutputPipe(cancel)
	if err != nil {
		return run{}, err
	}
	defer stdout.finish()
	stderr := new(tailBuffer)
	cmd.Stderr = stderr
	if len(p.opts.Outputs) == 0 {
		cmd.Stdout = stdout.writer
	}
	if err := p.start(cmd, directory); err != nil {
		return run{}, fmt.Errorf("cannot start the command: %w", err)
	}
	exitErr, _ := errors.AsType[*exec.ExitError](cmd.Wait())
	hasTimedOut := runContext.Err() == context.DeadlineExceeded
	_ = cmd.Cancel() // ends what it has left running, if anything
	output := stdout.finish()
	// The program may print paths, which differ in each run.
	pathReplacer := strings.NewReplacer(workDirectory+string(filepath.Separator), "", workDirectory, ".", mirror, p.workspace.source, temporary, "$TMPDIR")

	switch {
	case ctx.Err() != nil:
		return run{}, ctx.Err()
	case len(output) > MaxOutputBytes:
		return run{}, errOutputLimit
	case exitErr != nil && hasTimedOut:
		return run{failure: fmt.Sprintf("timeout after %v; raise -timeout if it needs longer", p.opts.Timeout)}, nil
	case exitErr != nil:
		failure := exitErr.Error() + pathReplacer.Replace(stderr.formatLastLines())
		return run{failure: failure, isRejection: exitErr.Exited() && (p.reject == nil || p.reject.MatchString(failure))}, nil
	}
	return p.collectOutputs(output, workDirectory, pathReplacer)
}

// newCommand returns the command for the input in workDirectory, and what closes its standard input.
func (p *program) newCommand(ctx context.Context, workDirectory string) (_ *exec.Cmd, closeInput func(), _ error) {
	inputPath := filepath.Join(workDirectory, p.workspace.inputPath)
	// Beside a placeholder that is a whole argument, a script may have {} of its own.
	arguments := slices.Clone(p.opts.Command[1:])
	hasWholePlaceholder := slices.Contains(arguments, inputPlaceholder)
	for i, argument := range arguments {
		if argument == inputPlaceholder || !hasWholePlaceholder {
			arguments[i] = strings.ReplaceAll(argument, inputPlaceholder, inputPath)
		}
	}
	cmd := subprocess.Command(ctx, p.executable, arguments...)
	cmd.Dir = workDirectory
	if !slices.Equal(arguments, p.opts.Command[1:]) {
		return cmd, func() {}, nil
	}
	file, err := os.Open(inputPath)
	cmd.Stdin = file
	return cmd, func() { file.Close() }, err
}

// start starts cmd, which may write only below writable.
func (p *program) start(cmd *exec.Cmd, writable string) error {
	if p.opts.Unconfined {
		return cmd.Start()
	}
	isConfined, err := engine.StartConfined(cmd, writable)
	if !isConfined {
		p.ranUnconfined.Store(true)
	}
	return err
}

func (p *program) collectOutputs(stdout []byte, workDirectory string, pathReplacer *strings.Replacer) (r run, err error) {
	if len(p.opts.Outputs) == 0 {
		r.outputs = []string{decodeText(stdout)}
	}
	for _, name := range p.opts.Outputs {
		path := filepath.Join(workDirectory, name)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return run{failure: "it wrote no file " + name}, nil
		}
		text, err := readText(path, MaxOutputBytes)
		if err != nil {
			return run{}, errors.New("the output " + strings.Replace(err.Error(), path, name, 1))
		}
		r.outputs = append(r.outputs, text)
	}
	for i, text := range r.outputs {
		r.outputs[i] = p.selectMatches(pathReplacer.Replace(text))
	}
	return r, nil
}

// selectMatches returns a line for each match of -match: its groups, or all of it if there are none.
func (p *program) selectMatches(text string) string {
	if p.match == nil {
		return text
	}
	var selected strings.Builder
	for _, groups := range p.match.FindAllStringSubmatch(text, MaxRows) {
		selected.WriteString(strings.Join(groups[min(1, len(groups)-1):], " ") + "\n")
	}
	return selected.String()
}
