// Package lazyregexp compiles regular expressions on first use, which keeps the start of every randgen and vet process fast.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that compiles pattern once. That function panics if pattern is invalid.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
