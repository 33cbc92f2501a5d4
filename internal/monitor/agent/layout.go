//go:build unix

package agent

import (
	"cmp"
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/randgen/randgen/internal/monitor/protocol"
)

// This file decides which fields of a struct are copied, and takes the locks that guard them.

const (
	maxLockDepth     = 3 // in fields and indexes, from a struct to a lock that may guard it
	lockAttemptCount = 4
)

var (
	mutexType   = reflect.TypeFor[sync.Mutex]()
	rwMutexType = reflect.TypeFor[sync.RWMutex]()
	errLockHeld = errors.New("a lock is held")
)

type layoutKey struct {
	structType reflect.Type
	isShared   bool
}

// A structLayout lists fields by index.
type structLayout struct {
	copiedFields []int
	lockFields   []int // those that can lead to a lock, the nearest lock first
}

// getLayout returns the layout of a struct type. Other goroutines may be writing the fields that the
// checks do not read, so those are omitted. Only a struct that no pointer shares keeps its numbers and strings.
func (s *site) getLayout(t reflect.Type, isShared bool) *structLayout {
	key := layoutKey{t, isShared}
	if layout, ok := s.layouts.Load(key); ok {
		return layout.(*structLayout)
	}
	layout := new(structLayout)
	for i := range t.NumField() {
		field := t.Field(i)
		isPlain := isScalar(field.Type) || field.Type.Kind() == reflect.String
		if field.Name == "_" || s.isUnread(t, field) && (isShared || !isPlain) {
			continue
		}
		layout.copiedFields = append(layout.copiedFields, i)
		if measureLockDepth(field.Type, 0) <= maxLockDepth {
			layout.lockFields = append(layout.lockFields, i)
		}
	}
	slices.SortStableFunc(layout.lockFields, func(i, j int) int {
		return cmp.Compare(measureLockDepth(t.Field(i).Type, 0), measureLockDepth(t.Field(j).Type, 0))
	})
	s.layouts.Store(key, layout)
	return layout
}

func (s *site) isUnread(t reflect.Type, field reflect.StructField) bool {
	return s.Snapshot.UnreadFields[getTypeKey(t)+"."+field.Name]
}

func getTypeKey(t reflect.Type) string {
	name, _, _ := strings.Cut(t.String(), "[")
	packageName, typeName, _ := strings.Cut(name, ".")
	return protocol.TypeKey(packageName, typeName)
}

func isScalar(t reflect.Type) bool { return t.Kind() <= reflect.Complex128 }

func isList(t reflect.Type) bool { return t.Kind() == reflect.Slice || t.Kind() == reflect.Array }

// measureLockDepth returns depth plus the number of fields and indexes between a t and its nearest lock, or more than maxLockDepth.
func measureLockDepth(t reflect.Type, depth int) int {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if isList(t) && depth < maxLockDepth {
		return measureLockDepth(t.Elem(), depth+1)
	}
	if t == mutexType || t == rwMutexType || t == reflect.TypeFor[sync.Locker]() {
		return depth
	}
	nearest := maxLockDepth + 1
	if t.Kind() == reflect.Struct && depth < maxLockDepth {
		for field := range t.Fields() {
			nearest = min(nearest, measureLockDepth(field.Type, depth+1))
		}
	}
	return nearest
}

// acquireLocks takes the locks near the addressable value v that the checks would take. It never waits for one.
func (e *encoder) acquireLocks(v reflect.Value, depth int) {
	if v.Type() == reflect.TypeFor[sync.Locker]() {
		v = v.Elem()
	}
	if v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	if !v.CanAddr() || depth > maxLockDepth+1 {
		return
	}
	if isList(v.Type()) { // of the locks of shards
		for i := range v.Len() {
			e.acquireLocks(v.Index(i), depth+1)
		}
	}
	if v.Kind() != reflect.Struct {
		return
	}
	switch address := v.Addr().UnsafePointer(); v.Type() {
	case mutexType:
		e.acquireLock(address, (*sync.Mutex)(address).TryLock, (*sync.Mutex)(address).Unlock)
	case rwMutexType:
		e.acquireLock(address, (*sync.RWMutex)(address).TryRLock, (*sync.RWMutex)(address).RUnlock)
	default:
		if v.Type() == syncMapType {
			return // its methods take its locks
		}
		for _, i := range e.site.getLayout(v.Type(), true).lockFields {
			e.acquireLocks(exposeField(v, i), depth+1)
		}
	}
}

func (e *encoder) acquireLock(address unsafe.Pointer, tryLock func() bool, unlock func()) {
	if e.unlocks[address] != nil {
		return
	}
	for range lockAttemptCount {
		if tryLock() {
			e.unlocks[address] = unlock
			return
		}
		runtime.Gosched()
	}
	panic(errLockHeld)
}

// exposeField returns a field of an addressable struct as if it were exported.
func exposeField(v reflect.Value, index int) reflect.Value {
	field := v.Field(index)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}
