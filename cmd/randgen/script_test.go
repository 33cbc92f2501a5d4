package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the files in a script that its cmp commands find different")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"randgen": main})
}

func TestScript(t *testing.T) {
	testscript.Run(t, scriptParams(t, "script", newDirectoryPool(t)))
}

// scriptParams describes the scripts in a directory of testdata. A script has randgen and
// the real go command on its PATH, no network, and the repository's root in $REPO.
func scriptParams(t *testing.T, directory string, pool *directoryPool) testscript.Params {
	// Sharing the caches saves each script from compiling the standard library.
	shared := goEnv(t, "GOCACHE", "GOMODCACHE", "CGO_ENABLED")
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	shared["RANDGEN_CACHE"] = filepath.Join(pool.parent, "cache")
	return testscript.Params{
		Dir:                filepath.Join(repo, "testdata", directory),
		UpdateScripts:      *update,
		RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			for name, value := range shared {
				env.Setenv(name, value)
			}
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOTOOLCHAIN", "local")
			env.Setenv("REPO", repo)
			tool, err := exec.LookPath("randgen") // go vet does not search PATH
			env.Setenv("RANDGEN", tool)
			return errors.Join(err, pool.moveScript(env))
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "cgo":
				return shared["CGO_ENABLED"] == "1", nil
			case "git-checkout":
				_, err := os.Stat(filepath.Join(repo, ".git"))
				return err == nil, nil
			case "root":
				return os.Geteuid() == 0, nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"go":             goCommand,
			"exits":          exits,
			"replace":        replace,
			"stripchecksums": stripChecksums,
		},
	}
}

func goEnv(t *testing.T, names ...string) map[string]string {
	out, err := exec.Command("go", append([]string{"env", "-json"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	var env map[string]string
	if err := json.Unmarshal(out, &env); err != nil {
		t.Fatal(err)
	}
	return env
}

// goCommand makes "go ARGS" short for "exec go ARGS".
func goCommand(ts *testscript.TestScript, negated bool, args []string) {
	execute(ts, negated, "go", args...)
}

func execute(ts *testscript.TestScript, shouldFail bool, program string, args ...string) {
	switch err := ts.Exec(program, args...); {
	case err != nil && !shouldFail:
		ts.Fatalf("%s failed: %v", program, err)
	case err == nil && shouldFail:
		ts.Fatalf("%s succeeded, but should have failed", program)
	}
}

// exits is "exits CODE PROGRAM ARGS": it runs a program and checks its exit code.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARGS")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// replace is "replace FILE OLD NEW": it edits a file wherever OLD occurs.
// In OLD and NEW, \n and \r are a line feed and a carriage return.
func replace(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}
	unescape := strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace
	text, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not contain %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, unescape(args[2]))), 0o666))
}

// stripChecksums is "stripchecksums FILE": it removes the checksum lines of a generated file.
func stripChecksums(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: stripchecksums FILE")
	}
	text := regexp.MustCompile(` // checksum \w+`).ReplaceAllString(ts.ReadFile(args[0]), "")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}
