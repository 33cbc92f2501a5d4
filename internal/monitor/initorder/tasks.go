package initorder

// The overlay replaces this file. Neither variable lists a standard package.
var (
	// orders holds the tasks of each executable in the order of its plain build.
	orders = [][]*task{nil}
	// checkDependencies holds the tasks of the packages that the agent imports for the checks, each after its imports.
	checkDependencies []*task
)
