//go:build unix

package agent

import (
	"cmp"
	"encoding"
	"encoding/binary"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A region is an entry of a snapshot's table.
type region struct {
	kind        regionKind
	start, end  int64 // addresses in the program
	elementType reflect.Type
	length      int
	// These are set for a variable.
	variableIndex int
	staticOffset  int64
}

// A block is the memory for regions that overlap. It has the type of the outermost.
type block struct {
	region
	memory unsafe.Pointer
}

type decoder struct {
	data   []byte
	blocks []block // in order of address
	maps   map[int64]reflect.Value
}

// isStubCalled is set once a check has called a function value that was not copied.
var isStubCalled atomic.Bool

// decodeSnapshot sets the package-level variables and the environment of a snapshot, and returns a pointer to a new copy of its root.
func decodeSnapshot(snapshot []byte) any {
	d, regions := readTable(snapshot)
	d.allocateRegions(regions)
	for _, r := range regions {
		if r.kind == mapRegion {
			d.readEntries(d.maps[r.start].Convert(r.elementType))
		} else {
			d.readElements(reflect.SliceAt(r.elementType, d.resolveAddress(r.start), r.length))
		}
	}
	applyEnvironmentChanges(d.readText())
	return reflect.NewAt(regions[0].elementType, d.resolveAddress(regions[0].start)).Interface()
}

// listVariables yields the variables that decodeSnapshot has set, with their indexes among those of the site.
func listVariables(snapshot []byte) iter.Seq2[int, reflect.Value] {
	return func(yield func(int, reflect.Value) bool) {
		_, regions := readTable(snapshot)
		for _, r := range regions {
			if r.kind == variableRegion && !yield(r.variableIndex, reflect.NewAt(r.elementType, resolveStaticOffset(r.staticOffset)).Elem()) {
				return
			}
		}
	}
}

func readTable(snapshot []byte) (*decoder, []region) {
	regionCount, headerLength := binary.Uvarint(snapshot)
	d := &decoder{data: snapshot[headerLength:], maps: map[int64]reflect.Value{}}
	regions := make([]region, regionCount)
	for i := range regions {
		regions[i] = d.readRegion()
	}
	return d, regions
}

func (d *decoder) readBytes(length int) []byte {
	data := d.data[:length]
	d.data = d.data[length:]
	return data
}

func (d *decoder) readNumber() int64 {
	number, length := binary.Varint(d.data)
	d.data = d.data[length:]
	return number
}

func (d *decoder) readText() string { return string(d.readBytes(int(d.readNumber()))) }

func (d *decoder) readRegion() (r region) {
	r.kind = regionKind(d.readBytes(1)[0])
	r.start = d.readNumber()
	r.elementType = resolveType(d.readNumber())
	r.length = int(d.readNumber())
	r.end = r.start + max(d.readNumber()*int64(r.elementType.Size()), 1)
	if r.kind == variableRegion {
		r.variableIndex = int(d.readNumber())
		r.staticOffset = d.readNumber()
	}
	return r
}

func (d *decoder) allocateRegions(regions []region) {
	outermostFirst := func(a, b region) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(b.kind, a.kind))
	}
	for _, r := range slices.SortedFunc(slices.Values(regions), outermostFirst) {
		switch last := len(d.blocks) - 1; {
		case r.kind == mapRegion:
			d.maps[r.start] = reflect.MakeMap(r.elementType)
		case last < 0 || r.start >= d.blocks[last].end:
			d.blocks = append(d.blocks, block{region: r})
		case r.end <= d.blocks[last].end:
		case r.elementType == d.blocks[last].elementType: // slices of one array
			d.blocks[last].end = r.end
		default:
			panic(fmt.Sprintf("values of the types %s and %s overlap", r.elementType, d.blocks[last].elementType))
		}
	}
	for i := range d.blocks {
		b := &d.blocks[i]
		if b.kind == variableRegion {
			b.memory = resolveStaticOffset(b.staticOffset)
			reflect.NewAt(b.elementType, b.memory).Elem().SetZero()
			continue
		}
		count := int(b.end-b.start) / max(int(b.elementType.Size()), 1)
		b.memory = reflect.MakeSlice(reflect.SliceOf(b.elementType), count, count).UnsafePointer()
	}
}

