//go:build unix

package agent

import (
	"context"
	"fmt"
	"path"
	"reflect"
	"runtime"
	"unsafe"
)

func (e *encoder) writeReference(v reflect.Value) {
	if v.IsNil() {
		e.writeNumber(nilReference)
		return
	}
	v = reflect.ValueOf(v.Interface()) // its region is written later
	switch t := v.Type(); {
	case t.Kind() == reflect.Chan || t.Kind() == reflect.UnsafePointer:
		panic(fmt.Sprintf("a value of type %s cannot be copied", t))
	case t.Kind() == reflect.Func:
		e.writeFunction(v)
	case t.Kind() == reflect.Map:
		e.writeAddress(v)
		e.addRegion(mapRegion, v, 0, 0)
	case t.Kind() == reflect.Slice && (v.Cap() == 0 || t.Elem().Size() == 0):
		e.writeNumber(emptyReference)
		e.writeNumber(int64(v.Len()))
	case t.Kind() == reflect.Slice:
		e.writeSlice(v)
	case t.Elem().Size() == 0:
		e.writeNumber(emptyReference)
	case isStatic(v.UnsafePointer()) && isComparedByAddress(t.Elem()):
		e.writeNumber(staticReference)
		e.writeNumber(getStaticOffset(v.UnsafePointer()))
	default:
		e.writeAddress(v)
		e.addRegion(valueRegion, v, 1, 1)
	}
}

// writeSlice omits the elements beyond the length of v unless the code reads them, since another goroutine may own those.
func (e *encoder) writeSlice(v reflect.Value) {
	capacity := v.Cap()
	if uint64(capacity)*uint64(v.Type().Elem().Size()) > maxCapacity {
		if e.site.Snapshot.ReadsCapacity {
			panic(fmt.Sprintf("the capacity of a slice exceeds %d MiB", maxCapacity>>20))
		}
		capacity = max(v.Len(), 1)
	}
	e.writeAddress(v)
	e.writeNumber(int64(v.Len()))
	e.writeNumber(int64(capacity))
	if e.site.Snapshot.ReadsSpareElements {
		v = v.Slice(0, capacity)
	}
	e.addRegion(sliceRegion, v, v.Len(), capacity)
}

// isComparedByAddress reports whether t is time.Location or the descriptor of a type.
func isComparedByAddress(t reflect.Type) bool {
	return t.PkgPath() == "time" && t.Name() == "Location" || t.PkgPath() == "reflect" || t.PkgPath() == "internal/abi"
}

func (e *encoder) writeAddress(v reflect.Value) {
	e.writeNumber(regionReference)
	e.writeNumber(int64(v.Pointer()))
}

// writeFunction writes a function that captures nothing and that the analysis has cleared. Any other becomes a stub.
func (e *encoder) writeFunction(v reflect.Value) {
	closure := *(*unsafe.Pointer)(copyValue(v).Addr().UnsafePointer())
	function := runtime.FuncForPC(v.Pointer())
	file, line := function.FileLine(v.Pointer())
	cleared := e.site.Snapshot.Functions
	if isStatic(closure) && (cleared[function.Name()] || cleared[fmt.Sprint(path.Base(file), ":", line)]) {
		e.writeNumber(staticReference)
		e.writeNumber(getStaticOffset(closure))
	} else {
		e.writeNumber(emptyReference)
	}
}

func (e *encoder) writeInterface(v reflect.Value) {
	if v.IsNil() {
		e.writeNumber(0)
		return
	}
	dynamic := v.Elem()
	if v.Type() == contextType { // a real one holds channels and timers
		dynamic = reflect.ValueOf(context.Background())
	}
	if e.depth++; e.depth > maxNestingDepth {
		panic(fmt.Sprintf("interfaces are nested more than %d deep", maxNestingDepth))
	}
	wasDynamic := e.isDynamic
	e.isDynamic = true
	if dynamic.Kind() == reflect.Pointer {
		e.checkMethods(dynamic.Type().Elem())
	}
	e.writeNumber(getTypeOffset(dynamic.Type()))
	e.writeCopy(dynamic)
	e.isDynamic = wasDynamic
	e.depth--
}
