package codegen

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/templates"
)

// Generate plans the tests of pkg, and renders and type-checks their files.
// Whatever does not compile is left out by planning again, so that what depends
// on it goes too. Unedited stubs that do not compile are refreshed.
func Generate(pkg *boundaries.Package, opts Options) (*Suite, error) {
	return generate(pkg, opts, func(*Suite) {})
}

// generate calls onPlan before it renders each plan, so that a test can break one.
func generate(pkg *boundaries.Package, opts Options, onPlan func(*Suite)) (*Suite, error) {
	excluded := exclusions{}
	for {
		s := planWithout(pkg, opts, excluded)
		onPlan(s)
		found, err := s.verify()
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return s, nil
		}
		// Each round excludes something new, so the loop ends.
		count := len(excluded)
		maps.Copy(excluded, found)
		if len(excluded) == count {
			return nil, fmt.Errorf("generated code does not compile: %s", slices.Min(slices.Collect(maps.Values(found))))
		}
	}
}

// exclusions holds the compiler's message for each part that a plan must leave out.
type exclusions map[part]string

// A part identifies some code of a suite in a way that is the same in every plan.
type part struct {
	kind partKind
	name string
}

// partKind orders parts so that each depends only on those of lower kinds.
type partKind int

const (
	argumentsPart   partKind = iota // the struct of a target's inputs
	generatorPart                   // of a target
	machinePart                     // the generator of a machine
	fallbackPart                    // a generator that only the user's tests call
	testPart                        // a generated test
	uneditedPart                    // an unedited stub, as it is on disk
	replacementPart                 // the refreshed form of that stub
	newStubPart
)

func (t *target) part(kind partKind) part {
	return part{kind, t.Object.FullName() + " " + t.stem + " " + t.file.Constraint}
}

func (m *machine) part() part { return part{machinePart, m.stem + " " + m.variant} }

func (s *Suite) partOfTest(t templates.Test) part {
	if t.Machine != nil {
		return part{testPart, t.Machine.Object.Name() + " " + t.Law + " " + t.Suffix}
	}
	return part{testPart, t.Target.Name() + " " + t.Law + " " + t.Suffix}
}

// compileFailure returns the reason why a part is left out, or "".
func (s *Suite) compileFailure(p part, what string) string {
	if message, failed := s.exclusions[p]; failed {
		return what + " does not compile: " + message
	}
	return ""
}

// verify renders the files of s, and returns the parts that do not compile.
func (s *Suite) verify() (exclusions, error) {
	found := s.findMisplacedStubs()
	if len(found) > 0 {
		return found, nil
	}
	var err error
	s.files, err = s.renderFiles()
	if syntaxError, ok := errors.AsType[*partError](err); ok {
		return exclusions{syntaxError.part: syntaxError.message}, nil
	}
	if err != nil || s.opts.Importer == nil || len(s.files)+len(s.checks) == 0 {
		return nil, err
	}
	errs, err := s.typeCheck(s.files)
	if err != nil {
		return nil, err
	}
	return s.attributeErrors(errs), nil
}

// attributeErrors returns the parts that errs are in, and keeps the errors of the user's own tests.
func (s *Suite) attributeErrors(errs []compileError) exclusions {
	found := exclusions{}
	var unattributed []compileError
	for _, e := range slices.Backward(errs) { // the first error of a part is the one to keep
		p, known := s.parts[e.fileName][e.declName]
		switch {
		case known:
			found[p] = e.message
		case slices.ContainsFunc(s.files, func(f File) bool { return f.Name == e.fileName && s.revisions[f.Name] == nil }):
			unattributed = append(unattributed, e)
		default:
			s.userErrors = slices.Insert(s.userErrors, 0, e)
		}
	}
	if len(found) == 0 {
		// An error in an import, say, takes the whole file with it.
		for _, e := range unattributed {
			for _, p := range s.parts[e.fileName] {
				found[p] = e.message
			}
		}
	}
	// An error in a part may only follow from one in a part that it depends on.
	lowest := newStubPart
	for p := range found {
		lowest = min(lowest, p.kind)
	}
	maps.DeleteFunc(found, func(p part, _ string) bool { return p.kind > lowest })
	return found
}
