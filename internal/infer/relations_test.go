package infer_test

import "testing"

const (
	cursorSource = `type Cursor struct{ items []int }
func NewCursor(items []int) *Cursor { return &Cursor{items} }
func (c *Cursor) Len() int { return len(c.items) }
func (c *Cursor) HasNext() bool { return len(c.items) > 0 }
`
	arenaSource = `type Arena struct{ rows [][2]int; count int }
func NewArena() *Arena { return &Arena{} }
func (a *Arena) Push() int { a.rows = append(a.rows, [2]int{}); a.count++; return a.count - 1 }
// Get returns the value for a handle returned by Push.
func (a *Arena) Get(handle int) int { return a.rows[handle/2][0] }`
	bordersSource = `func Build(motif string) []int { return make([]int, len(motif)) }
// Count counts. borders is the result of Build(motif).
func Count(motif string, borders []int) int { return borders[len(motif)/2] }`
	binsSource = `// Pick picks. choose returns an index in [0, 4).
func Pick(bins [4]int, n int, choose func() int) int { return bins[choose()] }`
	workersSource = `// Run runs. parallelism is the number of goroutines; 0 means the default.
func Run(parallelism int) (int, error) { if parallelism == 0 { parallelism = 4 }; return parallelism, nil }`
	treeSource = `type Node struct{ Children []*Node }
// AddChild adds a node.
func (n *Node) AddChild(child *Node) { n.Children = append(n.Children, child) }`
	latchSource = `import ("runtime"; "sync/atomic")
type Latch struct{ count atomic.Int32 }
func NewLatch() *Latch { return &Latch{} }
func (l *Latch) Signal() { l.count.Add(1) }
// Take blocks until there is a signal.
func (l *Latch) Take() { for l.count.Load() == 0 { runtime.Gosched() }; l.count.Add(-1) }`
)

func TestRelationRules(t *testing.T) {
	runInputRuleTests(t, []inputRuleTest{{
		"documented-state", cursorSource + "// Peek peeks. It is valid only if HasNext is true.\nfunc (c *Cursor) Peek() int { return c.items[0] }",
		"Cursor.Peek: HasNext returns true", "It is", "The result is",
	}, {
		"documented-state", cursorSource + "// Fill fills. The receiver must be empty.\nfunc (c *Cursor) Fill(items []int) { c.items = items }",
		"Cursor.Fill: Len returns 0", "The receiver", "The items",
	}, {
		"derived-argument", bordersSource, "Count: borders is the result of Build", "Build(motif).", "Build(motif), or nil.",
	}, {
		"derived-argument", bordersSource, "Count: borders is the result of Build", "{ return make", `{ if motif == "" { panic("empty") }; return make`,
	}, {
		"integer-handle", arenaSource, "Arena.Get: handle is a value that Push returned", "{ return a.rows", "{ if handle >= a.count { return 0 }; return a.rows",
	}, {
		"callback-range", binsSource, "Pick: choose returns from 0 to 3", "choose returns", "Pick returns",
	}, {
		"callback-range", "// Pick picks. choose returns an index from 0 to n-1.\nfunc Pick(n int, choose func() int) int { return choose() }",
		"Pick: choose returns from 0 to n - 1", "n-1.", "n-1, or -1 to skip.",
	}, {
		"documented-limit", "// Scale scales. The text has at most 2 digits.\nfunc Scale(text string) int { return []int{1, 10, 100}[len(text)] }",
		`Scale: may panic with "out of range" if text exceeds 2`, "The text", "The result",
	}, {
		"defaulted-count", workersSource, "Run: parallelism >= 0", "== 0", "<= 0",
	}, {
		"defaulted-count", workersSource, "Run: parallelism >= 0", "the default.", "the default, and a negative value no limit.",
	}, {
		"detached-child", treeSource, "Node.AddChild: child is not in the tree yet", "adds a node", "adds a node, and ignores one that would form a cycle",
	}, {
		"spin-wait", latchSource, "Latch.Take: it need not wait", "blocks until there is a signal", "never blocks",
	}, {
		"stored-nil-field", `import "crypto/tls"
type Identity struct{ certificate *tls.Certificate }
func NewIdentity(certificate *tls.Certificate) *Identity { return &Identity{certificate} }
func (i *Identity) Describe() string { return i.certificate.Leaf.Subject.CommonName }`,
		`Identity.Describe: may panic with "nil pointer dereference"`, "i.certificate.Leaf.Subject.CommonName", "string(i.certificate.OCSPStaple)",
	}})
}

func TestWorkLimitCoversWideProducts(t *testing.T) {
	const source = `import "math/bits"
func Allocate(a, b uint64) []byte { _, size := bits.Mul64(a, b); return make([]byte, size) }`
	const expected = "Allocate: |a| <= 8192, or 65536 if the other factors are small; Allocate: |b| <= 8192, or 65536 if the other factors are small"
	if actual := listConclusions(t, source, "work-limit"); actual != expected {
		t.Errorf("conclusions are %q, expected %q", actual, expected)
	}
}
