// Package protocol holds what randgen monitor and a monitored program exchange:
// the settings that are compiled into the program, and the events that it reports.
package protocol

// SessionVariable names the file to which a program under "monitor run" or "monitor test" appends its events.
const SessionVariable = "RANDGEN_MONITOR_EVENTS"

// A Config is compiled into a monitored program.
type Config struct {
	// Rate is the probability with which a call is sampled. Zero selects the adaptive default.
	Rate float64
	// IsStandalone is set by "monitor build". The program then writes its own reports, to LogPath unless that is empty.
	IsStandalone bool
	LogPath      string

	Sites []Site
	// ModulePackages holds the import paths of the analysed packages.
	ModulePackages map[string]bool
	// HarmlessPackages holds the standard packages whose types have no methods with an effect.
	HarmlessPackages map[string]bool
}

// A Site is a monitored function.
type Site struct {
	Package, PackageName, Function string
	File                           string
	Line                           int
	// Call is the call as Go, with the inputs as variables.
	Call       string
	Directives []Directive

	// IsRecorded is set if the function is not called again: its results are copied from the real call.
	IsRecorded             bool
	IsRecursive, IsGeneric bool
	// HasPrecondition is set if a require or values directive can reject a call.
	HasPrecondition bool
	Snapshot        Snapshot
}

// A Directive is one check of a site.
type Directive struct {
	// Text is as written, without "//randgen:".
	Text string
	// CaseCount is the number of times that it is checked for each sampled call.
	CaseCount int
	// IsStatistical is set if a case compares thousands of calls.
	IsStatistical bool
	// IsInTestFile is set if only the test binary of its own package can check it.
	IsInTestFile bool
}

// A Snapshot says what is copied for the checks of a site. Types are named as by [TypeKey].
type Snapshot struct {
	// Variables are the package-level variables that the checks can read, as "path.name".
	Variables []string
	// UnreadFields holds the fields that the checks cannot read, as "package.Type.field".
	UnreadFields map[string]bool
	// DeniedTypes holds the module's types that an interface must not hold, because a check could call a method that was not cleared.
	DeniedTypes map[string]bool
	// Functions holds the function values that a check may call: as "file.go:line", or as "path.Name" outside the module.
	Functions map[string]bool
	// Synchronizes is set if the code uses package sync, package sync/atomic or a channel.
	Synchronizes bool
	// ReadsCapacity is set if the code calls cap, and ReadsSpareElements if it does so to extend a slice.
	ReadsCapacity, ReadsSpareElements bool
}

// TypeKey identifies a named type both in go/types and in reflect, which do not agree on the path of package main.
func TypeKey(packageName, typeName string) string { return packageName + "." + typeName }
