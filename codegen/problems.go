package codegen

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// A Problem is a change that the user must make for one of their own tests to build.
type Problem struct {
	// Position is in the file as it is once its stubs are refreshed.
	Position token.Position
	Message  string
	test     string // the test that it explains, if any
}

func (s *Suite) newProblem(test string, at ast.Node, format string, args ...any) Problem {
	position := s.pkg.Fset.PositionFor(at.Pos(), false)
	if revision := s.revisions[filepath.Base(position.Filename)]; revision != nil {
		position.Line = revision.MapLine(position.Offset)
	}
	return Problem{position, fmt.Sprintf(format, args...), test}
}

// Problems returns what keeps the user's tests from building with the generated files.
func (s *Suite) Problems() []Problem {
	problems := slices.Concat(s.findNameProblems(), s.findImportProblems(), s.untagged())
	for _, e := range s.userErrors {
		i := slices.IndexFunc(s.checks, func(c check) bool { return c.test.Object.Name() == e.declName })
		explained := slices.ContainsFunc(problems, func(p Problem) bool { return p.test == e.declName })
		// A generator of another platform has been reported once for the whole file.
		if i < 0 || explained || s.missingConstraint(s.checks[i].test.File, s.checks[i].generator.Name) != "" {
			continue
		}
		message := fmt.Sprintf("%s does not compile: %s%s", e.declName, e.message, s.describeUsage(s.checks[i].generator.Name))
		problems = append(problems, Problem{e.position, message, e.declName})
	}
	return problems
}

// describeUsage says how a test uses a generator today, as the end of a message.
func (s *Suite) describeUsage(generator string) string {
	for _, t := range s.targets {
		if t.Generator == generator && t.isAccessible {
			var fields []string
			for i, name := range t.inputNames() {
				fields = append(fields, name+" "+s.describe(t.fields[i]))
			}
			return fmt.Sprintf("; %s draws struct{%s}, and \"randgen stub %s\" prints a current stub", generator, strings.Join(fields, "; "), t.Name())
		}
	}
	for _, m := range s.machines {
		if m.Generator == generator {
			return fmt.Sprintf("; %s makes %s, and \"randgen stub %s\" prints a current stub", generator, s.describe(m.Type), m.Object.Name())
		}
	}
	return ""
}

// findNameProblems returns the tests whose target is gone, or whose names the user has taken.
func (s *Suite) findNameProblems() (problems []Problem) {
	current := map[types.Object]keptNames{}
	for _, t := range s.targets {
		if !t.helper {
			current[t.Object] = keptNames{t.Generator, t.Args}
		}
	}
	for _, m := range s.machines {
		if !m.helper {
			current[m.Object] = keptNames{generator: m.Generator}
		}
	}
	const conflict = "the package now declares %s, which %s used; it must say %s"
	for _, c := range s.checks {
		name, now := c.generator.Name, current[c.subject]
		switch file := s.declaringFile(c.generator); {
		case file == nil && s.homeOf(name) == nil && len(s.excludedSources(name)) == 0:
			target := strings.Replace(strings.TrimPrefix(usual(name), "gen"), "_", ".", 1)
			problems = append(problems, s.newProblem(c.test.Object.Name(), c.generator,
				"the target of %s is gone: there is no %s for %s to draw for; delete the test, or use the generator of another target", c.test.Name(), target, name))
		case file != nil && s.isGenerator(c.generator):
			continue // the user's own
		case file != nil && now.generator != "":
			problems = append(problems, s.newProblem(c.test.Object.Name(), c.generator, conflict, name, c.test.Name(), now.generator))
		}
		if args, ok := c.caseType.(*ast.Ident); ok && now.args != "" && args.Name != now.args && s.declared[args.Name] {
			problems = append(problems, s.newProblem(c.test.Object.Name(), args, conflict, args.Name, c.test.Name(), now.args))
		}
	}
	return problems
}

// findImportProblems returns the imports of package prop under a name that the package declares.
func (s *Suite) findImportProblems() (problems []Problem) {
	runtime := s.imports[s.opts.PropPath]
	for _, f := range s.pkg.Files {
		// An import that only stale stubs use is refreshed with them.
		if !s.declared[runtime.own] || !f.Test || !usesQualifier(s.withoutStaleStubs(f.Syntax), runtime.own) {
			continue
		}
		for _, spec := range f.Syntax.Imports {
			if spec.Name == nil && importPath(spec) == s.opts.PropPath {
				problems = append(problems, s.newProblem("", spec, "the package now declares %s; this file must import it as %s", runtime.own, runtime.used))
			}
		}
	}
	return problems
}

func usesQualifier(file *ast.File, name string) bool {
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok && types.ExprString(selector.X) == name {
			return true
		}
	}
	return false
}

// declaringFile returns the user's file that declares what id means, or nil.
func (s *Suite) declaringFile(id *ast.Ident) *boundaries.File {
	if obj := s.pkg.Info.Uses[id]; obj != nil {
		return s.pkg.FileAt(obj.Pos())
	}
	return nil
}

// isGenerator reports whether id means a function of a *prop.Source.
func (s *Suite) isGenerator(id *ast.Ident) bool {
	sig, ok := s.pkg.Info.Uses[id].Type().Underlying().(*types.Signature)
	return ok && sig.Params().Len() == 1 && s.isRuntimeType(sig.Params().At(0).Type())
}
