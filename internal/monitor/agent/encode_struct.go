//go:build unix

package agent

import (
	"encoding"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

// checkMethods panics if a check could call a method of t whose effects are not known to be harmless.
func (e *encoder) checkMethods(t reflect.Type) {
	packagePath := t.PkgPath()
	switch {
	case packagePath == "" || config.HarmlessPackages[packagePath] || strings.HasPrefix(packagePath, "internal/"):
		return
	case config.ModulePackages[packagePath] && !e.site.Snapshot.DeniedTypes[getTypeKey(t)]:
		return
	case !config.ModulePackages[packagePath] && reflect.PointerTo(t).NumMethod() == 0:
		return
	}
	panic(fmt.Sprintf("the methods of %s may have effects", t))
}

// writeStruct writes the index and the value of each copied field, and then -1.
func (e *encoder) writeStruct(v reflect.Value, isShared bool) {
	t := v.Type()
	switch name := t.Name(); {
	case t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic":
		if e.writeSynchronizedStruct(v) {
			return
		}
	case t.PkgPath() == "net/netip" && name == "Addr": // it holds an interned pointer
		data, _ := v.Interface().(encoding.BinaryMarshaler).MarshalBinary() // it never fails
		e.writeText(string(data))
		return
	case t.PkgPath() == "unique" || t.PkgPath() == "hash/maphash":
		panic(fmt.Sprintf("a value of type %s is valid only in its own process", t))
	}
	layout := e.site.getLayout(t, isShared)
	for _, i := range layout.lockFields {
		e.acquireLocks(exposeField(v, i), 1)
	}
	for _, i := range layout.copiedFields {
		e.writeField(i, exposeField(v, i), isShared)
	}
	e.writeNumber(-1)
}

func (e *encoder) writeField(index int, v reflect.Value, isShared bool) {
	e.writeNumber(int64(index))
	e.writeValue(v, isShared)
}

// writeSynchronizedStruct reports whether v is of a type that must not be read field by field, and writes it if so.
func (e *encoder) writeSynchronizedStruct(v reflect.Value) bool {
	last := v.NumField() - 1
	switch value := v.Addr().Interface().(type) {
	case *sync.Mutex, *sync.RWMutex:
		e.acquireLocks(v, 0)
	case *sync.WaitGroup:
	case *sync.Cond:
		panic("a value of type sync.Cond cannot be copied")
	case *sync.Pool:
		e.writeField(last, reflect.ValueOf(&value.New).Elem(), true)
	case *atomic.Value:
		e.writeField(last, reflect.ValueOf(new(value.Load())).Elem(), true)
	case *sync.Map:
		for key, element := range value.Range {
			e.writeField(0, reflect.ValueOf(&[2]any{key, element}).Elem(), false)
		}
	default:
		if !strings.HasPrefix(v.Type().Name(), "Pointer[") {
			return false
		}
		target := atomic.LoadPointer((*unsafe.Pointer)(v.Field(last).Addr().UnsafePointer()))
		e.writeNumber(int64(last))
		e.writeReference(reflect.NewAt(v.Field(0).Type().Elem().Elem(), target)) // the first field is a [0]*T
	}
	e.writeNumber(-1)
	return true
}
