//go:build unix

package agent

import (
	"hash/crc32"
	"reflect"
	"strings"
	"unsafe"
)

// maxDigestValueCount bounds the values that a digest visits, and so ends a cycle.
const maxDigestValueCount = 1 << 12

// computeDigest hashes the results and the mutated inputs of a call, so that a worker can tell whether it has reproduced that call.
// It reads only memory that no other goroutine can be writing, and takes no lock.
func (s *site) computeDigest(outputs []any) (digest uint64) {
	for _, output := range outputs {
		digest = mixHash(digest, s.hashValue(reflect.ValueOf(&output).Elem(), maxDigestValueCount))
	}
	return digest
}

func mixHash(hash, value uint64) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	hash = (hash + value + 1) * multiplier
	return hash ^ hash>>32
}

func hashMemory(start unsafe.Pointer, size int) uint64 {
	return mixHash(uint64(size), uint64(crc32.ChecksumIEEE(unsafe.Slice((*byte)(start), min(size, maxSnapshotSize)))))
}

// hashValue hashes at most valueCount parts of the addressable value v.
func (s *site) hashValue(v reflect.Value, valueCount int) uint64 {
	if valueCount--; valueCount < 0 {
		return 0
	}
	switch t := v.Type(); {
	case isScalar(t):
		return hashMemory(v.Addr().UnsafePointer(), int(t.Size()))
	case t.Kind() == reflect.String:
		return hashMemory(unsafe.Pointer(unsafe.StringData(v.String())), v.Len())
	case t.Kind() == reflect.Struct:
		return s.hashFields(v, valueCount)
	case t.Kind() == reflect.Array:
		return s.hashElements(v, valueCount)
	case v.IsNil():
		return 0
	case t.Kind() == reflect.Interface && !v.Elem().Type().Implements(contextType): // a snapshot replaces a context
		return mixHash(1, s.hashValue(copyValue(v.Elem()), valueCount))
	case s.Snapshot.Synchronizes: // the function has released the locks that guard what v refers to
	case t.Kind() == reflect.Slice:
		return s.hashElements(v, valueCount)
	case t.Kind() == reflect.Pointer && !isForeignStruct(t.Elem()) && measureLockDepth(t, 0) > maxLockDepth:
		return mixHash(1, s.hashValue(v.Elem(), valueCount))
	case t.Kind() == reflect.Map:
		return s.hashEntries(v, valueCount)
	}
	return 1
}

// isForeignStruct reports whether the struct type t is declared outside the module, whose code may share its values in any way.
func isForeignStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.PkgPath() != "" && !config.ModulePackages[t.PkgPath()]
}

// hashFields leaves out the fields that a snapshot may omit.
func (s *site) hashFields(v reflect.Value, valueCount int) (hash uint64) {
	if strings.HasPrefix(v.Type().PkgPath()+"/", "sync/") {
		return 0
	}
	fields := s.getLayout(v.Type(), true).copiedFields
	for _, i := range fields {
		hash = mixHash(hash, s.hashValue(exposeField(v, i), valueCount/len(fields)))
	}
	return hash
}

func (s *site) hashElements(list reflect.Value, valueCount int) uint64 {
	if elementType := list.Type().Elem(); list.Len() > 0 && isScalar(elementType) {
		return hashMemory(list.Index(0).Addr().UnsafePointer(), list.Len()*int(elementType.Size()))
	}
	hash, count := mixHash(1, uint64(list.Len())), min(list.Len(), valueCount/minPartValueCount)
	for i := range count {
		hash = mixHash(hash, s.hashValue(list.Index(i), valueCount/count))
	}
	return hash
}

// minPartValueCount is the least share of an element or a map entry, which leaves some for its own parts.
const minPartValueCount = 8

// hashEntries does not depend on the order of iteration. Of a large map, it therefore hashes only the length.
func (s *site) hashEntries(m reflect.Value, valueCount int) uint64 {
	hash := mixHash(1, uint64(m.Len()))
	if m.Len() > valueCount/minPartValueCount {
		return hash
	}
	for key, element := range m.Seq2() {
		share := valueCount / m.Len() / 2
		hash += mixHash(mixHash(0, s.hashValue(copyValue(key), share)), s.hashValue(copyValue(element), share))
	}
	return hash
}
