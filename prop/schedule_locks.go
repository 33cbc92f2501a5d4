package prop

import (
	"reflect"
	"slices"
	"sync"
	"syscall"
)

// A LockMode says how a schedule holds the mutexes of a value, which decides how the calls that queue at them interleave.
type LockMode int

const (
	// WriteLocked admits all waiting readers together, before any of them can take the write lock.
	WriteLocked LockMode = 0
	// ReadLocked admits a waiting reader between two critical sections of a writer.
	ReadLocked LockMode = 1
	// HandedOff puts each mutex in starvation mode, so that Unlock passes it to the next call. That takes a millisecond.
	HandedOff LockMode = 2
)

// HoldLocks locks the mutexes in value until [Schedule.Resume], so that the calls before that queue at them.
func (s *Schedule) HoldLocks(value any, mode LockMode) {
	s.locks = lockHolder{value: value, mode: mode}
}

type tryLocker interface {
	sync.Locker
	TryLock() bool
}

type lockHolder struct {
	value        any
	mode         LockMode
	held         []sync.Locker
	visitedCount int
}

func (h *lockHolder) acquire() { h.acquireWithin(reflect.ValueOf(h.value), 0) }

// acquireWithin takes the mutexes that are free in v, and in what it points to.
func (h *lockHolder) acquireWithin(v reflect.Value, depth int) {
	const maxDepth, maxElementCount, maxVisitedCount = 8, 64, 1000
	if h.visitedCount++; depth > maxDepth || h.visitedCount > maxVisitedCount {
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		h.acquireWithin(v.Elem(), depth+1)
	case reflect.Slice, reflect.Array:
		// Elements are searched only if they are shards, with locks of their own.
		for i, heldCount := 0, len(h.held); i < v.Len() && i < maxElementCount && len(h.held) >= heldCount+i; i++ {
			h.acquireWithin(v.Index(i), depth+1)
		}
	case reflect.Struct:
		if v.CanAddr() && v.Type().PkgPath() == "sync" {
			h.tryAcquire(reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Interface())
			return
		}
		for i := range v.NumField() {
			h.acquireWithin(v.Field(i), depth+1)
		}
	}
}

func (h *lockHolder) tryAcquire(candidate any) {
	if cond, ok := candidate.(*sync.Cond); ok {
		candidate = cond.L
	}
	if rw, ok := candidate.(*sync.RWMutex); ok && h.mode == ReadLocked {
		if rw.TryRLock() {
			h.held = append(h.held, rw.RLocker())
		}
	} else if lock, ok := candidate.(tryLocker); ok && lock.TryLock() {
		h.held = append(h.held, lock)
	}
}

// release unlocks the mutexes one at a time, so that calls which take two in opposite orders deadlock.
func (h *lockHolder) release() {
	if h.mode == HandedOff && len(h.held) > 0 {
		// A waiter starts starvation mode if it wakes after a millisecond to find the mutex locked again.
		spinForMillisecond()
		h.held = slices.DeleteFunc(h.held, func(lock sync.Locker) bool {
			lock.Unlock()
			return !lock.(tryLocker).TryLock()
		})
		awaitIdle()
	}
	for _, lock := range h.held {
		lock.Unlock()
		awaitIdle()
	}
}

// spinForMillisecond uses the real clock, whereas package time may have the virtual one of a synctest bubble.
func spinForMillisecond() {
	const microseconds = 1050
	readMicroseconds := func() uint64 {
		var now syscall.Timeval
		_ = syscall.Gettimeofday(&now) // it fails only on an invalid address
		return uint64(now.Sec)*1e6 + uint64(now.Usec)
	}
	for start := readMicroseconds(); readMicroseconds()-start < microseconds; {
	}
}
