//go:build unix

package agent

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/randgen/randgen/internal/monitor/protocol"
)

const (
	// Without -rate, the first initialCallCount calls of a function are sampled, and then defaultRate of them while none is pending.
	initialCallCount = 100
	defaultRate      = 0.01

	// Only the worker can tell whether a call breaks a precondition. The initial sample of a function that has one therefore
	// goes on until the supervisor has enough valid calls, or until the reserve, which is the calls after the first, reaches a limit.
	maxReserveCount = maxPendingCount - initialCallCount
	maxReserveSize  = 2 << 20 // in bytes

	maxPendingCount   = 10_000 // of one function, so that it leaves room in the queue for others
	maxRecursionDepth = 64     // the number of frames that are searched for an enclosing call
)

// A site is the state of a monitored function in the program.
type site struct {
	*protocol.Site
	*siteCounters
	index       uint32
	isReady     atomic.Bool // the variables of its package are registered
	reserveSize atomic.Int64
	layouts     sync.Map // of *structLayout by layoutKey
}

var (
	sites     []site // empty unless this process samples calls
	callQueue *queue
	threshold uint64   // a call is sampled if a random number is at most this
	variables sync.Map // pointers to package-level variables, as reflect.Value by "path.name"
)

func enableSampling(q *queue) {
	callQueue = q
	threshold = math.MaxUint64
	if rate := cmp.Or(config.Rate, defaultRate); rate < 1 {
		threshold = uint64(math.Ldexp(rate, 64))
	}
	sites = make([]site, len(config.Sites))
	for i := range sites {
		sites[i].Site, sites[i].siteCounters, sites[i].index = &config.Sites[i], &q.counters[i], uint32(i)
		if config.Rate == 0 {
			sites[i].initialCount.Store(initialCallCount + sites[i].getReserveCount())
		}
	}
}

func (s *site) getReserveCount() int64 {
	if s.HasPrecondition {
		return maxReserveCount
	}
	return 0
}

// RegisterPackage makes pointers to variables known by "path.name", and starts to sample the functions of the package at path.
func RegisterPackage(path string, pointers map[string]any) {
	for name, pointer := range pointers {
		variables.Store(name, reflect.ValueOf(pointer))
	}
	for i := range sites {
		if sites[i].Package == path {
			sites[i].isReady.Store(true)
		}
	}
}

// A Call is a sampled call that has not returned yet.
type Call struct {
	record
	site  *site
	err   error // of a snapshot
	start time.Time
}

// SampleCall returns nil, unless the current call of the function with the given index is to be checked.
// The function must then call CopyInputs, and defer a function that calls Submit.
func SampleCall(index int) *Call {
	if index >= len(sites) {
		return nil
	}
	s := &sites[index]
	isInitial := s.initialCount.Load() > 0
	// The top-level functions of math/rand/v2 cannot be seeded, so the program cannot observe this draw.
	if !isInitial && rand.Uint64() > threshold || !s.isReady.Load() || s.isClosed.Load() {
		return nil
	}
	remainingCount := int64(-1)
	if isInitial {
		remainingCount = s.initialCount.Add(-1)
	}
	isPaced := config.Rate == 0 && remainingCount < 0
	if isPaced && s.pending.Load() > 0 || s.IsRecursive && isRecursiveCall() {
		return nil
	}
	if s.pending.Add(1) > maxPendingCount {
		s.dropCall()
		return nil
	}
	return &Call{site: s, Site: s.index, IsPaced: isPaced, IsReserve: 0 <= remainingCount && remainingCount < s.getReserveCount()}
}

func (s *site) dropCall() {
	s.pending.Add(-1)
	s.dropped.Add(1)
}

// isRecursiveCall reports whether the function that has called SampleCall is on the stack a second time.
func isRecursiveCall() bool {
	var programCounters [maxRecursionDepth]uintptr
	count := runtime.Callers(3, programCounters[:]) // runtime.Callers, this function and SampleCall come first
	if count == 0 {
		return false
	}
	// A monitored function has a defer statement, so it is never inlined.
	entry := runtime.FuncForPC(programCounters[0] - 1).Entry()
	for _, pc := range programCounters[1:count] {
		if runtime.FuncForPC(pc-1).Entry() == entry {
			return true
		}
	}
	return false
}

// CopyInputs takes the snapshot of the struct that inputs points to.
func (c *Call) CopyInputs(inputs any) {
	c.before = c.takeSnapshot(inputs)
	c.start = time.Now()
}

func (c *Call) takeSnapshot(root any) (snapshot []byte) {
	start := time.Now()
	if c.err == nil {
		snapshot, c.err = encodeSnapshot(c.site, root)
	}
	c.CopyTime += time.Since(start)
	return snapshot
}

// Submit queues the call, unless it is panicking. For a recorded site, outputs points to the inputs and results as they are now.
// For any other, it is the argument of computeDigest.
func (c *Call) Submit(outputs any) {
	c.CallTime = time.Since(c.start)
	if isUnwinding() {
		c.site.pending.Add(-1)
		return
	}
	if c.site.IsRecorded {
		c.after = c.takeSnapshot(outputs)
	} else if c.err == nil {
		start := time.Now()
		c.Digest = c.site.computeDigest(outputs.([]any))
		c.CopyTime += time.Since(start)
	}
	if c.IsReserve && (c.err != nil && !errors.Is(c.err, errLockHeld) || c.site.reserveSize.Add(int64(len(c.before)+len(c.after))) > maxReserveSize) {
		c.site.initialCount.Store(0)
	}
	if c.IsPaced {
		c.ProgramCPUTime = readCPUTime()
	}
	if c.err != nil {
		c.before, c.after, c.skipReason = nil, nil, []byte(c.err.Error())
	}
	if errors.Is(c.err, errLockHeld) || !c.push() {
		c.site.dropCall()
	}
}

// push reports whether the call is in the queue. A full file system makes a write to the queue fault.
func (c *Call) push() (isQueued bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	return callQueue.push(c.record)
}

// isUnwinding reports whether a panic or runtime.Goexit has run the deferred caller of Submit. A call of recover would stop the panic.
func isUnwinding() bool {
	var programCounters [1]uintptr
	runtime.Callers(4, programCounters[:]) // runtime.Callers, this function, Submit and the deferred function come first
	name := runtime.FuncForPC(programCounters[0] - 1).Name()
	return name == "runtime.gopanic" || name == "runtime.Goexit"
}
