package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/randgen/randgen/codegen"
)

// runtimePlaceholder stands for a file of the released runtime. Two of them in one package do not compile.
const runtimePlaceholder = "// " + codegen.Header + "\n\npackage prop\n\nfunc releasedRuntime() {}\n"

// Stubs, custom generators and saved tests from the last release must keep working without an edit.
func TestStoredFilesKeepTheirVerdicts(t *testing.T) {
	module, files := unpackStoredModule(t)
	run := func(name string, args ...string) ([]byte, error) {
		cmd := exec.Command(name, args...)
		cmd.Dir = module
		cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOPROXY=off")
		return cmd.CombinedOutput()
	}
	for _, command := range [][]string{{"randgen", "./..."}, {"randgen", "-check", "./..."}, {"go", "vet", "."}} {
		if output, err := run(command[0], command[1:]...); err != nil {
			t.Fatalf("%v: %v\n%s", command, err, output)
		}
	}

	for name, original := range files {
		content, err := os.ReadFile(filepath.Join(module, name))
		switch {
		case name == "deleted_randgen_test.go":
			if err == nil {
				t.Errorf("%s exists, although its source does not", name)
			}
		case codegen.IsGenerated([]byte(original)):
			if string(content) == runtimePlaceholder {
				t.Errorf("%s of the released runtime remains", name)
			}
		case name != "unedited_props_test.go" && string(content) != original:
			t.Errorf("the user's file %s has changed:\n%s", name, content)
		}
	}
	if backups, _ := filepath.Glob(filepath.Join(module, "*.orig")); backups != nil {
		t.Errorf("unedited files were taken for edited ones: %v", backups)
	}

	log, _ := run("go", "test", "-json", ".") // some tests must fail
	verdicts, outputs := parseTestEvents(t, log)
	for line := range strings.Lines(files["verdicts.txt"]) {
		name, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		verdict, message, _ := strings.Cut(rest, " ")
		if verdicts[name] != verdict || !strings.Contains(outputs[name], message) {
			t.Errorf("%s: verdict %q, expected %q with output %q:\n%s", name, verdicts[name], verdict, message, outputs[name])
		}
	}
}

// unpackStoredModule returns the directory of a new module, and the content of its files by name.
func unpackStoredModule(t *testing.T) (string, map[string]string) {
	archive, err := txtar.ParseFile("../../testdata/stored.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	for name := range strings.FieldsSeq(files["runtime.txt"]) {
		name = "internal/randgen/prop/" + name
		files[name] = runtimePlaceholder
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(runtimePlaceholder)})
	}
	fsys, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	module := t.TempDir()
	if err := os.CopyFS(module, fsys); err != nil {
		t.Fatal(err)
	}
	return module, files
}

// parseTestEvents returns the verdict and the output of each test in the output of "go test -json".
func parseTestEvents(t *testing.T, log []byte) (verdicts, outputs map[string]string) {
	verdicts = map[string]string{}
	outputs = map[string]string{}
	for line := range bytes.Lines(log) {
		var event struct{ Action, Test, Output string }
		if err := json.Unmarshal(line, &event); err != nil {
			t.Fatalf("go test printed %q: %v", line, err)
		}
		outputs[event.Test] += event.Output
		switch event.Action {
		case "pass", "fail", "skip":
			verdicts[event.Test] = event.Action
		}
	}
	return verdicts, outputs
}
