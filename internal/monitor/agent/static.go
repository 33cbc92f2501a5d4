//go:build unix

package agent

import (
	"reflect"
	"unsafe"
)

// The program and the worker are one executable. Its types, variables and functions
// are therefore identified by their offset from staticAnchor, wherever it is loaded.
var staticAnchor byte

// maxStaticOffset is more than the size of an executable, and less than its distance from the heap in a 64-bit address space.
const maxStaticOffset = 1 << 31

func getStaticOffset(p unsafe.Pointer) int64 {
	return int64(uintptr(p)) - int64(uintptr(unsafe.Pointer(&staticAnchor)))
}

// isStatic reports whether p points into the executable.
func isStatic(p unsafe.Pointer) bool {
	offset := getStaticOffset(p)
	return -maxStaticOffset < offset && offset < maxStaticOffset
}

//go:nocheckptr
func resolveStaticOffset(offset int64) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(&staticAnchor), offset)
}

func getTypeAddress(t reflect.Type) unsafe.Pointer { return reflect.ValueOf(t).UnsafePointer() }

func resolveType(offset int64) reflect.Type {
	descriptorType := reflect.TypeOf(mutexType).Elem()
	return reflect.NewAt(descriptorType, resolveStaticOffset(offset)).Interface().(reflect.Type)
}
