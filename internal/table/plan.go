package table

import (
	"cmp"
	_ "embed"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/observable"
	"github.com/randgen/randgen/internal/overlay"
	"github.com/randgen/randgen/internal/overlay/compare"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/regress"
	"github.com/randgen/randgen/internal/wording"
)

//go:embed helpers/helpers.go
var helperSource []byte

// A subject is a function, or a type whose methods are called in sequences. It gets one test.
type subject struct {
	codegen.Comparison
	source *boundaries.File
	// path and testName say where its rows go.
	path, testName string
	rules          compare.Rules
	samples        [][]wire.Token
	// inputGoals are those that only its own inputs can meet.
	inputGoals []*goal
	// changedInputs are those that some case has written to, by index.
	changedInputs []int

	searchState
}

// plan decides what gets a table, and prepares the program of the search.
func (r *run) plan() error {
	restricted := restrict(harness.OmitUnneededTests(r.analysis))
	plan, err := generate.PlanOf(r.pkg, restricted, generate.Options{})
	if err != nil {
		return err
	}
	if r.program, err = harness.Prepare(plan, nil); err != nil {
		return err
	}
	entries := map[string]codegen.Entry{}
	for _, entry := range plan.Suite.Entries() {
		if entries[entry.Target] = entry; entry.Skip != "" {
			r.Skipped = append(r.Skipped, Skip{entry.Target, entry.Skip})
		}
	}
	r.observed = observable.New(r.analysis)
	isWanted := func(*boundaries.Func, bool) bool { return true }
	comparisons, source, err := plan.Suite.Comparisons(isWanted, r.listSentinels(), overlay.ImportPath(r.pkg.Module.Path, "compare"))
	if err != nil {
		return err
	}
	sources, err := r.program.DetachTests(restricted)
	if err != nil {
		return err
	}
	maps.Copy(r.program.Overlay, sources)
	r.program.Overlay[filepath.Join(r.pkg.Dir, "table_search_randgen_test.go")] = source
	r.program.ImportJobs("mutation")
	r.copier = regress.NewCopier(r.program, helperSource, nameHelper)
	r.findImports()
	if err := r.addSubjects(comparisons, entries); err != nil {
		return err
	}
	r.planGoals(entries)
	return nil
}

// nameHelper returns the name of a package's copy of a helper. That of an error variable still starts with err, as staticcheck asks.
func nameHelper(name string) string {
	if rest, isError := strings.CutPrefix(name, "err"); isError {
		return "err" + wording.UpperFirst(helperPrefix) + rest
	}
	return helperPrefix + wording.UpperFirst(name)
}

// restrict returns pkg with an effect on each function that a table must not call, which keeps generators from calling it too.
func restrict(pkg *boundaries.Package) *boundaries.Package {
	hostDependencies := findHostDependencies(pkg)
	restrictFunc := func(f *boundaries.Func) *boundaries.Func {
		restricted := *f
		if onlyReturnsSharedBytes(f) {
			restricted.SideEffects.Internal, restricted.SideEffects.Stateful, restricted.SideEffects.Varies = nil, false, false
		}
		restricted.SideEffects.Effect, restricted.Contract.Allow = findObstacle(restricted.SideEffects), ""
		if value := hostDependencies[f.Object]; value != "" && restricted.SideEffects.Effect == nil {
			restricted.SideEffects.Effect = &boundaries.Effect{What: "its results can depend on the machine, through " + value}
		}
		return &restricted
	}
	restricted := *pkg
	restricted.Funcs, restricted.Named = nil, nil
	for _, f := range pkg.Funcs {
		restricted.Funcs = append(restricted.Funcs, restrictFunc(f))
	}
	for _, named := range pkg.Named {
		withoutAllow := *named
		withoutAllow.Contract.Allow = ""
		restricted.Named = append(restricted.Named, &withoutAllow)
	}
	restricted.Foreign = func(fn *types.Func) *boundaries.Func { return restrictFunc(pkg.Foreign(fn)) }
	return &restricted
}

