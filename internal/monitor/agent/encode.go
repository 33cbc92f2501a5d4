//go:build unix

package agent

import (
	"context"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A snapshot is a table of memory regions, followed by their contents in the same order, and by the changes of the environment.
// A pointer is written as its address, so pointers into a struct and slices of one array still overlap in the copy.

const (
	maxSnapshotSize = 4 << 20  // in bytes
	maxCapacity     = 64 << 20 // in bytes; a slice with more loses its spare capacity, or is not copied if the code reads that
	maxNestingDepth = 1000     // of values in interfaces
)

var (
	syncMapType = reflect.TypeFor[sync.Map]()
	contextType = reflect.TypeFor[context.Context]()
)

// How a reference is written.
const (
	nilReference = iota
	regionReference
	staticReference
	emptyReference // to no bytes, or to a function that must not be called
)

type regionKind byte

const (
	valueRegion    regionKind = iota // what a pointer points to
	sliceRegion                      // the elements of a slice
	variableRegion                   // a package-level variable
	mapRegion                        // the entries of a map
)

type regionKey struct {
	address          uintptr
	elementType      reflect.Type // or the type of a map
	length, capacity int
}

type pendingRegion struct {
	value     reflect.Value // a pointer, a slice or a map
	isDynamic bool
}

type encoder struct {
	site           *site
	table, content []byte
	isListed       map[regionKey]bool
	pending        []pendingRegion
	unlocks        map[unsafe.Pointer]func()
	// isDynamic is set below an interface or a type parameter, where the analysis has not seen the types.
	isDynamic bool
	depth     int
}

// encodeSnapshot returns a copy of what root points to, and of the variables of s.
func encodeSnapshot(s *site, root any) (snapshot []byte, err error) {
	e := &encoder{site: s, isListed: map[regionKey]bool{}, unlocks: map[unsafe.Pointer]func(){}, isDynamic: s.IsGeneric}
	defer func() {
		for _, unlock := range e.unlocks {
			unlock()
		}
		if value := recover(); value == errLockHeld {
			err = errLockHeld
		} else if value != nil {
			err = fmt.Errorf("%v", value)
		}
	}()
	e.addRegion(valueRegion, reflect.ValueOf(root), 1, 1)
	e.isDynamic = false
	for index, name := range s.Snapshot.Variables {
		// A variable is missing if its package is not in this executable. One without a size may have the address of another.
		if pointer, ok := variables.Load(name); ok && pointer.(reflect.Value).Type().Elem().Size() > 0 {
			e.addRegion(variableRegion, pointer.(reflect.Value), 1, 1)
			e.table = binary.AppendVarint(e.table, int64(index))
			e.table = binary.AppendVarint(e.table, getStaticOffset(pointer.(reflect.Value).UnsafePointer()))
		}
	}
	// A package-level lock may guard any other variable, so it comes first.
	roots := slices.Concat(e.pending[1:], e.pending[:1])
	for depth := range maxLockDepth + 1 {
		for _, region := range roots {
			if measureLockDepth(region.value.Type().Elem(), 0) == depth {
				e.acquireLocks(region.value.Elem(), 0)
			}
		}
	}
	for i := 0; i < len(e.pending); i++ {
		e.isDynamic = e.pending[i].isDynamic
		e.writeRegion(e.pending[i].value, i > 0) // no other goroutine has the root
	}
	e.writeText(formatEnvironmentChanges())
	return slices.Concat(binary.AppendUvarint(nil, uint64(len(e.pending))), e.table, e.content), nil
}

func (e *encoder) addRegion(kind regionKind, v reflect.Value, length, capacity int) {
	key := regionKey{v.Pointer(), v.Type().Elem(), length, capacity}
	if kind == mapRegion {
		key.elementType = v.Type()
	}
	if e.isListed[key] {
		return
	}
	e.isListed[key] = true
	e.pending = append(e.pending, pendingRegion{v, e.isDynamic})
	e.table = append(e.table, byte(kind))
	for _, number := range [...]int64{int64(key.address), getTypeOffset(key.elementType), int64(length), int64(capacity)} {
		e.table = binary.AppendVarint(e.table, number)
	}
}

func getTypeOffset(t reflect.Type) int64 {
	if !isStatic(getTypeAddress(t)) {
		panic(fmt.Sprintf("the type %s was made by reflection", t))
	}
	return getStaticOffset(getTypeAddress(t))
}

func (e *encoder) writeRegion(v reflect.Value, isShared bool) {
	switch v.Kind() {
	case reflect.Pointer:
		if v.Type().Elem().Size() > 0 {
			e.writeValue(v.Elem(), isShared)
		}
	case reflect.Slice:
		e.writeElements(v)
	default:
		e.writeNumber(int64(v.Len()))
		for key, element := range v.Seq2() {
			e.writeCopy(key)
			e.writeCopy(element)
		}
	}
}

func (e *encoder) writeNumber(n int64) { e.content = binary.AppendVarint(e.content, n) }

func (e *encoder) writeBytes(p unsafe.Pointer, length int) {
	e.checkSize(length)
	e.content = append(e.content, unsafe.Slice((*byte)(p), length)...)
}

func (e *encoder) writeText(text string) {
	e.writeNumber(int64(len(text)))
	e.writeBytes(unsafe.Pointer(unsafe.StringData(text)), len(text))
}

func (e *encoder) checkSize(addedCount int) {
	if len(e.table)+len(e.content)+addedCount > maxSnapshotSize {
		panic(fmt.Sprintf("the inputs exceed %d MiB", maxSnapshotSize>>20))
	}
}

// writeCopy is writeValue for a value that is not addressable.
func (e *encoder) writeCopy(v reflect.Value) { e.writeValue(copyValue(v), false) }

// copyValue returns an addressable shallow copy of v.
func copyValue(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func (e *encoder) writeValue(v reflect.Value, isShared bool) {
	t := v.Type()
	e.checkSize(0)
	if e.isDynamic {
		e.checkMethods(t)
	}
	switch t.Kind() {
	case reflect.String:
		e.writeText(v.String())
	case reflect.Struct:
		e.writeStruct(v, isShared)
	case reflect.Array:
		e.writeElements(v)
	case reflect.Interface:
		e.writeInterface(v)
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		e.writeReference(v)
	default:
		e.writeScalar(v.Addr().UnsafePointer(), t.Size())
	}
}

// writeScalar loads atomically what other goroutines may update atomically.
func (e *encoder) writeScalar(p unsafe.Pointer, size uintptr) {
	switch isAligned := uintptr(p)%size == 0; {
	case size == 8 && isAligned:
		e.content = binary.NativeEndian.AppendUint64(e.content, atomic.LoadUint64((*uint64)(p)))
	case size == 4 && isAligned:
		e.content = binary.NativeEndian.AppendUint32(e.content, atomic.LoadUint32((*uint32)(p)))
	default:
		e.writeBytes(p, int(size))
	}
}

func (e *encoder) writeElements(list reflect.Value) {
	elementType := list.Type().Elem()
	if list.Len() == 0 || elementType.Size() == 0 {
		return
	}
	if isScalar(elementType) && elementType.PkgPath() == "" && (!e.site.Snapshot.Synchronizes || elementType.Size() < 4) {
		e.writeBytes(list.Index(0).Addr().UnsafePointer(), list.Len()*int(elementType.Size()))
		return
	}
	for i := range list.Len() {
		e.writeValue(list.Index(i), false)
	}
}
