package config

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
)

// A packagePattern matches import paths as the go command does: "..." stands for any text.
type packagePattern struct {
	text       string // as the user wrote it
	expression *regexp.Regexp
}

func newPackagePattern(text, importPattern string) packagePattern {
	expression := strings.ReplaceAll(regexp.QuoteMeta(importPattern), `\.\.\.`, ".*")
	if parent, ok := strings.CutSuffix(expression, "/.*"); ok {
		expression = parent + "(/.*)?"
	}
	return packagePattern{text, regexp.MustCompile("^" + expression + "$")}
}

func (p packagePattern) matches(importPath string) bool { return p.expression.MatchString(importPath) }

// An exclusion is PACKAGES or PACKAGES:TARGET.
type exclusion struct {
	packagePattern
	target string // a pattern for path.Match, or ""
}

// parseExclusion takes packages for a directory below the module root, unless they start with modulePath.
func parseExclusion(text, modulePath string) (exclusion, error) {
	packages, target, hasTarget := strings.Cut(text, ":")
	switch _, err := path.Match(target, ""); {
	case packages == "" || hasTarget && target == "":
		return exclusion{}, errors.New(`expected PACKAGES or PACKAGES:TARGET, such as "./legacy/..." or ".:Parse"`)
	case err != nil:
		return exclusion{}, fmt.Errorf("target %q: %w", target, err)
	}
	packages = strings.ReplaceAll(packages, `\`, "/")
	if strings.HasPrefix(packages+"/", modulePath+"/") {
		return exclusion{newPackagePattern(text, path.Clean(packages)), target}, nil
	}
	return exclusion{newPackagePattern(text, path.Join(modulePath, packages)), target}, nil
}

// matchesTarget reports whether e matches a target, or the type of which it is a method.
func (e exclusion) matchesTarget(target string) bool {
	typeName, _, _ := strings.Cut(target, ".")
	matchesName, _ := path.Match(e.target, target) // parseExclusion has checked the pattern
	matchesType, _ := path.Match(e.target, typeName)
	return e.target == "" || matchesName || matchesType
}
