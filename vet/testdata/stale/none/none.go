// Package none has no generated file, so none is missing.
package none

func Wide(n int) bool { return n > 1000 }