// resolveAddress returns the copy of what was at an address in the program.
func (d *decoder) resolveAddress(address int64) unsafe.Pointer {
	i, isStart := slices.BinarySearchFunc(d.blocks, address, func(b block, address int64) int { return cmp.Compare(b.start, address) })
	if !isStart {
		i--
	}
	return unsafe.Add(d.blocks[i].memory, address-d.blocks[i].start)
}

func (d *decoder) readEntries(m reflect.Value) {
	for range d.readNumber() {
		key := d.readNewValue(m.Type().Key())
		m.SetMapIndex(key, d.readNewValue(m.Type().Elem()))
	}
}

func (d *decoder) readElements(list reflect.Value) {
	elementType := list.Type().Elem()
	switch {
	case list.Len() == 0 || elementType.Size() == 0:
	case isScalar(elementType):
		d.readMemory(list.Index(0), list.Len())
	default:
		for i := range list.Len() {
			d.readValue(list.Index(i))
		}
	}
}

// readMemory sets count scalars, of which first is the first.
func (d *decoder) readMemory(first reflect.Value, count int) {
	size := count * int(first.Type().Size())
	copy(unsafe.Slice((*byte)(first.Addr().UnsafePointer()), size), d.readBytes(size))
}

func (d *decoder) readNewValue(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	d.readValue(v)
	return v
}

func (d *decoder) readValue(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(d.readText())
	case reflect.Struct:
		d.readStruct(v)
	case reflect.Array:
		d.readElements(v)
	case reflect.Interface:
		if typeOffset := d.readNumber(); typeOffset != 0 {
			v.Set(d.readNewValue(resolveType(typeOffset)))
		}
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		d.readReference(v)
	default:
		d.readMemory(v, 1)
	}
}

func (d *decoder) readStruct(v reflect.Value) {
	t := v.Type()
	if t.PkgPath() == "net/netip" && t.Name() == "Addr" {
		v.Addr().Interface().(encoding.BinaryUnmarshaler).UnmarshalBinary(d.readBytes(int(d.readNumber())))
		return
	}
	for index := d.readNumber(); index >= 0; index = d.readNumber() {
		if t == syncMapType {
			entry := d.readNewValue(reflect.TypeFor[[2]any]()).Interface().([2]any)
			v.Addr().Interface().(*sync.Map).Store(entry[0], entry[1])
		} else {
			d.readValue(exposeField(v, int(index)))
		}
	}
}

func (d *decoder) readReference(v reflect.Value) {
	t, word := v.Type(), (*unsafe.Pointer)(v.Addr().UnsafePointer())
	switch encoding := d.readNumber(); {
	case encoding == nilReference:
	case encoding == staticReference:
		*word = resolveStaticOffset(d.readNumber())
	case encoding == emptyReference && t.Kind() == reflect.Func:
		v.Set(reflect.MakeFunc(t, func([]reflect.Value) []reflect.Value {
			isStubCalled.Store(true)
			panic("call of a function value that was not copied")
		}))
	case encoding == emptyReference && t.Kind() == reflect.Slice:
		length := int(d.readNumber())
		v.Set(reflect.MakeSlice(t, length, length))
	case encoding == emptyReference:
		*word = unsafe.Pointer(new(struct{}))
	case t.Kind() == reflect.Map:
		v.Set(d.maps[d.readNumber()].Convert(t))
	case t.Kind() == reflect.Slice:
		first := d.resolveAddress(d.readNumber())
		length := int(d.readNumber())
		v.Set(reflect.SliceAt(t.Elem(), first, int(d.readNumber())).Slice(0, length))
	default:
		*word = d.resolveAddress(d.readNumber())
	}
}
