package engine

import (
	"fmt"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// propPath is the import path of package prop, and modulePath that of the module which holds it.
var (
	propPath   = path.Dir(reflect.TypeFor[Frame]().PkgPath())
	modulePath = strings.TrimSuffix(path.Dir(propPath), "/internal/randgen")
)

// isInfrastructure reports whether a function belongs to the Go runtime or to randgen's.
func isInfrastructure(function string) bool {
	prefixes := []string{propPath + ".", propPath + "/", modulePath + "/internal/randgen/", "runtime.", "internal/", "reflect.", "testing.", "testing/synctest."}
	return function == "panic" || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(function, prefix) })
}

// IsInModule reports whether the frame is in the module under test, and not in a test file.
func (f Frame) IsInModule(module string) bool {
	rest, ok := strings.CutPrefix(strings.ReplaceAll(f.Function, "%2e", "."), module)
	return ok && strings.IndexAny(rest, "./") == 0 && !strings.HasSuffix(f.File, "_test.go")
}

// IsUnderTest is IsInModule for the module that holds this package.
func (f Frame) IsUnderTest() bool { return f.IsInModule(modulePath) }

var nameDecorations = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^.*/|[(*)]|\[\.\.\.\]|(\.func\d+|-range\d+)[-.\w]*$`)
})

// ShortName turns "example.com/a.(*Queue[...]).Pop.func1" into "a.Queue.Pop".
func (f Frame) ShortName() string { return nameDecorations().ReplaceAllString(f.Function, "") }

func (f Frame) String() string {
	return fmt.Sprintf("%s (%s:%d)", f.ShortName(), path.Base(f.File), f.Line)
}

// PanicStack returns the stack of the panic being recovered, from where it was first raised.
// The panic is explicit if the first frame called panic itself.
func PanicStack() (stack []Frame, explicit bool) {
	var counters [200]uintptr
	callers := runtime.CallersFrames(counters[:runtime.Callers(2, counters[:])])
	for more := true; more; {
		var f runtime.Frame
		switch f, more = callers.Next(); {
		case f.Function == "runtime.gopanic":
			stack, explicit = nil, true
		case !isInfrastructure(f.Function):
			stack = append(stack, Frame{f.Function, f.File, f.Line})
		case len(stack) == 0:
			explicit = false
		}
	}
	return stack, explicit
}

var framePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^ *(\S+)\([^()\n]*\)\r?\n\s+(.+):(\d+)`)
})

// parseStack returns the frames in the traceback of one goroutine.
func parseStack(traceback string) (stack []Frame) {
	for _, match := range framePattern().FindAllStringSubmatch(traceback, -1) {
		if !isInfrastructure(match[1]) {
			line, _ := strconv.Atoi(match[3]) // it is all digits
			stack = append(stack, Frame{match[1], match[2], line})
		}
	}
	return stack
}

// NewPanicFailure describes the panic being recovered, which an assertion or the code under test has raised.
func NewPanicFailure(kind FailureKind, message string) *Failure {
	stack, _ := PanicStack()
	return newFailure(kind, message, stack)
}

// newFailure derives the cause from the innermost frame of the module: its line,
// or only its function if the call could have been caught anywhere in it.
func newFailure(kind FailureKind, message string, stack []Frame) *Failure {
	f := &Failure{Kind: kind, Message: message, Stack: stack}
	switch site := f.findSite(); {
	case len(stack) == 0:
		f.Cause = strings.Join(strings.FieldsFunc(message, func(r rune) bool { return '0' <= r && r <= '9' }), "")
	case f.isUnbounded():
		f.Cause = "no return from " + site.Function
	default:
		f.Cause = site.File + ":" + strconv.Itoa(site.Line)
	}
	return f
}

func (f *Failure) findSite() (site Frame) {
	candidates := slices.DeleteFunc(slices.Clone(f.Stack), func(frame Frame) bool { return !frame.IsInModule(modulePath) })
	if len(candidates) == 0 || f.Kind == Assertion {
		candidates = f.Stack
	}
	// Any of several mutually recursive functions may be the last, so take the first by name.
	depths := map[string]int{}
	for _, frame := range candidates {
		depths[frame.Function]++
		if f.Kind == StackOverflow && depths[frame.Function] > 2 && (site.Function == "" || frame.Function < site.Function) {
			site = frame
		}
	}
	if site.Function == "" && len(candidates) > 0 {
		return candidates[0]
	}
	return site
}

// ClipText shortens text to a line or two.
func ClipText(text string) string {
	if len(text) <= 240 {
		return text
	}
	return strings.ToValidUTF8(text[:200], "") + " …"
}
