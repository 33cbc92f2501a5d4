package effects

// marks say what happens to the memory behind a value. There are four bits for each
// use: the lowest stands for the memory that the value points to, the next for memory
// one load further, and the highest for three loads or more.
type marks uint32

// A use is the position of its four bits.
type use uint

const (
	written      use = 4 * iota
	invoked          // is called, or has a method called, which changes some implementations
	writtenLater     // is returned to a caller that writes it
	returned         // is a result of the function
	inResult         // can be loaded from a result of the function
)

const (
	atTop  marks = 0b0001
	inside marks = 0b1110

	lowBits  marks = 0x11111
	highBits marks = 0x88888
)

func (m marks) of(u use) marks { return m >> u & 0xF }
func (m marks) as(u use) marks { return m << u }
func all(u use) marks          { return 0xF << u }

func same(m marks) marks      { return m }
func deeper(m marks) marks    { return (m&^highBits)<<1 | m&highBits }
func shallower(m marks) marks { return (m&^lowBits)>>1 | m&highBits }
func changes(m marks) marks   { return m & (all(written) | all(invoked)) }
func results(m marks) marks   { return m & (all(returned) | all(inResult)) }

// throughResult carries the marks of a call's result to an argument, given the marks
// of the parameter that receives it.
func throughResult(result, param marks) marks {
	var arg marks
	m := result
	for depth := range 4 {
		if param.of(returned)>>depth&1 != 0 {
			arg |= m
		}
		m = deeper(m)
	}
	// Any use of the result's contents is a use of the places they came from.
	contents := (result>>1 | result>>2 | result>>3) & lowBits
	return arg | contents*param.of(inResult)
}

// A cell holds marks, which only grow, so each cell is visited at most 20 times.
type cell struct {
	marks   marks
	flows   []flow
	readers []*cell // cells with a flow that consults this one
	sink    *cell   // the marks that anything stored through the value will get
	queued  bool
}

type flow struct {
	to   *cell
	pass func(marks) marks
}

type solver struct{ queue []*cell }

// flow passes the marks of from on to another cell. Either is nil for a value that
// has no pointers. Pass may consult further cells, which must be listed.
func (s *solver) flow(from, to *cell, pass func(marks) marks, consults ...*cell) {
	if from == nil || to == nil {
		return
	}
	from.flows = append(from.flows, flow{to, pass})
	for _, c := range consults {
		c.readers = append(c.readers, from)
	}
	s.enqueue(from)
}

func (s *solver) mark(c *cell, m marks) {
	if c == nil || m&^c.marks == 0 {
		return
	}
	c.marks |= m
	s.enqueue(c)
	for _, r := range c.readers {
		s.enqueue(r)
	}
}

func (s *solver) enqueue(c *cell) {
	if c.marks != 0 && !c.queued {
		c.queued = true
		s.queue = append(s.queue, c)
	}
}

func (s *solver) sink(c *cell) *cell {
	if c == nil {
		return nil
	}
	if c.sink == nil {
		c.sink = new(cell)
		s.flow(c, c.sink, same)
	}
	return c.sink
}

// alias records that v points where from does.
func (s *solver) alias(v, from *cell) {
	s.flow(v, from, same)
	s.flow(s.sink(from), s.sink(v), same)
}

// load records that v was loaded through addr.
func (s *solver) load(v, addr *cell) {
	if v != nil {
		s.flow(v, addr, deeper)
		s.flow(s.sink(addr), s.sink(v), shallower)
	}
}

// store records that v was stored through addr.
func (s *solver) store(addr, v *cell) {
	if v != nil {
		s.flow(s.sink(addr), v, shallower)
	}
}

func (s *solver) solve() {
	for len(s.queue) > 0 {
		c := s.queue[0]
		s.queue = s.queue[1:]
		c.queued = false
		for _, f := range c.flows {
			s.mark(f.to, f.pass(c.marks))
		}
	}
}

// simulateMarks returns the marks that cells would gain if start had m too, without
// changing any. It gives up when more than limit of them would.
func simulateMarks(start *cell, m marks, limit int) (gains map[*cell]marks, complete bool) {
	gains = map[*cell]marks{start: m}
	for queue := []*cell{start}; len(queue) > 0 && len(gains) <= limit; queue = queue[1:] {
		c := queue[0]
		for _, f := range c.flows {
			if gain := f.pass(c.marks|gains[c]) &^ (f.to.marks | gains[f.to]); gain != 0 {
				gains[f.to] |= gain
				queue = append(queue, f.to)
			}
		}
	}
	return gains, len(gains) <= limit
}
