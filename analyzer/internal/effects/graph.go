package effects

import (
	"container/heap"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// traits are the things that spread along the edges of the graph.
type traits uint16

const (
	prints traits = 1 << iota
	varies
	spawns
	callsSlot      // calls the contents of a slot
	asserts        // converts a value to an interface type that its caller chooses
	reflects       // does so by reflection, to the parts of the value too
	mutable        // is an interface value with a method that changes it, or a closure that changes what it captured
	setsLogHandler // installs a default handler for log/slog
	accesses       // lets the names of variables and invoked methods pass; no node has it

	external      // has an effect outside the process
	unconditional // has one that depends on no invocation; see dispatch.go
	internal      // has an effect inside the process
	modifies      // changes the outside world; it passes along calls, not to code that only takes an address

	benignTraits   = prints | varies | spawns
	externalTraits = external | unconditional
	callTraits     = benignTraits | callsSlot | asserts | reflects | setsLogHandler | accesses | externalTraits | internal | modifies
	allTraits      = callTraits | mutable
)

// A nameKind selects one of the sets of names that spread along the edges.
type nameKind int

const (
	slotNames         nameKind = iota // the slots whose callbacks it can call
	usedVariables                     // the package-level variables that it names
	observedVariables                 // those whose values it uses other than to update them
	writtenVariables
	changedVariables // those that it writes other than to fill a table or a cache
	invokedMethods
	conditionMethods // the methods on whose invocation its conditional effects depend
	nameKindCount
)

// nameTraits holds the trait that an edge must pass for each kind of name.
var nameTraits = [nameKindCount]traits{callsSlot, accesses, accesses, accesses, internal, accesses, external}

// routeTraits holds the trait for each of a node's routes, in the order of reach.listEffects.
var routeTraits = [...]traits{external, internal, modifies, external}

// A node is some code: a function, the contents of a variable, a set of methods.
type node struct {
	object  types.Object // names the node in paths; nil for one that users do not know
	own     reach
	out, in []*edge

	traits traits
	names  [nameKindCount]nameSet
	routes [len(routeTraits)]route
}

type edge struct {
	from, to *node
	passes   traits
	rank     int // among the edges of from, which are in source order
}

// A route is the first step of the shortest way to an effect.
type route struct {
	effect *boundaries.Effect // where it ends; nil if there is no way
	length int
	via    *edge // nil at the end
	named  *node // the first node on the way that has a name
}

const (
	namedStep = 1 << 10 // so that only the steps shown in a path count
	maxPath   = 32      // keeps facts linear in the depth of calls
)

type graph struct {
	nodes []*node
	names nameTable
}

func (g *graph) node(object types.Object) *node {
	n := &node{object: object}
	g.nodes = append(g.nodes, n)
	return n
}

func (g *graph) leaf(own reach) *node {
	n := g.node(nil)
	n.own = own
	return n
}

// link charges n with the given traits of to.
func (n *node) link(to *node, passes traits) {
	e := &edge{n, to, passes, len(n.out)}
	n.out = append(n.out, e)
	to.in = append(to.in, e)
}

// nodeMap holds nodes that are made on first use.
type nodeMap map[string]*node

func (m nodeMap) at(a *analysis, key string) *node {
	if m[key] == nil {
		m[key] = a.node(nil)
	}
	return m[key]
}

func (g *graph) spreadTraits() {
	work := slices.Clone(g.nodes)
	for _, n := range work {
		n.traits |= n.own.Traits
	}
	for len(work) > 0 {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		for _, e := range n.in {
			if gain := n.traits & e.passes &^ e.from.traits; gain != 0 {
				e.from.traits |= gain
				work = append(work, e.from)
			}
		}
	}
}

// spreadNames gives each node the names of one kind of all that it leads to.
func (g *graph) spreadNames(kind nameKind) {
	var queue []*node
	queued := map[*node]bool{}
	for _, n := range g.nodes {
		if len(n.own.Names[kind]) > 0 {
			n.names[kind] = g.names.makeSet(n.own.Names[kind]...)
			queue = append(queue, n)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		delete(queued, n)
		for _, e := range n.in {
			if e.passes&nameTraits[kind] == 0 {
				continue
			}
			names := e.from.names[kind].union(n.names[kind])
			if names != e.from.names[kind] && !queued[e.from] {
				queued[e.from] = true
				queue = append(queue, e.from)
			}
			e.from.names[kind] = names
		}
	}
}

// findRoutes runs Dijkstra's algorithm backwards from the effects. Of equally short
// routes the first in the source wins, so that edits elsewhere change no path.
func (g *graph) findRoutes() {
	for kind, trait := range routeTraits {
		var queue routeQueue
		for _, n := range g.nodes {
			if effect := n.own.listEffects()[kind]; effect != nil {
				n.routes[kind] = route{effect: effect, length: len(effect.Path) * namedStep}
				heap.Push(&queue, queued{n, n.routes[kind].length})
			}
		}
		for queue.Len() > 0 {
			next := heap.Pop(&queue).(queued)
			here := &next.node.routes[kind]
			if next.length > here.length {
				continue
			}
			length := here.length + 1
			if next.node.object != nil {
				here.named = next.node
				length += namedStep
			}
			for _, e := range next.node.in {
				r := &e.from.routes[kind]
				shorter := r.effect == nil || length < r.length
				earlier := length == r.length && r.via != nil && e.rank < r.via.rank
				if e.passes&trait == 0 || !shorter && !earlier {
					continue
				}
				*r = route{here.effect, length, e, here.named}
				if shorter {
					heap.Push(&queue, queued{e.from, length})
				}
			}
		}
	}
}

// getReach returns all that n leads to. Qualify puts this package's name before its own functions.
func (g *graph) getReach(n *node, qualify bool) reach {
	code := reach{Traits: n.traits, External: n.effect(0, qualify), Internal: n.effect(1, qualify), Modification: n.effect(2, qualify)}
	code.Unconfinable = n.effect(3, qualify)
	for kind, set := range n.names {
		code.Names[kind] = g.names.listNames(set)
	}
	return code
}

func (n *node) effect(kind int, qualify bool) *boundaries.Effect {
	end := n.routes[kind].effect
	if end == nil {
		return nil
	}
	var path []string
	for at := n.routes[kind].named; at != nil; {
		if len(path) == maxPath {
			path = append(path, "…")
			break
		}
		path = append(path, shortName(at.object, qualify))
		via := at.routes[kind].via
		if via == nil {
			break
		}
		at = via.to.routes[kind].named
	}
	return &boundaries.Effect{What: end.What, Path: append(path, end.Path...)}
}

type queued struct {
	node   *node
	length int
}

type routeQueue []queued

func (q routeQueue) Len() int           { return len(q) }
func (q routeQueue) Less(i, j int) bool { return q[i].length < q[j].length }
func (q routeQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *routeQueue) Push(x any)        { *q = append(*q, x.(queued)) }
func (q *routeQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// newLabel returns an object that only names a node in paths.
func newLabel(text string) types.Object { return types.NewLabel(token.NoPos, nil, text) }
