package analyzer

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"io"
	"slices"
	"strings"
)

// buildConstraint returns the condition under which a file is built, or "".
func buildConstraint(name string, file *ast.File) string {
	var all constraint.Expr
	and := func(x constraint.Expr) {
		if all != nil {
			x = &constraint.AndExpr{X: all, Y: x}
		}
		all = x
	}
	lines, isConstraint := preamble(file), constraint.IsPlusBuild
	if slices.ContainsFunc(lines, constraint.IsGoBuild) {
		isConstraint = constraint.IsGoBuild
	}
	for _, line := range lines {
		if x, err := constraint.Parse(line); err == nil && isConstraint(line) {
			and(x)
		}
	}
	implied := nameTags(name)
	if fromCgo(file) || importsC(file) {
		implied = append(implied, "cgo")
	}
	for _, tag := range implied {
		if !requiresTag(all, tag) {
			and(&constraint.TagExpr{Tag: tag})
		}
	}
	if all == nil {
		return ""
	}
	return all.String()
}

func requiresTag(x constraint.Expr, tag string) bool {
	switch x := x.(type) {
	case *constraint.TagExpr:
		return x.Tag == tag
	case *constraint.AndExpr:
		return requiresTag(x.X, tag) || requiresTag(x.Y, tag)
	}
	return false
}

// nameTags returns the operating system and architecture that a file name
// implies. go/build keeps its lists of them private, so this asks it for the
// fewest trailing words that must be set for the file to be built.
func nameTags(name string) []string {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")
	context := build.Context{OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	for n := range len(words) {
		context.BuildTags = words[len(words)-n:]
		if built, _ := context.MatchFile("", name); built {
			return context.BuildTags
		}
	}
	return nil
}
