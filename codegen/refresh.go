package codegen

import (
	"fmt"
	"go/ast"
	"go/types"
	"go/version"
	"maps"
	"path"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stubfile"
)

// A stubPlan is a stub for a target or a machine.
type stubPlan struct {
	generator string
	source    *boundaries.File // whose generated file declares the generator
	body      func() []jen.Code
}

// isUnedited reports whether f is a stub that nobody has edited.
func (s *Suite) isUnedited(f *boundaries.Func) bool {
	file := s.opts.StubFiles[f.File.Name]
	return file != nil && f.Decl.Recv == nil && slices.Contains(file.Stubs, f.Object.Name())
}

// isStale reports whether decl is an unedited stub that is to be replaced or removed. It then has no say in the plan.
func (s *Suite) isStale(decl ast.Decl) bool {
	fn, ok := decl.(*ast.FuncDecl)
	if !ok || fn.Recv != nil {
		return false
	}
	_, stale := s.exclusions[part{uneditedPart, fn.Name.Name}]
	return stale
}

func (s *Suite) withoutStaleStubs(file *ast.File) *ast.File {
	filtered := *file
	filtered.Decls = slices.DeleteFunc(slices.Clone(file.Decls), s.isStale)
	return &filtered
}

// findMisplacedStubs returns the unedited stubs that break a build in a way that type-checking their bodies on this host does not show.
func (s *Suite) findMisplacedStubs() exclusions {
	found := exclusions{}
	for _, c := range s.checks {
		if s.isUnedited(c.test) && (s.missingConstraint(c.test.File, c.generator.Name) != "" || s.usesInvalidImport(c)) {
			found[part{uneditedPart, c.test.Object.Name()}] = "its build constraint or its imports are out of date"
		}
	}
	return found
}

// usesInvalidImport reports whether c uses an import whose name the package now declares, or package prop of another module path.
func (s *Suite) usesInvalidImport(c check) bool {
	for node := range ast.Preorder(c.test.Decl) {
		id, _ := node.(*ast.Ident)
		name, isImport := s.pkg.Info.Uses[id].(*types.PkgName)
		if isImport && s.declared[name.Name()] {
			return true
		}
	}
	qualifier, _ := c.call.Fun.(*ast.SelectorExpr).X.(*ast.Ident)
	runtime, isImport := s.pkg.Info.Uses[qualifier].(*types.PkgName)
	return isImport && runtime.Imported().Path() != s.opts.PropPath
}

// planReplacements chooses the stub that replaces each stale one. A stale stub without one is removed.
func (s *Suite) planReplacements() {
	s.replacements = map[string]stubPlan{}
	for _, file := range s.pkg.Files {
		plans := map[string]stubPlan{}
		for _, c := range s.staleChecks {
			name := c.test.Object.Name()
			_, failed := s.exclusions[part{replacementPart, name}]
			if plan, ok := s.findStubFor(c); ok && c.test.File == file && !failed {
				plans[name] = plan
			}
		}
		s.chooseConstraint(file, plans)
		for _, name := range slices.Sorted(maps.Keys(plans)) {
			plan := plans[name]
			// If another test uses the generator, this stub would only repeat it.
			if s.wanted[plan.generator] && name != stubName(plan.generator) {
				continue
			}
			s.replacements[name] = plan
			s.wanted[plan.generator] = true
		}
	}
}

// findStubFor returns today's stub for what c tests.
func (s *Suite) findStubFor(c check) (stubPlan, bool) {
	if c.call.Fun.(*ast.SelectorExpr).Sel.Name == "CheckCalls" {
		obj := boundaries.NameOf(s.pkg.Info.TypeOf(c.caseType))
		for _, m := range s.machines {
			if !m.helper && m.Object == obj {
				return s.machineStub(m), true
			}
		}
		return stubPlan{}, false
	}
	if f, _ := s.findCallee(c); f != nil {
		if t := s.targetOf[f.Object]; t != nil && t.isAccessible {
			return s.targetStub(t), true
		}
	}
	return stubPlan{}, false
}

// chooseConstraint deals with the plans whose generators some builds of file lack. If
// they are all that file has, it gives file their constraint. Otherwise it drops them.
func (s *Suite) chooseConstraint(file *boundaries.File, plans map[string]stubPlan) {
	conditions := map[string]bool{}
	for _, plan := range plans {
		conditions[s.missingConstraint(file, plan.generator)] = true
	}
	isFromFile := func(c check) bool { return c.test.File == file }
	// A constraint other than a language version may be the user's.
	replaceable := len(conditions) == 1 && (file.Constraint == "" || version.IsValid(file.Constraint)) &&
		s.opts.StubFiles[file.Name].HasOnlyStubs() && !slices.ContainsFunc(s.checks, isFromFile)
	for name, plan := range plans {
		switch condition := s.missingConstraint(file, plan.generator); {
		case condition == "":
		case replaceable:
			s.buildLines[file] = BuildLine(condition, s.opts.OldGo)
		default:
			delete(plans, name)
		}
	}
}

// refreshStubs returns file with its stale stubs replaced or removed, or nil if it has none.
func (s *Suite) refreshStubs(file *boundaries.File) (*stubfile.Revision, error) {
	stubs := s.opts.StubFiles[file.Name]
	if stubs == nil {
		return nil, nil
	}
	request := stubfile.Request{Replacements: map[string][]byte{}, BuildLine: s.buildLines[file], PackageName: s.packageName}
	for _, name := range stubs.Stubs {
		if _, stale := s.exclusions[part{uneditedPart, name}]; !stale {
			s.recordPart(file.Name, name, part{uneditedPart, name})
			continue
		}
		request.Replacements[name] = nil
		plan, replaced := s.replacements[name]
		if !replaced {
			continue
		}
		// A stub follows its target to a new name, unless that name is in use.
		newName := stubName(plan.generator)
		if s.taken[newName] {
			newName = name
		}
		content, err := s.renderParts(file.Name, plan.source, nil, []declaration{s.stubDeclaration(newName, plan, part{replacementPart, name})})
		if err != nil {
			return nil, err
		}
		request.Replacements[name] = content
	}
	if len(request.Replacements) == 0 {
		return nil, nil
	}
	return stubs.Rewrite(request)
}

// RemoveStubs returns stubFiles without their unedited stubs, for a package that has only tests left.
func RemoveStubs(stubFiles map[string]*stubfile.File) ([]File, error) {
	var files []File
	for _, name := range slices.Sorted(maps.Keys(stubFiles)) {
		request := stubfile.Request{Replacements: map[string][]byte{}, PackageName: path.Base}
		for _, stub := range stubFiles[name].Stubs {
			request.Replacements[stub] = nil
		}
		revision, err := stubFiles[name].Rewrite(request)
		if err != nil {
			return nil, fmt.Errorf("refreshing %s: %w", name, err)
		}
		files = append(files, File{Name: name, Content: revision.Content, Stubs: true, Previous: stubFiles[name].Content()})
	}
	return files, nil
}

// packageName returns the name that the package at importPath declares.
func (s *Suite) packageName(importPath string) string {
	for _, imported := range s.pkg.Types.Imports() {
		if imported.Path() == importPath {
			return imported.Name()
		}
	}
	if name, known := s.imports[importPath]; known {
		return name.own
	}
	return path.Base(importPath)
}
