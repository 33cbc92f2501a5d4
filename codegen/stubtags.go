package codegen

import (
	"go/build/constraint"
	"go/version"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// untagged returns a problem for each of the user's test files that is built where one of its generators is not.
func (s *Suite) untagged() (problems []Problem) {
	reported := map[*boundaries.File]bool{}
	for _, c := range s.checks {
		stub, name := c.test.File, c.generator.Name
		condition := s.missingConstraint(stub, name)
		if reported[stub] || condition == "" {
			continue
		}
		reported[stub] = true
		problems = append(problems, s.newProblem(c.test.Object.Name(), stub.Syntax,
			"%s uses %s, which not every build of this file has; start the file with the line %q",
			c.test.Name(), name, BuildLine(condition, s.opts.OldGo)))
	}
	return problems
}

// missingConstraint returns the condition under which a generated generator exists, or "" if every build of file has it.
func (s *Suite) missingConstraint(file *boundaries.File, generator string) string {
	home := s.homeOf(generator)
	if home == nil && s.declared[generator] {
		return ""
	}
	var conditions []string
	if home != nil {
		conditions = append(conditions, home.Constraint)
	}
	for _, path := range s.excludedSources(generator) {
		conditions = append(conditions, s.opts.ConstraintOf(path))
	}
	slices.Sort(conditions)
	condition := strings.Join(slices.Compact(conditions), " || ")
	if slices.Contains(conditions, "") || implies(file.Constraint, condition) {
		return ""
	}
	return condition
}

// excludedSources returns the files that declare the target of a generator and that this host does not build.
func (s *Suite) excludedSources(generator string) []string {
	return s.excluded[strings.TrimPrefix(usual(generator), "gen")]
}

// The values of GOOS, of which a build has one.
var (
	unixSystems = strings.Fields("aix android darwin dragonfly freebsd illumos ios linux netbsd openbsd solaris")
	systems     = slices.Concat(unixSystems, strings.Fields("js plan9 wasip1 windows"))
)

// implies reports whether every build that meets the condition p meets q. Either may be "".
func implies(p, q string) bool {
	if q == "" {
		return true
	}
	if p == "" {
		p = MinGo
	}
	counter, err := constraint.Parse("//go:build (" + p + ") && !(" + q + ")")
	if err != nil {
		return true
	}
	var free []string
	holds := func(system string, set int) bool {
		return counter.Eval(func(tag string) bool {
			switch {
			case tag == "unix":
				return slices.Contains(unixSystems, system)
			case slices.Contains(systems, tag):
				return tag == system
			case version.IsValid(tag) && version.Compare(tag, MinGo) <= 0:
				return true
			case !slices.Contains(free, tag):
				free = append(free, tag)
			}
			return set>>slices.Index(free, tag)&1 == 1
		})
	}
	const maxFree = 12 // bounds the search
	for set := 0; set < 1<<min(len(free), maxFree); set++ {
		if slices.ContainsFunc(systems, func(system string) bool { return holds(system, set) }) {
			return false
		}
	}
	return true
}
