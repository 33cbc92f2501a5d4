package directives

//randgen:require n > 0
func Right(n int) int { return n }

/* want `unknown directive "requires"; did you mean require` */ //randgen:requires n > 0
func Misspelled(n int) int                                      { return n }

/* want `undefined: m` */ //randgen:require m > 0
func Undefined(n int) int { return n }

/* want `attached to nothing` */ //randgen:weight 2

func Detached(n int) int {
	/* want `want a reason` */ //randgen:ignore guard
	/* want `unknown check "gaurd"; did you mean guard` */ //randgen:ignore gaurd it is fine
	return n                                               //randgen:ignore guard an ignore may stand anywhere
}

//randgen:ignore baddirective the next line is prose
// randgen:skip is how a function opts out.

// Prose may mention //randgen:require in passing.
func Prose() {}
