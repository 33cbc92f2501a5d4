package infer

import (
	"go/types"

	"github.com/randgen/randgen/internal/gotype"
)

var sizeOptionRule = &Rule{"size-option", "an integer that a file-backed constructor gets is a limit on bytes if it is named like one"}

// A SizeOption is an input, or a field of one, that limits the size of files or records.
type SizeOption struct {
	Index int        // in Inputs
	Field *types.Var // or nil
	// IsMinimum is set for a lower limit.
	IsMinimum bool
	Evidence
}

// FindSizeOptions returns the limits that the constructor f takes beside a path.
func FindSizeOptions(f *Target) (options []SizeOption) {
	const minBits = 16
	add := func(index int, field, v *types.Var) {
		isSize := hasWord(v.Name(), "size", "bytes", "len", "length") && !hasWord(v.Name(), "cache", "buffer", "pool", "sync")
		if isSize && gotype.IsInteger(v.Type()) && gotype.BitSize(v.Type()) >= minBits {
			options = append(options, SizeOption{index, field, hasWord(v.Name(), "min", "minimum"), sizeOptionRule.Explainf(v.Pos(), "it is named %s", v.Name())})
		}
	}
	for i, input := range f.Inputs {
		add(i, nil, input)
		for _, field := range gotype.Fields(input.Type()) {
			if field.Exported() {
				add(i, field, field)
			}
		}
	}
	return options
}
