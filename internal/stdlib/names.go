package stdlib

import (
	"path"
	"slices"
	"strings"
)

// Names is a set of qualified names, such as "strings.Repeat" and "math/big.Int.Exp".
// The name is a pattern of [path.Match], and the package may be "*".
type Names struct {
	patterns []qualifiedName
}

type qualifiedName struct{ pkgPath, name string }

// parseNames returns the set of the qualified names in list, which white space separates.
func parseNames(list string) Names {
	var names Names
	for qualified := range strings.FieldsSeq(list) {
		names.patterns = append(names.patterns, parseQualifiedName(qualified))
	}
	return names
}

func parseQualifiedName(qualified string) qualifiedName {
	pkgPath, name, _ := strings.Cut(qualified, ".")
	return qualifiedName{pkgPath, name}
}

// Contains reports whether the set has name, which is "F" or "T.M", of the package at pkgPath.
func (n Names) Contains(pkgPath, name string) bool {
	return slices.ContainsFunc(n.patterns, func(pattern qualifiedName) bool {
		return (pattern.pkgPath == "*" || pattern.pkgPath == pkgPath) && matchGlob(pattern.name, name)
	})
}

// ContainsNamesake is like Contains for a function or method called name, on any receiver, in any
// package called pkgName. It therefore also matches the drop-in replacements of standard packages.
func (n Names) ContainsNamesake(pkgName, name string) bool {
	return slices.ContainsFunc(n.patterns, func(pattern qualifiedName) bool {
		return path.Base(pattern.pkgPath) == pkgName && matchGlob(trimReceiver(pattern.name), name)
	})
}

func trimReceiver(name string) string { return name[strings.LastIndex(name, ".")+1:] }

func matchGlob(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // a test checks that every pattern matches something
	return matched
}
