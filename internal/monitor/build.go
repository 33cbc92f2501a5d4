package monitor

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen"
	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/internal/bundle"
	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/monitor/protocol"
	"github.com/randgen/randgen/internal/stdlib"
)

//go:embed agent/*.go initorder/*.go protocol/*.go
var sources embed.FS

const (
	// libraryDirectory is where the overlay puts its packages. The pattern ./... skips it, and every module of a workspace can import it.
	libraryDirectory = "_randgen"
	// filePrefix sorts before the user's files, so that variables are registered before the user's init functions run.
	filePrefix = "0randgen_monitor"
)

// A build is the plan of a monitored program.
type build struct {
	// notes say which directives are not checked, or only for some calls.
	notes []string

	program   *program
	imports   importGraph
	module    *load.Module // that gets the library
	withTests bool
	sites     []*site
	// isOmitted holds the indexes of the sites whose checks do not compile.
	isOmitted map[int]bool
}

// planBuild decides which directives of pkgs, which are in main modules, are checked.
func planBuild(pkgs []*load.Package, withTests bool) (*build, error) {
	p, err := analyzeProgram(pkgs, withTests)
	if err != nil {
		return nil, err
	}
	b := &build{program: p, withTests: withTests, isOmitted: map[int]bool{}}
	for _, pkg := range p.packages {
		// Packages are initialised in the order of their paths, and the library's must come first.
		if b.module == nil || pkg.loaded.Module.Path < b.module.Path {
			b.module = pkg.loaded.Module
		}
		var suite *codegen.Suite
		for _, f := range pkg.Funcs {
			if len(listDirectives(f)) == 0 || f.File.Test && !withTests || pkg.loaded.Module.Config.FindExclusion(pkg.loaded.Path, f.Name()) != "" {
				continue
			}
			if suite == nil {
				suite = codegen.Plan(pkg.Package, codegen.Options{PropPath: b.getImportPath("prop"), ConstraintOf: load.Constraints()})
			}
			b.planFunction(function{f, pkg}, suite)
		}
	}
	return b, nil
}

func (b *build) getImportPath(name string) string {
	return path.Join(b.module.Path, libraryDirectory, name)
}

// getPosition returns the file of f, relative to the current directory if possible, and its line.
func (f function) getPosition() (file string, line int) {
	position := f.pkg.Fset.Position(f.Decl.Pos())
	directory, _ := os.Getwd()
	if relative, err := filepath.Rel(directory, position.Filename); err == nil {
		return relative, position.Line
	}
	return position.Filename, position.Line
}

func (b *build) addNote(f function, text string) {
	file, line := f.getPosition()
	b.notes = append(b.notes, fmt.Sprintf("%s:%d: %s: %s", file, line, f.Name(), text))
}

// formatSiteLabel returns the file name that the compiler shows for the checks of a site.
func formatSiteLabel(index any) string { return fmt.Sprintf("randgen-check-%v.go", index) }

// An overlay makes a program a monitored one. Its keys are paths.
type overlay struct {
	files        map[string][]byte
	replacements map[string][]replacement // for those of the files that are the user's
}