// onlyReturnsSharedBytes reports whether f is a function whose only effect is to return a package-level byte slice. A row only reads such a result.
func onlyReturnsSharedBytes(f *boundaries.Func) bool {
	for result := range f.Object.Signature().Results().Variables() {
		if t := result.Type(); getBasicInfo(t) == 0 && !boundaries.IsError(t) && !types.Identical(t, types.NewSlice(types.Typ[types.Byte])) {
			return false
		}
	}
	return f.SideEffects.OnlyReturnsShared && f.Object.Signature().Recv() == nil
}

// findObstacle returns what keeps a function out of a table, which runs unconfined among the user's tests, or nil.
func findObstacle(effects boundaries.SideEffects) *boundaries.Effect {
	switch effect := cmp.Or(effects.Effect, effects.Files, effects.Internal, effects.LeftoverHook); {
	case effect != nil:
		return effect
	case effects.Varies || effects.Stateful:
		return &boundaries.Effect{What: "its results can depend on the clock, on chance or on earlier calls"}
	case effects.Spawns:
		return &boundaries.Effect{What: "starts a goroutine, so its results can depend on timing"}
	case effects.Setup != "":
		return &boundaries.Effect{What: "depends on what the tests set up: " + effects.Setup}
	}
	return nil
}

// listSentinels returns the package's own first, since an error is recorded as the first that it matches.
func (r *run) listSentinels() []*types.Var {
	all := r.observed.ListSentinels()
	isOwn := func(v *types.Var) bool { return v.Pkg() == r.analysis.Types }
	own := slices.DeleteFunc(slices.Clone(all), func(v *types.Var) bool { return !isOwn(v) })
	return append(own, slices.DeleteFunc(all, isOwn)...)
}

// findImports finds the packages that a table can name.
func (r *run) findImports() {
	r.imports = regress.NewImports(r.program, nil)
	for _, imported := range r.analysis.Types.Imports() {
		r.imports.Add(imported)
	}
	maps.DeleteFunc(r.imports, func(name, path string) bool {
		return r.analysis.Types.Scope().Lookup(name) != nil || strings.Contains(path, "/"+overlay.Dir+"/") || r.pkg.Module.IsRuntime(path)
	})
}

// addSubjects adds the functions first, since their rows are easier to read than sequences.
func (r *run) addSubjects(comparisons []codegen.Comparison, entries map[string]codegen.Entry) error {
	view := r.newView()
	var sequences []*subject
	for _, c := range comparisons {
		s := &subject{Comparison: c}
		if c.Callee != nil {
			s.source = c.Callee.File
		} else {
			s.source = r.analysis.FileAt(c.Type.Pos())
		}
		s.rules = view.selectRules(s)
		if reason := view.findUnsafeMethod(s); reason != "" {
			r.Skipped = append(r.Skipped, Skip{c.Target, reason})
			continue
		}
		for _, test := range slices.Backward(r.program.Tests) { // the first has the samples
			if slices.ContainsFunc(c.Funcs, func(f *boundaries.Func) bool { return slices.Contains(entries[f.Name()].Tests, test.Name) }) {
				s.samples = test.Samples
			}
		}
		if c.Callee != nil {
			r.subjects = append(r.subjects, s)
		} else {
			sequences = append(sequences, s)
		}
	}
	r.subjects = append(r.subjects, sequences...)
	return r.nameTests()
}

// nameTests finds the test of each subject in the files, or else gives it a file and an unused name.
func (r *run) nameTests() error {
	taken := map[string]bool{}
	for _, s := range r.subjects {
		s.path = filepath.Join(r.pkg.Dir, strings.TrimSuffix(s.source.Name, ".go")+fileSuffix)
		stem := ""
		for part := range strings.SplitSeq(s.Target, ".") {
			stem += wording.UpperFirst(part)
		}
		for s.testName = "Test" + stem + "Table"; ; s.testName += "_" {
			if owner := r.findFileOf(s.testName); owner != nil && !taken[s.testName] {
				s.path = owner.path
				break
			} else if !taken[s.testName] && r.analysis.Types.Scope().Lookup(s.testName) == nil {
				break
			}
		}
		taken[s.testName] = true
		if err := r.checkOwnership(s.path); err != nil {
			return err
		}
	}
	return nil
}
