package revision

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A repository runs git in a directory of one work tree.
type repository struct {
	root        string // absolute, without symbolic links
	environment []string
}

// openRepository returns the repository whose work tree contains dir.
func openRepository(dir string) (*repository, error) {
	environment, err := getDiscoveryEnvironment()
	if err != nil {
		return nil, err
	}
	r := &repository{root: dir, environment: environment}
	root, err := r.runGit("", "rev-parse", "--show-toplevel")
	if err != nil && os.Getenv("GIT_WORK_TREE") != "" {
		// A work tree without a .git entry can be found only through the variables.
		r.environment = os.Environ()
		root, err = r.runGit("", "rev-parse", "--show-toplevel")
	}
	if err != nil {
		if text := err.Error(); strings.Contains(text, "not a git repository") || strings.Contains(text, "must be run in a work tree") {
			return nil, fmt.Errorf("%s is not in a git repository, so there is no revision to compare with", dir)
		}
		return nil, err
	}
	r.root, err = filepath.EvalSymlinks(strings.TrimSuffix(root, "\n"))
	return r, err
}

// getDiscoveryEnvironment returns the environment without the variables that bind git to one repository.
// Git exports them to hooks, and with GIT_DIR alone it takes the current directory for the root of the work tree.
func getDiscoveryEnvironment() ([]string, error) {
	output, err := (&repository{environment: os.Environ()}).runGit("", "rev-parse", "--local-env-vars")
	local := strings.Fields(output)
	return slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		// Git keeps these two when it enters a submodule. They can hold safe.directory.
		return slices.Contains(local, name) && name != "GIT_CONFIG_PARAMETERS" && name != "GIT_CONFIG_COUNT"
	}), err
}

func (r *repository) runGit(input string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = r.root
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = slices.Concat(r.environment, []string{"GIT_OPTIONAL_LOCKS=0", "LC_ALL=C"})
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return string(output), err
}

// listRecords runs git with -z after the subcommand, and returns the records that it prints.
func (r *repository) listRecords(subcommand string, args ...string) ([]string, error) {
	output, err := r.runGit("", slices.Concat([]string{subcommand, "-z"}, args)...)
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 }), err
}

// resolveCommit returns the object name of the commit that a revision names.
func (r *repository) resolveCommit(name string) (string, error) {
	commit, err := r.runGit("", "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err == nil {
		return strings.TrimSpace(commit), nil
	}
	if name == "HEAD" {
		return "", errors.New("the git repository has no commit yet, so there is no revision to compare with")
	}
	if shallow, _ := r.runGit("", "rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		return "", fmt.Errorf("unknown revision %q: this is a shallow clone, so the base needs fetching: "+
			`run "git fetch --unshallow", and fetch the base's branch if the clone has only one`, name)
	}
	return "", fmt.Errorf("unknown revision %q: git knows no such commit, branch or tag", name)
}

// listCandidates returns the paths, relative to the root, that may differ between commit and the work tree.
func (r *repository) listCandidates(commit string) ([]string, error) {
	changed, changedErr := r.listRecords("diff-index", "--name-only", "--no-renames", "--ignore-submodules=dirty", commit, "--")
	untracked, untrackedErr := r.listRecords("ls-files", "--others", "--exclude-standard")
	tagged, taggedErr := r.listRecords("ls-files", "-v")
	for _, record := range tagged {
		// Git does not examine a file that is marked assume-unchanged or skip-worktree. A sparse checkout omits it.
		tag, name, _ := strings.Cut(record, " ")
		if tag != tagCached && exists(filepath.Join(r.root, name)) {
			changed = append(changed, name)
		}
	}
	return slices.Concat(changed, untracked), errors.Join(changedErr, untrackedErr, taggedErr)
}

// tagCached is what "git ls-files -v" prints for an ordinary tracked file.
const tagCached = "H"

// readBlobs sets the content of entries.
func (r *repository) readBlobs(entries []*entry) error {
	var input strings.Builder
	for _, e := range entries {
		fmt.Fprintln(&input, e.object)
	}
	output, err := r.runGit(input.String(), "cat-file", "--batch")
	if err != nil {
		return err
	}
	reader := bufio.NewReader(strings.NewReader(output))
	for _, e := range entries {
		var object string
		var size int
		if _, err := fmt.Fscanf(reader, "%s blob %d\n", &object, &size); err != nil {
			return fmt.Errorf("git does not have the content of %s", e.name)
		}
		content := make([]byte, size+len("\n"))
		if _, err := io.ReadFull(reader, content); err != nil {
			return err
		}
		e.content = content[:size]
	}
	return nil
}
