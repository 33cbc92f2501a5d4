package prop

import (
	"maps"
	"slices"
	"sync"
)

// findings are what the tests of a package pass on to later ones.
type findings struct {
	// reporters holds, by the cause of a failure, the name of the test that has reported it.
	reporters map[string]string
	// fatalCallees are the engine.Limits.FatalCallees, so that one hang does not cost every test of its type. They include
	// each method that has broken a law of its type, so that the values which it corrupts fail no other test.
	fatalCallees []uint64
}

// packageFindings are those of the tests that have ended.
var packageFindings struct {
	sync.Mutex
	findings
}

// getFindings returns packageFindings, which are never changed in place.
func getFindings() findings {
	packageFindings.Lock()
	defer packageFindings.Unlock()
	return packageFindings.findings
}

// addFindings merges added into packageFindings. The first reporter of a cause stays.
func addFindings(added findings) {
	packageFindings.Lock()
	defer packageFindings.Unlock()
	reporters := map[string]string{}
	maps.Copy(reporters, added.reporters)
	maps.Copy(reporters, packageFindings.reporters)
	callees := slices.Concat(packageFindings.fatalCallees, added.fatalCallees)
	slices.Sort(callees)
	packageFindings.findings = findings{reporters, slices.Compact(callees)}
}
