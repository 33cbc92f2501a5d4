package engine

import (
	"runtime"
	"slices"
	"strings"
)

// An activity is what a goroutine is doing. A case does the last of these that any of its goroutines does.
type activity int

const (
	waiting  activity = iota // for a channel, a Cond or a WaitGroup
	locked                   // waiting for a mutex
	sleeping                 // the sleeper may hold that mutex
	helped                   // waiting, while a goroutine that may be working for it computes
	inKernel
	computing
)

// A caseState is what the goroutines of a case are doing.
type caseState struct {
	activity activity
	stack    []Frame // of the first goroutine with that activity
	// allWaiting is set if only a timer could wake any goroutine of the process.
	allWaiting bool
}

type goroutine struct {
	id, parentID, traceback string
	activity                activity
}

// inspectCase returns the state of a goroutine and of those that it has started. Any other goroutine that
// computes may be working for them: for certain in an isolated process, and elsewhere unless it is a test.
func inspectCase(id string, isolated bool) caseState {
	all := listGoroutines()
	children := map[string][]goroutine{}
	var family []goroutine
	for _, g := range all {
		children[g.parentID] = append(children[g.parentID], g)
		if g.id == id {
			family = append(family, g)
		}
	}
	if len(family) == 0 { // it has just ended
		return caseState{activity: computing}
	}
	busiest := family[0]
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i].id]...)
		// A goroutine that only yields to the calls of a schedule has no frame to report.
		if g := family[i]; g.activity > max(busiest.activity, locked) || g.activity == computing && parseStack(busiest.traceback) == nil {
			busiest = g
		}
	}
	isHelper := func(g goroutine) bool {
		return g.activity == computing && (isolated || !strings.Contains(g.traceback, "testing.tRunner("))
	}
	if i := slices.IndexFunc(all[1:], isHelper); i >= 0 && busiest.activity != computing {
		if isolated {
			busiest = all[1+i]
		} else {
			busiest.activity = max(busiest.activity, helped)
		}
	}
	isAwake := func(g goroutine) bool { return g.activity == sleeping || g.activity == computing }
	return caseState{busiest.activity, parseStack(busiest.traceback), !slices.ContainsFunc(all[1:], isAwake)}
}

// listGoroutines returns all goroutines, starting with the calling one.
func listGoroutines() (all []goroutine) {
	dump := make([]byte, 1<<15+512*runtime.NumGoroutine())
	length := runtime.Stack(dump, true)
	for length == len(dump) {
		dump = make([]byte, 4*len(dump))
		length = runtime.Stack(dump, true)
	}
	for traceback := range strings.SplitSeq(string(dump[:length]), "\n\n") {
		header, _, _ := strings.Cut(traceback, "\n") // as in "goroutine 7 [chan receive, 2 minutes]:"
		_, state, _ := strings.Cut(header, "[")
		_, parentID, _ := strings.Cut(traceback, " in goroutine ")
		parentID, _, _ = strings.Cut(parentID, "\n")
		all = append(all, goroutine{parseGoroutineID(header), parentID, traceback, classifyState(state)})
	}
	return all
}

func classifyState(state string) activity {
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(state, prefix) })
	}
	switch {
	case startsWith("sync.Mutex", "sync.RWMutex"):
		return locked
	case startsWith("sleep"):
		return sleeping
	case startsWith("syscall", "IO wait"):
		return inKernel
	case startsWith("chan ", "select", "sync.", "synctest.", "coroutine"):
		return waiting
	}
	return computing
}

func parseGoroutineID(header string) string {
	id, _, _ := strings.Cut(strings.TrimPrefix(header, "goroutine "), " ")
	return id
}

func currentGoroutineID() string {
	header := make([]byte, 32)
	return parseGoroutineID(string(header[:runtime.Stack(header, false)]))
}

// HasTestMain reports whether this test binary was entered through a TestMain function.
func HasTestMain() bool {
	return slices.ContainsFunc(listGoroutines(), func(g goroutine) bool { return g.id == "1" && strings.Contains(g.traceback, ".TestMain(") })
}