func (b *build) writeOverlay(config protocol.Config) (*overlay, error) {
	o := &overlay{files: b.writeLibrary(config), replacements: map[string][]replacement{}}
	b.addInitOrders(o)
	addFile := func(pkg *sourcePackage, stem string, forTestFile bool, label string, declarations []jen.Code) error {
		if len(declarations) == 0 || forTestFile && !b.withTests {
			return nil
		}
		if forTestFile {
			stem += "_test"
		}
		content, err := renderFile(pkg, declarations)
		o.files[filepath.Join(pkg.loaded.Dir, stem+".go")] = generate.Copy(append([]byte(label), content...), pkg.loaded.Module)
		return err
	}
	sitesByFile := map[string][]*site{}
	for _, forTestFile := range []bool{false, true} {
		for _, pkg := range b.program.packages {
			if err := addFile(pkg, filePrefix, forTestFile, "", b.renderRegistration(pkg, forTestFile)); err != nil {
				return nil, err
			}
		}
		for _, s := range b.sites {
			if b.isOmitted[s.index] {
				continue
			}
			if !forTestFile {
				sitesByFile[s.getPath()] = append(sitesByFile[s.getPath()], s)
			}
			label := "//line " + formatSiteLabel(s.index) + ":1\n"
			if err := addFile(s.pkg, fmt.Sprint(filePrefix, s.index), forTestFile, label, b.renderSite(s, forTestFile)); err != nil {
				return nil, err
			}
		}
	}
	// The engine of generated tests keeps the environment for its workers. The agent must remove its own variable before that.
	for _, pkg := range b.program.packages {
		module := pkg.loaded.Module
		directory := filepath.Join(module.PropDir(), "engine")
		if _, err := os.Stat(directory); err == nil && module.PropDir() != "" {
			source := fmt.Appendf(nil, "package engine\n\nimport _ %q\n", b.getImportPath("agent"))
			o.files[filepath.Join(directory, filePrefix+".go")] = generate.Copy(source, module)
		}
	}
	for _, sites := range sitesByFile {
		if err := o.addPrologues(sites, b.getImportPath("agent")); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// testSetupRemover disables what the runtime does at initialisation, which only the copy that generated tests use may do.
var testSetupRemover = strings.NewReplacer("\nfunc init() {", "\nfunc _() {", "os.LookupEnv(workerVariable)", `"", false`)

// writeLibrary returns the agent, and a copy of the runtime that is separate from the one that the module's tests use.
func (b *build) writeLibrary(config protocol.Config) map[string][]byte {
	propPath := b.getImportPath("prop")
	library := map[string][]byte{"prop/monitor.go": bundle.ReadSource("monitor.go")}
	for name, source := range bundle.Files(randgen.Module + "/prop") {
		library["prop/"+name] = []byte(testSetupRemover.Replace(string(source)))
	}
	names, _ := fs.Glob(sources, "*/*.go") // the pattern is valid
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			source, _ := sources.ReadFile(name)
			library[name] = bytes.ReplaceAll(source, []byte(`"`+randgen.Module+"/internal/monitor"), []byte(`"`+b.getImportPath("")))
		}
	}
	for name, source := range library {
		library[name] = bundle.Relocate(source, propPath)
	}
	library["agent/settings.go"] = b.writeSettings(config)
	files := map[string][]byte{}
	for name, source := range library {
		files[filepath.Join(b.module.Dir, libraryDirectory, name)] = generate.Copy(source, b.module)
	}
	return files
}

func (b *build) writeSettings(config protocol.Config) []byte {
	config.ModulePackages, config.HarmlessPackages = map[string]bool{"main": true}, map[string]bool{}
	for path := range b.program.byPath {
		config.ModulePackages[path] = true
	}
	for _, path := range stdlib.ListPackagesWithHarmlessMethods() {
		config.HarmlessPackages[path] = true
	}
	for _, s := range b.sites {
		config.Sites = append(config.Sites, s.describe())
	}
	source := []byte("package agent\n\n")
	for _, path := range b.listCheckImports() {
		source = fmt.Appendf(source, "import _ %q\n", path)
	}
	encoded, _ := json.Marshal(config) // it has no value that could fail
	return fmt.Appendf(source, "\nconst encodedConfig = %q\n", encoded)
}

// listCheckImports returns the packages outside the program that a worker must initialise.
func (b *build) listCheckImports() []string {
	imports := map[string]bool{}
	for _, s := range b.sites {
		maps.Copy(imports, s.footprint.imports)
	}
	return slices.Sorted(maps.Keys(imports))
}

func (s *site) describe() protocol.Site {
	target := s.env.Target
	var arguments []jen.Code
	for _, v := range target.Inputs {
		arguments = append(arguments, jen.Id(v.Name()))
	}
	// The type arguments of a real call are not known here, so they are left to inference.
	call := strings.Replace(s.env.Call(target, arguments...).GoString(), s.formatTypeArguments(), "", 1)
	described := protocol.Site{
		Package: s.pkg.Types.Path(), PackageName: s.pkg.Types.Name(), Function: boundaries.FuncName(s.Object), Call: call,
		IsRecorded: s.isRecorded, IsRecursive: s.isRecursive, IsGeneric: len(target.TypeArgs) > 0, Snapshot: s.plan.Snapshot,
		HasPrecondition: len(s.Contract.Requires)+len(s.Contract.Values) > 0,
	}
	described.File, described.Line = s.getPosition()
	for _, d := range s.directives {
		described.Directives = append(described.Directives, d.Directive)
	}
	return described
}
