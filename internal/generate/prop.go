package generate

import (
	"bytes"
	"errors"
	"fmt"
	"go/build/constraint"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/bundle"
	"github.com/randgen/randgen/internal/load"
)

// releasedRuntimeFiles names the files that a released randgen has copied into modules.
// A file that leaves the runtime must be listed here in order to be removed from them.
var releasedRuntimeFiles = strings.Fields(`
	aim.go approach.go builtin.go call.go callback.go check.go child.go compare.go contract.go course.go direct.go
	doc.go fill.go float.go fold.go frames.go fuzz.go goroutines.go habit.go hang.go heap.go leaks.go letters.go
	like.go list.go literal.go machine.go monitor.go number.go outcome.go plan.go property.go quiet.go recipe.go
	rehearsal.go report.go reshape.go rng.go run.go runner.go same.go search.go settings.go shrink.go source.go
	step.go story.go stream.go text.go trial.go watch.go work.go`)

// propFiles returns a module's copy of package prop, and the removal of what
// another version of randgen left there.
func propFiles(module *load.Module) ([]File, error) {
	dir, sources := module.PropDir(), bundle.Files(module.PropPath())
	var files []File
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		files = append(files, File{Path: filepath.Join(dir, filepath.FromSlash(name)), Content: Copy(sources[name], module)})
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if name := entry.Name(); sources[name] == nil && entry.Type().IsRegular() && strings.HasSuffix(name, ".go") {
			path := filepath.Join(dir, name)
			content, err := os.ReadFile(path)
			if err != nil && !errors.Is(err, fs.ErrNotExist) { // a concurrent run may have removed it
				return nil, err
			}
			if isObsoleteRuntimeFile(name, content) {
				files = append(files, File{Path: path})
			}
		}
	}
	return files, nil
}

// isObsoleteRuntimeFile reports whether a file that the current runtime lacks may be removed.
// The header is not sufficient, since the user's copy of a runtime file has it too.
func isObsoleteRuntimeFile(name string, content []byte) bool {
	return codegen.IsGenerated(content) && (slices.Contains(releasedRuntimeFiles, name) || !codegen.IsEdited(content))
}

// Copy returns a file of randgen's own as it must be to build in a module: with
// the generated-code header, and the language version in its build line if need be.
func Copy(source []byte, module *load.Module) []byte {
	source = normalize(source)
	var condition string
	first, rest, _ := bytes.Cut(source, []byte("\n"))
	if x, err := constraint.Parse(string(first)); err == nil {
		condition, source = x.String(), bytes.TrimLeft(rest, "\n")
	}
	marked := fmt.Appendf(nil, "// %s\n\n", codegen.Header)
	if line := codegen.BuildLine(condition, module.OldGo); line != "" {
		marked = fmt.Appendf(marked, "%s\n\n", line)
	}
	return append(marked, source...)
}
