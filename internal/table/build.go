package table

import (
	"context"
	"go/ast"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/overlay/rows"
)

// withUserTests returns a copy of p with the test files that are on disk, in place of the search's.
// Generated tests are hidden, unless a file of the user's imports the runtime and so may need their generators.
func (r *run) withUserTests(p *harness.Program) *harness.Program {
	p = p.Clone()
	maps.DeleteFunc(p.Overlay, func(path string, _ []byte) bool {
		return filepath.Dir(path) == r.pkg.Dir && strings.HasSuffix(path, "_test.go")
	})
	importsRuntime := func(f *boundaries.File) bool {
		return f.Test && harness.ImportName(f.Syntax, r.pkg.Module.PropPath()) != ""
	}
	if !slices.ContainsFunc(r.analysis.Files, importsRuntime) {
		for name := range r.pkg.Generated {
			p.Overlay[filepath.Join(r.pkg.Dir, name)] = nil
		}
	}
	return p
}

// buildDriver builds the existing tables, with edits and drafts, into a copy of base that runs them through package rows.
// It returns the drafts that compile.
func (r *run) buildDriver(ctx context.Context, base *harness.Program, drafts []*draft, edits map[string][]edit) (*harness.Program, []*draft, error) {
	for {
		p := r.withUserTests(base)
		instrumented, err := r.renderDriver(drafts, edits)
		if err != nil {
			return nil, nil, err
		}
		for path, text := range instrumented {
			p.Overlay[path] = []byte(text)
		}
		err = p.Build(ctx, r.scratch, "-gcflags=-e") // with every error
		if err == nil || ctx.Err() != nil {
			return p, drafts, err
		}
		rejected := findRejectedDrafts(instrumented, err.Error())
		remaining := slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return rejected[d.name] })
		if len(remaining) == len(drafts) {
			return nil, nil, err
		}
		drafts = remaining
	}
}

// renderDriver returns the instrumented tables, the helpers and the driver, by path.
func (r *run) renderDriver(drafts []*draft, edits map[string][]edit) (map[string]string, error) {
	texts, err := r.renderFiles(drafts, edits)
	if err != nil {
		return nil, err
	}
	if err := r.completeFiles(texts, showHelper, matchHelper); err != nil {
		return nil, err
	}
	var tests []string
	for path, old := range r.files {
		if texts[path] == "" {
			texts[path] = old.text
		}
	}
	for _, path := range sortKeys(texts) {
		f, err := parseFile(path, texts[path])
		if err != nil {
			return nil, err
		}
		texts[path] = r.instrument(f)
		for _, t := range f.tests {
			if len(t.rows) > 0 {
				tests = append(tests, t.decl.Name.Name)
			}
		}
	}
	texts[filepath.Join(r.pkg.Dir, "randgen_driver_test.go")] = r.formatDriver(tests)
	return texts, nil
}

var compileError = regexp.MustCompile(`(?m)^(\S.*\.go):(\d+):(\d+): `)

// findRejectedDrafts returns the names of the drafts at which the compiler's output points.
// An error in the type or the loop of a table rejects all the drafts in that test.
func findRejectedDrafts(texts map[string]string, output string) map[string]bool {
	rejected := map[string]bool{}
	for path, text := range texts {
		parsed, err := parseSource(path, text)
		if err != nil {
			continue
		}
		lines := parsed.fset.File(parsed.syntax.Package)
		for _, match := range compileError.FindAllStringSubmatch(output, -1) {
			line, _ := strconv.Atoi(match[2])
			column, _ := strconv.Atoi(match[3])
			if filepath.Base(match[1]) != filepath.Base(path) || line < 1 || line > lines.LineCount() {
				continue
			}
			at := lines.LineStart(line) + token.Pos(column-1)
			around, _ := astutil.PathEnclosingInterval(parsed.syntax, at, at+1)
			for _, name := range listInnermostDrafts(around) {
				rejected[name] = true
			}
		}
	}
	return rejected
}

// listInnermostDrafts returns the names of the drafts in the innermost of the nested nodes that has any, below the file.
func listInnermostDrafts(around []ast.Node) (names []string) {
	for _, node := range around[:max(len(around)-1, 0)] {
		for _, literal := range findAll[*ast.BasicLit](node) {
			if name, _ := parseString(literal); strings.HasPrefix(name, rows.DraftPrefix) {
				names = append(names, name)
			}
		}
		if names != nil {
			break
		}
	}
	return names
}
