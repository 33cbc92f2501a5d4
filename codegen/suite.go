// Package codegen plans the tests of a package and writes them. It decides what
// can be tested and how arguments are drawn; package templates decides what is
// claimed about them. It returns files as bytes and touches no disk.
package codegen

import (
	"go/ast"
	"go/types"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/config"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/internal/samples"
	"github.com/randgen/randgen/internal/stubfile"
	"github.com/randgen/randgen/templates"
)

// Options are the settings of one package's files.
type Options struct {
	// PropPath is the import path of the runtime.
	PropPath string
	// OldGo is set if go.mod names a Go release before MinGo.
	OldGo bool
	// Fuzz adds native fuzz targets.
	Fuzz bool
	// DrawsAnyLiteral draws an exported struct that has no safe constructor as a literal, valid or not. It suits tests that only compare.
	DrawsAnyLiteral bool
	// Excluded are the user's files of the package that are not built on this
	// host, by path. Their names are avoided too, so that all hosts write the same.
	Excluded map[string]*ast.File
	// ConstraintOf returns the build constraint of an excluded file or of a
	// dependency's. It may be nil if no file is excluded, and then none has one.
	ConstraintOf func(filename string) string

	// Config holds the settings of the module, whose import path is ModulePath.
	Config     config.Config
	ModulePath string
	// Callers describe what the code of that module passes to the package.
	Callers infer.CallerFacts

	// Stubs adds the files of stubs that do not exist yet.
	Stubs bool
	// StubFiles are the user's test files that have unedited stubs, by name.
	StubFiles map[string]*stubfile.File
	// Importer supplies the imports of the package, its tests and the generated
	// code, with the runtime. If it is nil, nothing is type-checked.
	Importer types.Importer
	// Dir is the directory of the package, for positions.
	Dir string
}

// A Suite is the plan of a package's tests.
type Suite struct {
	pkg          *boundaries.Package
	opts         Options
	clockRules   *infer.Package // nil until needed
	packageIndex *infer.PackageIndex
	sampleIndex  *samples.Index // nil until needed
	names
	// checks are those of the user's tests that stay, and staleChecks those of the stubs that are refreshed.
	checks, staleChecks []check
	exclusions          exclusions

	named    map[*types.TypeName]*boundaries.Named
	funcs    map[*types.Func]*boundaries.Func
	methods  map[*types.TypeName][]*boundaries.Func // those that are built whenever the type is
	makers   map[*types.TypeName][]*boundaries.Func
	supplied map[*types.Func]types.Type // the owner's generators, and what they return

	madeElsewhere map[string]bool     // the types that a function of an excluded file returns
	excluded      map[string][]string // the paths of the excluded files that declare a name; see stemFor

	scopes          map[*types.Package]*scope
	implementations map[implementationsKey][]types.Type

	// pinned holds the type arguments with which the user's tests use a function or a type.
	pinned map[types.Object][]types.Type
	// lengths holds the lengths of array types as the source has them, once one is needed.
	lengths map[*types.Array]ast.Expr

	targets    []*target // in source order, skipped ones too
	targetOf   map[*types.Func]*target
	machines   []*machine
	classes    map[classKey]*class
	enums      map[classKey]infer.Enum
	enumFinder infer.EnumFinder
	needed     map[*machine]bool
	tests      []*test
	gaps       []templates.Gap

	fakeSet

	adapters     []adapter
	fallbacks    []*fallback
	replacements map[string]stubPlan         // by the name of a stale stub
	buildLines   map[*boundaries.File]string // the new ones of files of stubs

	// The rest is set by verify.
	files       []File
	parts       map[string]map[string]part    // by file name and declared name
	revisions   map[string]*stubfile.Revision // of the user's files that change and remain, by name
	userErrors  []compileError
	plainGraphs map[plainGraphKey]*plainGraph
}

// A test is a template's test with its names.
type test struct {
	templates.Test
	name, fuzzName string
}

// Plan decides which tests pkg gets, without rendering or type-checking them; see [Generate].
func Plan(pkg *boundaries.Package, opts Options) *Suite { return planWithout(pkg, opts, nil) }

func planWithout(pkg *boundaries.Package, opts Options, excluded exclusions) *Suite {
	s := &Suite{
		pkg: pkg, opts: opts, exclusions: excluded,
		buildLines: map[*boundaries.File]string{}, parts: map[string]map[string]part{}, revisions: map[string]*stubfile.Revision{},
		scopes: map[*types.Package]*scope{}, implementations: map[implementationsKey][]types.Type{},
		targetOf: map[*types.Func]*target{}, classes: map[classKey]*class{}, enums: map[classKey]infer.Enum{},
	}
	s.index()
	s.indexExcluded()
	s.reserveNames()
	s.nameImports()
	s.readChecks()
	s.findTargets()
	s.findMachines()
	s.planFallbacks()
	s.planReplacements()

	tests, gaps := templates.Tests(env{s})
	s.gaps = gaps
	for _, t := range tests {
		s.addTest(t)
	}
	for _, t := range s.targets {
		if t.skip == "" {
			s.aim(t)
		}
	}
	s.simplifyCrashTests()
	return s
}

func (s *Suite) index() {
	s.named, s.funcs = map[*types.TypeName]*boundaries.Named{}, map[*types.Func]*boundaries.Func{}
	s.methods, s.makers = map[*types.TypeName][]*boundaries.Func{}, map[*types.TypeName][]*boundaries.Func{}
	s.supplied = map[*types.Func]types.Type{}
	s.packageIndex = infer.NewPackageIndex(s.pkg)
	for _, n := range s.pkg.Named {
		if !n.File.Test {
			s.named[n.Object] = n
		}
	}
	for _, f := range s.pkg.Funcs {
		s.funcs[f.Object] = f
		if f.File.Test {
			if t := suppliedType(f); t != nil {
				s.supplied[f.Object] = t
			}
			continue
		}
		recv := boundaries.Receiver(f.Object)
		if n := s.named[recv]; n != nil && visible(n.File, f.File) {
			s.methods[recv] = append(s.methods[recv], f)
		}
		if made := s.madeBy(f); made != nil && made != recv {
			s.makers[made] = append(s.makers[made], f)
		}
	}
}

func (s *Suite) addTest(t templates.Test) {
	planned := &test{Test: t}
	if t.Machine != nil {
		m := s.findMachine(t.Machine)
		planned.name = s.unique("TestRandgen" + m.stem + t.Suffix)
		m.tests = append(m.tests, planned)
	} else {
		owner := s.targetOf[t.Target.Object]
		if t.Law == "crash" && owner.makes != nil && len(owner.makes.methods) > 0 && len(owner.Inputs) == 0 {
			return // every sequence starts with this call
		}
		planned.name = s.unique("TestRandgen" + owner.stem + t.Suffix)
		owner.tests, owner.feeds = append(owner.tests, planned), append(owner.feeds, t.Feeds...)
		if t.Law == "http" {
			owner.noteRequests()
		}
	}
	planned.fuzzName = s.fuzzName(planned.name)
	s.tests = append(s.tests, planned)
}
