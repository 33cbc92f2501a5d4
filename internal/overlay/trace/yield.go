package trace

// OnYield is called at each preemption point. The search replaces it during initialization.
var OnYield = func() {}

// Yield is the preemption point before a statement that synchronizes with other goroutines.
func Yield() { OnYield() }

// YieldAfter is the preemption point after v has been loaded from shared memory.
//
//go:noinline
func YieldAfter[V any](v V) V {
	OnYield()
	return v
}
