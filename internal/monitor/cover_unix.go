//go:build unix

package monitor

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/randgen/randgen/internal/lazyregexp"
)

// The cover tool reads source from disk, whatever the overlay says. So under -cover the go command runs its tools through
// randgen, which lets that tool instrument the user's own source, and applies the overlay to its output.

// toolArgument is the first argument of randgen as the value of -toolexec. The second is the path of a coverPlan.
const toolArgument = "-monitor-toolexec"

// A coverPlan is the overlay in the form that applies to the output of the cover tool. Its keys are paths of source files.
type coverPlan struct {
	AddedFiles   map[string][]byte
	Replacements map[string][]replacement
}

// writeCoverPlan returns the flags that coverage needs. There are none if it is off.
func (o *Options) writeCoverPlan(overlay *overlay) ([]string, error) {
	isCoverFlag := func(flag string) bool { return strings.HasPrefix(strings.TrimLeft(flag, "-"), "cover") }
	if !slices.ContainsFunc(slices.Concat(o.formatFlags(isCoverFlag), o.listEnvironmentFlags()), isCoverFlag) {
		return nil, nil
	}
	if o.getFlag("toolexec") != "" {
		return nil, errors.New("-toolexec cannot be combined with coverage, for which monitor uses its own")
	}
	plan := coverPlan{AddedFiles: map[string][]byte{}, Replacements: overlay.replacements}
	for path, content := range overlay.files {
		if overlay.replacements[path] == nil {
			plan.AddedFiles[path] = content
		}
	}
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(o.Scratch, "cover.json")
	encoded, _ := json.Marshal(plan) // it has no value that could fail
	return []string{fmt.Sprintf("-toolexec='%s' %s '%s'", executable, toolArgument, path)}, os.WriteFile(path, encoded, 0o600)
}

// RunIfTool returns at once, unless the go command has started this process in place of a tool.
func RunIfTool() {
	if len(os.Args) < 4 || os.Args[1] != toolArgument {
		return
	}
	if err := runTool(os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, "randgen: monitor:", err)
		os.Exit(2)
	}
	os.Exit(0)
}

func runTool(planPath string, args []string) error {
	listIndex := slices.Index(args, "-outfilelist") + 1
	if listIndex == 0 {
		path, err := exec.LookPath(args[0])
		if err != nil {
			return err
		}
		return syscall.Exec(path, args, os.Environ())
	}
	var plan coverPlan
	encoded, planErr := os.ReadFile(planPath)
	list, listErr := os.ReadFile(args[listIndex])
	if err := errors.Join(planErr, listErr, json.Unmarshal(encoded, &plan)); err != nil {
		return err
	}
	// The first output holds the counters, and each other is for one of the last arguments.
	outputs := strings.Split(strings.TrimSpace(string(list)), "\n")[1:]
	first := len(args) - len(outputs)
	inputs := slices.Clone(args[first:])
	for i, input := range inputs {
		if content := plan.AddedFiles[input]; content != nil { // it has no statements that count
			args[first+i] = outputs[i] + ".input.go"
			if err := os.WriteFile(args[first+i], packageClausePattern().Find(content), 0o600); err != nil {
				return err
			}
		}
	}
	command := exec.Command(args[0], args[1:]...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		return err
	}
	for i, input := range inputs {
		content, err := os.ReadFile(outputs[i])
		if err != nil {
			return err
		}
		if added := plan.AddedFiles[input]; added != nil {
			content = added
		}
		if err := os.WriteFile(outputs[i], applyReplacements(content, plan.Replacements[input]), 0o600); err != nil {
			return err
		}
	}
	return nil
}

var packageClausePattern = lazyregexp.New(`(?m)^package .*\n`)

// applyReplacements applies each replacement once, after the one before it.
func applyReplacements(source []byte, replacements []replacement) (edited []byte) {
	for _, r := range replacements {
		if before, after, isFound := bytes.Cut(source, []byte(r.Old)); isFound {
			edited, source = slices.Concat(edited, before, []byte(r.New)), after
		}
	}
	return append(edited, source...)
}
