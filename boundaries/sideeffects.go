package boundaries

// SideEffects says what calling a function can do beyond computing its results.
type SideEffects struct {
	// Effect is the nearest effect that can leave the process, unless Files describes them all. It is nil if a worker can hold the function.
	Effect *Effect
	// Files is the nearest use of the file system, if nothing else leaves the process. Such a function
	// may run only in a worker that the kernel confines. Internal is then set to it too.
	Files *Effect
	// FollowsSetup is set with Files if the package has setup which, outside such a worker, that use may need.
	FollowsSetup bool
	// Internal is the nearest effect that stays inside the process, such as a write to
	// a package-level variable. Such a function may run only in a worker.
	Internal *Effect
	// Stateful is set if it modifies shared state on which its results, or those of the other
	// methods of its receiver, can depend. A counter is such state, and a cache is not.
	Stateful bool
	// OnlyReturnsShared is set if Internal, Stateful and Varies hold only because it returns the memory of a package-level variable.
	OnlyReturnsShared bool
	// Setup names what the function reads that TestMain or a test file's init sets, or is "".
	// A test that calls it must run in the user's test process.
	Setup string
	// LeftoverHook is set if it can call a callback that an ordinary test leaves in a package-level
	// variable. That is an effect in the user's test process only.
	LeftoverHook *Effect

	// Prints is set if it can write to standard output, standard error or the log.
	Prints bool
	// Varies is set if equal arguments need not give equal results: it can
	// read the clock or a global source of randomness, or it is Stateful.
	Varies bool
	// Spawns is set if it can start a goroutine.
	Spawns bool
}

// FileEffect is how the What of each use of the file system starts.
const FileEffect = "uses the file system"

// An Effect is a side effect and the way to it.
type Effect struct {
	What string   // such as "writes the package-level variable level"
	Path []string // the calls that lead there, outermost first
}
