//go:build unix

package revision

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// runShell runs a script in directory, with a function commit that commits everything.
func runShell(t *testing.T, directory, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", "commit() { git add -A; git -c user.name=test -c user.email=test@example.com commit -qm base; }\n"+script)
	cmd.Dir = directory
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// createRepository returns the root of a repository with the module directory m.
func createRepository(t *testing.T) string {
	environment, err := getDiscoveryEnvironment()
	if err != nil {
		t.Fatal(err)
	}
	// Under a git hook, the scripts would otherwise change the hook's repository.
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); !slices.Contains(environment, setting) {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	parent, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	runShell(t, parent, "git init -q repository; mkdir repository/m; printf 1 >repository/m/a.go")
	return filepath.Join(parent, "repository")
}

func includeAll(string) bool { return true }

func TestRead(t *testing.T) {
	const absent = "(absent)"
	for _, test := range []struct {
		name, script string // the script runs in m
		dir          string // relative to m
		environment  map[string]string
		expected     map[string]string // by path relative to m
	}{
		{name: "touched", script: "commit; touch -t 200001010000 a.go"},
		{name: "edited, added and removed", script: ": >empty; commit; printf 2 >a.go; : >new; rm empty",
			expected: map[string]string{"a.go": "1", "new": absent, "empty": ""}},
		{name: "ignored", script: "echo x >.gitignore; commit; : >x"},
		{name: "hook variables", script: "commit; printf 2 >a.go",
			environment: map[string]string{"GIT_DIR": "../.git", "GIT_INDEX_FILE": "absent", "GIT_PREFIX": "x/"},
			expected:    map[string]string{"a.go": "1"}},
		{name: "literal pathspecs", script: "commit; : >new", environment: map[string]string{"GIT_LITERAL_PATHSPECS": "1"},
			expected: map[string]string{"new": absent}},
		{name: "line endings", script: `printf 'a\r\n' >t; commit; printf 'a\n' >t`, expected: map[string]string{"t": "a\r\n"}},
		{name: "converted on checkout", script: `echo 't eol=crlf' >.gitattributes; echo a >t; commit; printf 'a\r\n' >t`},
		{name: "converted and edited", script: `echo 't eol=crlf' >.gitattributes; echo a >t; commit; printf 'b\r\n' >t`,
			expected: map[string]string{"t": "a\r\n"}},
		{name: "assume unchanged", script: "commit; git update-index --assume-unchanged a.go; printf 2 >a.go", expected: map[string]string{"a.go": "1"}},
		{name: "skip worktree", script: "commit; git update-index --skip-worktree a.go; printf 2 >a.go", expected: map[string]string{"a.go": "1"}},
		{name: "sparse checkout", script: "commit; git update-index --skip-worktree a.go; rm a.go"},
		{name: "retargeted link", script: "printf 2 >b; ln -s a.go l.go; commit; ln -sf b l.go", expected: map[string]string{"l.go": "1"}},
		{name: "edited link target", script: "ln -s ../m/a.go k; ln -s k l.go; commit; printf 2 >a.go",
			expected: map[string]string{"a.go": "1", "k": "1", "l.go": "1"}},
		{name: "link replaced by a file", script: "ln -s a.go l.go; commit; rm l.go; printf 2 >l.go", expected: map[string]string{"l.go": "1"}},
		{name: "link out of the repository", script: "printf 3 >../../out; ln -s ../../out l.go; commit; ln -sf a.go l.go", expected: map[string]string{"l.go": "3"}},
		{name: "retargeted directory", script: "mkdir x y; printf 1 >x/f; printf 2 >y/f; : >x/old; : >y/new; ln -s x d; commit; ln -sfn y d",
			expected: map[string]string{"d/f": "1", "d/old": "", "d/new": absent}},
		{name: "edit in a linked directory", script: "mkdir x; printf 1 >x/f; ln -s x d; commit; printf 2 >x/f", expected: map[string]string{"x/f": "1", "d/f": "1"}},
		{name: "directory replaced by a link", script: "mkdir d y; printf 1 >d/f; printf 2 >y/f; commit; rm -r d; ln -s y d", expected: map[string]string{"d/f": "1"}},
		{name: "cycles", script: "ln -s . self; ln -s p q; ln -s q p; commit; printf 2 >a.go", expected: map[string]string{"a.go": "1"}},
		{name: "entered through a link", script: "mkdir sub; : >sub/f; commit; printf 2 >a.go; ln -s repository/m ../../entry", dir: "../../entry/sub",
			expected: map[string]string{"a.go": "1", "../../entry/a.go": "1"}},
		{name: "submodule", script: "git init -q s; (cd s; printf 1 >f; commit); commit; cd s; printf 2 >f; commit", expected: map[string]string{"s/f": "1"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			module := filepath.Join(createRepository(t), "m")
			runShell(t, module, test.script)
			for name, value := range test.environment {
				t.Setenv(name, value)
			}
			files, err := Read(filepath.Join(module, test.dir), "HEAD", includeAll)
			if err != nil {
				t.Fatal(err)
			}
			got := map[string]string{}
			for path, content := range files {
				relative, _ := filepath.Rel(module, path)
				got[relative] = string(content)
				if content == nil {
					got[relative] = absent
				}
			}
			if diff := cmp.Diff(test.expected, got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("(-expected +got):\n%s", diff)
			}
		})
	}
}

func TestShallowCloneSaysToFetch(t *testing.T) {
	root := createRepository(t)
	runShell(t, root, `commit; : >b; commit; git clone -q --depth 1 "file://$PWD" ../clone`)
	_, err := Read(filepath.Join(root, "../clone"), "HEAD~1", includeAll)
	if err == nil || !strings.Contains(err.Error(), "git fetch --unshallow") {
		t.Errorf("error = %v, expected advice to fetch", err)
	}
}
