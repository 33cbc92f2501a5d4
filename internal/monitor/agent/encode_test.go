//go:build unix

package agent

import (
	"errors"
	"math/big"
	"net/netip"
	"os"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/randgen/randgen/internal/monitor/protocol"
)

func newTestSite(snapshot protocol.Snapshot) *site {
	return &site{Site: &protocol.Site{Snapshot: snapshot}}
}

func copyBySnapshot[V any](t *testing.T, s *site, v *V) *V {
	t.Helper()
	snapshot, err := encodeSnapshot(s, v)
	if err != nil {
		t.Fatal(err)
	}
	return decodeSnapshot(snapshot).(*V)
}

func TestSnapshotCopiesValues(t *testing.T) {
	type values struct {
		numbers      []float32
		empty, unset []string
		table        map[any][]int8
		grid         [2][2]uint16
		address      netip.Addr
		large        *big.Int
		complex      complex128
		nothing      *struct{}
	}
	original := &values{
		[]float32{1.5, -2}, []string{}, nil, map[any][]int8{"a": {1}, 2: nil}, [2][2]uint16{{1, 2}, {3, 4}},
		netip.MustParseAddr("192.0.2.1"), new(big.Int).Lsh(big.NewInt(3), 200), 1 + 2i, new(struct{}),
	}
	if copied := copyBySnapshot(t, newTestSite(protocol.Snapshot{}), original); !reflect.DeepEqual(copied, original) {
		t.Errorf("got %+v, expected %+v", copied, original)
	}
	now := time.Now()
	if copied := copyBySnapshot(t, newTestSite(protocol.Snapshot{}), &now); *copied != now {
		t.Errorf("got %v, expected %v with the same location", copied, now)
	}
}

func TestSnapshotKeepsAliases(t *testing.T) {
	type aliases struct {
		count       int
		countAlias  *int
		self        *aliases
		left, right []int
		element     *int
	}
	array := []int{0, 1, 2, 3, 4}
	original := &aliases{left: array[:3:3], right: array[2:4], element: &array[3]}
	original.countAlias, original.self = &original.count, original
	copied := copyBySnapshot(t, newTestSite(protocol.Snapshot{}), original)
	if copied.countAlias != &copied.count || copied.self != copied || &copied.left[2] != &copied.right[0] || copied.element != &copied.right[1] {
		t.Errorf("the copy has other aliases: %+v", copied)
	}
	if *copied.element != 3 || cap(copied.right) != 3 || copied.element == original.element {
		t.Errorf("got element=%d at %p and capacity=%d", *copied.element, copied.element, cap(copied.right))
	}
}

type guardedState struct {
	counts  map[int]int
	locks   [2]sync.Mutex
	unread  map[int]int
	total   atomic.Int64
	current atomic.Pointer[int]
	cache   sync.Map
}

// Without the locks or with the unread field, the runtime detects the concurrent use of a map, or the sums differ.
func TestSnapshotTakesLocksAndOmitsUnreadFields(t *testing.T) {
	s := newTestSite(protocol.Snapshot{UnreadFields: map[string]bool{"agent.guardedState.unread": true}})
	state := &guardedState{counts: map[int]int{}, unread: map[int]int{}}
	state.cache.Store("key", 1)
	state.current.Store(new(7))
	var isDone atomic.Bool
	var group sync.WaitGroup
	defer group.Wait()
	defer isDone.Store(true)
	group.Go(func() {
		for i := 0; !isDone.Load(); i++ {
			state.locks[1].Lock()
			state.counts[i%8]++
			state.total.Add(1)
			state.locks[1].Unlock()
			state.unread[i%8]++
		}
	})
	for copyCount := 0; copyCount < 200; {
		snapshot, err := encodeSnapshot(s, state)
		if errors.Is(err, errLockHeld) {
			continue
		}
		copyCount++
		copied, sum := decodeSnapshot(snapshot).(*guardedState), 0
		for _, count := range copied.counts {
			sum += count
		}
		cached, _ := copied.cache.Load("key")
		if int64(sum) != copied.total.Load() || copied.unread != nil || !copied.locks[1].TryLock() || cached != 1 || *copied.current.Load() != 7 {
			t.Fatalf("inconsistent copy: sum=%d, %+v", sum, copied)
		}
	}
}

func TestSnapshotRefusals(t *testing.T) {
	locked := new(sync.Mutex)
	locked.Lock()
	for expected, value := range map[string]any{
		"a lock is held":             &locked,
		"chan int cannot be copied":  new(make(chan int)),
		"os.File may have effects":   new(any(os.Stdout)),
		"the inputs exceed 4 MiB":    new(make([]byte, maxSnapshotSize)),
		"sync.Cond cannot be copied": new(sync.Cond),
	} {
		if _, err := encodeSnapshot(newTestSite(protocol.Snapshot{}), value); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got error %v, expected %q", err, expected)
		}
	}
}
