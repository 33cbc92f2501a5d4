package prop

// Saved tests get a copy of this file's declarations, so it uses no other file of the package.

import (
	"cmp"
	"slices"
)

// Min is the built-in min, for a package that redeclares it.
func Min[V cmp.Ordered](values ...V) V { return slices.Min(values) }

// Max is the built-in max, for a package that redeclares it.
func Max[V cmp.Ordered](values ...V) V { return slices.Max(values) }
