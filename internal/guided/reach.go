package guided

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/probe"
)

// A Reach says how near the cases came to one boundary.
type Reach struct {
	probe.Position
	Condition string `json:"condition"`
	Func      string `json:"func"`
	Kind      string `json:"kind"`
	// Targets are the tested functions that have the boundary.
	Targets []string `json:"targets,omitempty"`
	State   State    `json:"state"`
	// Guard is set if the far side is a panic, as for an index.
	Guard bool `json:"guard,omitempty"`
	// Below, At and Above say whether the first operand was ever less than, equal to and greater than the second.
	Below bool `json:"below"`
	At    bool `json:"at"`
	Above bool `json:"above"`
	// Limit is the second operand at the closest approach, and Unit is what gaps are counted in.
	Limit string `json:"limit,omitempty"`
	Unit  string `json:"unit,omitempty"`
	// Closest and Advice are for a boundary that was not hit.
	Closest string `json:"closest,omitempty"`
	Advice  string `json:"advice,omitempty"`
	// Histogram counts cases by how near they came, in order of gap.
	Histogram []Bin `json:"histogram,omitempty"`
}

// unlisted is the kind of a comparison that is not among the listed boundaries, but went only one way.
const unlisted = "unlisted"

// A State sums up a reach.
type State string

// The states, worst first.
const (
	Unreached  State = "unreached"  // no case got to it
	OneSide    State = "one side"   // its condition was always true, or always false
	BothSides  State = "both sides" // but not on the values next to the edge
	Inside     State = "inside"     // a guard that was not met with the last value it allows
	Hit        State = "hit"        // on the values next to the edge; for a guard, on the last that it allows
	Unmeasured State = "unmeasured" // it has no probe
)

var states = []State{Unreached, OneSide, BothSides, Inside, Hit, Unmeasured}

// Missed reports whether a side of the boundary was never run.
func (r Reach) Missed() bool { return r.State == Unreached || r.State == OneSide }

// A Bin counts the cases whose closest gap, the first operand less the second, was From to To.
type Bin struct {
	From   float64 `json:"from"`
	To     float64 `json:"to"`
	Guided int     `json:"guided"`
	// Plain counts uniform draws, of which there are far fewer.
	Plain int `json:"plain"`
}

