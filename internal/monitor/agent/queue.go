//go:build unix

package agent

import (
	"encoding/binary"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

const ringSize = 16 << 20 // in bytes

// A queue is a ring buffer in memory that the program and the supervisor share.
type queue struct {
	*positions
	counters  []siteCounters
	ring      []byte
	writeLock sync.Mutex
	// notify wakes the supervisor. It must not block.
	notify func()
}

// positions count bytes since the start. The byte at base is the first of the ring.
type positions struct{ head, tail, base atomic.Uint64 }

type siteCounters struct {
	pending          atomic.Int64 // calls that are sampled and not yet finished
	initialCount     atomic.Int64 // calls that the initial sample can still take
	dropped, skipped atomic.Uint64
	isClosed         atomic.Bool // no directive is left to check
}

// A record is a sampled call.
type record struct {
	recordHeader
	before, after []byte // snapshots; after is empty unless the site is recorded
	skipReason    []byte // instead of the snapshots
}

type recordHeader struct {
	Site uint32
	// IsPaced is set if the time that the record takes counts against the default budget.
	IsPaced bool
	// IsReserve is set if the record is needed only in place of an earlier one that breaks a precondition.
	IsReserve          bool
	Digest             uint64 // of the outputs, unless the site is recorded
	CopyTime, CallTime time.Duration
	ProgramCPUTime     time.Duration // so far; only if IsPaced
	Lengths            [3]uint32
}

func getHeaderSize() int {
	return int(unsafe.Sizeof(positions{})) + len(config.Sites)*int(unsafe.Sizeof(siteCounters{}))
}

// createQueueFile returns a file without a name, since it will hold private inputs.
func createQueueFile() (*os.File, error) {
	file, err := os.CreateTemp("", "randgen-monitor-")
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.Remove(file.Name()), file.Truncate(int64(getHeaderSize()+ringSize))); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

func mapQueue(file *os.File) (*queue, error) {
	memory, err := syscall.Mmap(int(file.Fd()), 0, getHeaderSize()+ringSize, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	return newQueue(memory), nil
}

func newQueue(memory []byte) *queue {
	return &queue{
		positions: (*positions)(unsafe.Pointer(&memory[0])),
		counters:  unsafe.Slice((*siteCounters)(unsafe.Pointer(&memory[unsafe.Sizeof(positions{})])), len(config.Sites)),
		ring:      memory[getHeaderSize():],
	}
}

// push appends r, and reports whether there was room.
func (q *queue) push(r record) bool {
	r.Lengths = [...]uint32{uint32(len(r.before)), uint32(len(r.after)), uint32(len(r.skipReason))}
	header, _ := binary.Append(nil, binary.NativeEndian, r.recordHeader) // its size is fixed
	size := uint64(len(header) + len(r.before) + len(r.after) + len(r.skipReason))

	q.writeLock.Lock()
	defer q.writeLock.Unlock()
	head, tail := q.head.Load(), q.tail.Load()
	if head-tail+size > uint64(len(q.ring)) {
		return false
	}
	if head == tail { // starting over keeps the other pages from becoming resident
		q.base.Store(head)
	}
	for _, part := range [][]byte{header, r.before, r.after, r.skipReason} {
		copiedCount := copy(q.sliceFrom(head), part)
		copy(q.ring, part[copiedCount:])
		head += uint64(len(part))
	}
	// If the supervisor has not taken the last record yet, it will see this one afterwards.
	if oldHead := q.head.Swap(head); q.tail.Load() == oldHead {
		q.notify()
	}
	return true
}

// pop removes the oldest record, if there is one.
func (q *queue) pop() (r record, ok bool) {
	tail := q.tail.Load()
	if tail == q.head.Load() {
		return r, false
	}
	read := func(length uint32) []byte {
		part := make([]byte, length)
		copiedCount := copy(part, q.sliceFrom(tail))
		copy(part[copiedCount:], q.ring)
		tail += uint64(length)
		return part
	}
	binary.Decode(read(uint32(binary.Size(r.recordHeader))), binary.NativeEndian, &r.recordHeader)
	r.before = read(r.Lengths[0])
	r.after = read(r.Lengths[1])
	r.skipReason = read(r.Lengths[2])
	q.tail.Store(tail)
	return r, true
}

// sliceFrom returns the ring from a position to its end.
func (q *queue) sliceFrom(position uint64) []byte {
	return q.ring[(position-q.base.Load())%uint64(len(q.ring)):]
}
