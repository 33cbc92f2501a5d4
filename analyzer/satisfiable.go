package analyzer

import (
	"go/build"
	"go/build/constraint"
	"io"
	"slices"
	"strings"
	"sync"
)

// maxFreeTags bounds the tags whose combinations are enumerated. Constraints with more count as compatible.
const maxFreeTags = 8

// newCompatibilityCache returns areCompatible with a cache.
func newCompatibilityCache() func(x, y string) bool {
	cache := map[[2]string]bool{}
	return func(x, y string) bool {
		if x == "" || y == "" || x == y {
			return true
		}
		key := [2]string{x, y}
		if _, known := cache[key]; !known {
			cache[key] = areCompatible(x, y)
		}
		return cache[key]
	}
}

// areCompatible reports whether a build with this Go release or a later one can satisfy
// the constraints x and y, of which y may be "". The tag "ignore" is never set.
func areCompatible(x, y string) bool {
	line := "//go:build " + x
	if y != "" {
		line = "//go:build (" + x + ") && (" + y + ")"
	}
	expr, err := constraint.Parse(line)
	if err != nil {
		return true
	}
	// The defaults stand for the systems, with and without the tag "unix", and the architectures that expr does not name.
	systems := []string{"hurd", "zos"}
	architectures := []string{"sparc"}
	var freeTags []string
	expr.Eval(func(tag string) bool { // Eval visits every tag
		switch {
		case classifyTag(tag) == systemTag:
			systems = append(systems, tag)
		case classifyTag(tag) == architectureTag:
			architectures = append(architectures, tag)
		case classifyTag(tag) == freeTag && !slices.Contains(freeTags, tag):
			freeTags = append(freeTags, tag)
		}
		return false
	})
	if len(freeTags) > maxFreeTags {
		return true
	}
	for subset := range 1 << len(freeTags) {
		for _, system := range systems {
			for _, architecture := range architectures {
				isSet := func(tag string) bool {
					if index := slices.Index(freeTags, tag); index >= 0 {
						return subset>>index&1 != 0
					}
					return tag == architecture || isImplied([2]string{system, tag})
				}
				if expr.Eval(isSet) {
					return true
				}
			}
		}
	}
	return false
}

type tagKind int

const (
	freeTag tagKind = iota
	systemTag
	architectureTag
	derivedTag // the system or the release decides it
)

var classifyTag = memoize(func(tag string) tagKind {
	switch {
	case len(nameTags("file_"+tag+"_amd64.go")) == 2:
		return systemTag
	case len(nameTags("file_linux_"+tag+".go")) == 2:
		return architectureTag
	case tag == "ignore" || tag == "unix" || slices.Contains(build.Default.ReleaseTags, tag):
		return derivedTag
	}
	return freeTag
})

// isImplied reports whether the system in pair[0] or the release sets the tag in pair[1]. go/build knows, as that android sets linux.
var isImplied = memoize(func(pair [2]string) bool {
	context := build.Context{GOOS: pair[0], ReleaseTags: build.Default.ReleaseTags, OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("//go:build " + pair[1] + "\n\npackage p")), nil
	}}
	matches, _ := context.MatchFile("", "file.go")
	return matches
})

// memoize returns compute with a cache that is safe for concurrent use.
func memoize[K comparable, V any](compute func(K) V) func(K) V {
	var results sync.Map
	return func(key K) V {
		result, isKnown := results.Load(key)
		if !isKnown {
			result, _ = results.LoadOrStore(key, compute(key))
		}
		return result.(V)
	}
}