func (t *tally) reach() (all []Reach) {
	at, in := map[probe.Position]int{}, map[string][]int{}
	for n, site := range t.Probes.Sites {
		at[site.Position], in[site.Func] = n, append(in[site.Func], n)
	}
	done := map[int]bool{}
	for _, b := range t.Boundaries {
		r := Reach{Position: b.Position, Condition: b.Condition, Func: b.Func, Kind: b.Kind, Targets: b.Targets, State: Unmeasured}
		n, ok := at[b.Position]
		if ok = ok && t.Probes.Sites[n].Func == b.Func; !ok {
			// A boundary of another package is listed at the call that leads there.
			_, function, _ := strings.Cut(b.Func, ".")
			for _, other := range in[function] {
				if site := t.Probes.Sites[other]; site.Text == b.Condition && site.Statement >= t.own {
					n, ok, r.Position = other, true, site.Position
				}
			}
		}
		if ok && done[n] {
			continue
		} else if ok {
			done[n] = true
			r.measure(t.Probes.Sites[n], t.sites[n])
		}
		all = append(all, r)
	}
	// The comparisons that the analysis could not trace to an input are the likeliest to be missed.
	for n, site := range t.Probes.Sites {
		if done[n] || site.Guard || site.IsNumeral || site.Statement < 0 || site.Statement >= t.own {
			continue
		}
		r := Reach{Position: site.Position, Condition: site.Text, Func: site.Func, Kind: unlisted}
		r.measure(site, t.sites[n])
		if r.State == OneSide {
			all = append(all, r)
		}
	}
	slices.SortStableFunc(all, func(a, b Reach) int {
		return cmp.Or(slices.Index(states, a.State)-slices.Index(states, b.State), cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return all
}

func (r *Reach) measure(site probe.Site, a wire.Approach) {
	r.Below, r.At, r.Above, r.Guard = a.Below.Gap > 0, a.At, a.Above.Gap > 0, site.Guard
	step := uint64(1)
	switch site.Kind {
	case wire.Text:
		step, r.Unit = trace.TextGap, "bytes that differ"
	case wire.Float32, wire.Float64:
		r.Unit = "floats between"
	}
	// The edge lies between the equal operands and those on one side, or both.
	var other wire.Operands
	near, far := r.At, r.Below || r.Above
	switch {
	case site.Equality && a.Above.Gap-1 < a.Below.Gap-1:
		other = a.Above
	case site.Equality:
		other = a.Below
	case site.Op == token.LSS || site.Op == token.GEQ:
		other, near, far = a.Below, r.At || r.Above, r.Below
	default:
		other, near, far = a.Above, r.At || r.Below, r.Above
	}
	adjacent := other.Gap/step == 1 || site.Kind == wire.Text
	lastAllowed := adjacent
	if site.Op == token.LEQ {
		lastAllowed = r.At
	}
	switch {
	case !near && !far:
		r.State = Unreached
	case site.Guard && lastAllowed:
		r.State = Hit
	case site.Guard:
		r.State = Inside
	case !near || !far:
		r.State = OneSide
	case r.At && adjacent:
		r.State = Hit
	default:
		r.State = BothSides
	}

	closest := a.Below
	if a.Above.Gap-1 < a.Below.Gap-1 {
		closest = a.Above
	}
	if r.At {
		closest = wire.Operands{X: a.Met, Y: a.Met}
	}
	if r.State != Unreached && site.Kind != wire.Text {
		r.Limit = operand(site.Kind, closest.Y)
	}
	if r.State == BothSides && r.At {
		closest = other
	}
	r.Histogram = histogram(a, step)
	r.explain(site, closest, near == (site.Op == token.EQL || site.Op == token.GEQ || site.Op == token.LEQ))
}

func (r *Reach) explain(site probe.Site, closest wire.Operands, always bool) {
	target := "the code"
	if len(r.Targets) > 0 {
		target = r.Targets[0]
	}
	switch {
	case r.State == Hit:
		return
	case r.State == Unreached:
		r.Closest = "never reached"
		r.Advice = "a condition before it was never met; pass an input that gets here to " + target + " in a test or an example"
		return
	case site.Kind == wire.Text && closest.Gap > 0:
		r.Closest = fmt.Sprintf("closest: the last %d bytes differ", closest.Gap/trace.TextGap)
	case site.Kind != wire.Text:
		r.Closest = fmt.Sprintf("closest: %s against %s", operand(site.Kind, closest.X), operand(site.Kind, closest.Y))
	}
	if r.State != OneSide {
		return
	}
	r.Closest = strings.TrimSuffix(fmt.Sprintf("always %t; %s", always, r.Closest), "; ")
	switch {
	case closest.Gap <= 1:
		r.Advice = "the cases sat on the edge and none crossed it, so the other side may be impossible"
	case site.Kind <= wire.Unsigned && !site.Equality && int64(closest.Y) >= hugeLimit && r.Kind == "capacity":
		r.Advice = "the limit is large; -small lowers it"
	default:
		r.Advice = "search longer with -time, or pass an input that meets it to " + target + " in a test or an example"
	}
}

func operand(kind wire.Kind, v uint64) string {
	switch kind {
	case wire.Unsigned:
		return strconv.FormatUint(v, 10)
	case wire.Float32:
		return strconv.FormatFloat(kind.Float(v), 'g', -1, 32)
	case wire.Float64:
		return strconv.FormatFloat(kind.Float(v), 'g', -1, 64)
	}
	return strconv.FormatInt(int64(v), 10)
}

func histogram(a wire.Approach, step uint64) (bins []Bin) {
	used := slices.Sorted(maps.Keys(a.Guided))
	used = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(used, maps.Keys(a.Plain)))))
	for _, n := range used {
		least, most := wire.Gaps(n)
		bin := Bin{From: float64(least / step), To: float64(most / step)}
		if n < 0 {
			bin.From, bin.To = -bin.To, -bin.From
		}
		if len(bins) == 0 || bins[len(bins)-1].From != bin.From {
			bins = append(bins, bin)
		}
		last := &bins[len(bins)-1]
		last.Guided, last.Plain = last.Guided+a.Guided[n], last.Plain+a.Plain[n]
	}
	return bins
}
