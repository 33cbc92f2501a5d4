package prop

import (
	"math"
	"math/bits"
	"reflect"
	"slices"
)

// An aim is something that directed cases enumerate.
type aim struct {
	kind      aimKind
	variant   uint64 // distinguishes those that quote one condition
	condition string
}

type aimKind int

const (
	aimBasics aimKind = iota // the directed choices that are outside any aim
	aimLimits                // the limits of narrow types, as values and lengths
	aimFlags                 // short sequences of the dictionary's one-bit masks
	aimStated
	aimHint
	aimBranchDistance
	aimSuccessor // each method that returns a receiver, as the last call that makes an input
	aimSegment   // a record that fills a file or a block
	aimIterator  // an iterator that changes the receiver, stopped at each limit
	aimClock     // calls before and after an advance of the clock
	aimText      // the corpus of one parameter
)

// constructorVariant marks an aimText at the parameter of a constructor.
const constructorVariant = 1

// An enumerator selects the choices of one directed case. Its digits form a mixed-radix
// counter, and the case reports the radix of each digit.
type enumerator struct {
	aim          aim
	digits       []int
	sample       int // which of the cases with these digits this is
	trace        []digit
	reached      bool // the case has reached the aim
	methodCalled bool // a machine has planned to call the method that has the aim
	enumerating  bool // directed choices now come from the enumerator
	pending      *pendingConstant
}

type digit struct{ value, radix int }

const maxDigits = 16

// A pendingConstant is a hint's value, which waits for a draw that accepts it.
type pendingConstant struct {
	constant
	tokens     []string // to repeat
	limits     bool     // no constant: each draw tries its own limits
	flags      bool     // no constant: bytes made of masks
	offerCount int      // draws that it has been offered to
}

// A constant is a number or a text from the code under test.
type constant struct {
	kind  reflect.Kind // Int, Float64 or String
	n     int64
	float float64
	text  string
	hint  string
}

// asCount returns the constant if it can be a length of at most most.
func (c constant) asCount(limit int) (int, bool) {
	return int(c.n), c.kind == reflect.Int && c.n >= 0 && c.n <= int64(limit)
}

func (c constant) isMask() bool { return c.n < 256 && bits.OnesCount64(uint64(c.n)) == 1 }

// A dictionary holds the constants that a case has been given.
type dictionary struct {
	hints   []aim
	numbers []constant
	tokens  []string
}

// unionOfMasks returns the union of the constants that could each be a flag in a byte.
func (p *dictionary) unionOfMasks() (union byte) {
	for _, c := range p.numbers {
		if c.isMask() {
			union |= byte(c.n)
		}
	}
	return union
}

// nextDigit reads the enumerator's next digit, which is below n.
func (s *Source) nextDigit(n int) int {
	g := s.enumerator
	if g == nil || len(g.trace) == maxDigits {
		return s.below(n)
	}
	value := 0
	if at := len(g.trace); at < len(g.digits) {
		value = g.digits[at] % n
	}
	g.trace = append(g.trace, digit{value, n})
	return value
}

func (s *Source) isEnumerating() bool {
	return s.enumerator != nil && s.enumerator.enumerating && s.isFresh()
}

// suggestIndex suggests an index below n. Directed cases try them all.
func (s *Source) suggestIndex(n int) int {
	if s.isEnumerating() {
		return s.nextDigit(n)
	}
	return s.below(n)
}

// chooseDirected chooses an index below n. Directed cases try them all.
func (s *Source) chooseDirected(n int) int { return s.chooseIndex(n, s.suggestIndex(n)) }

// reachAim registers an aim with the search, and reports whether this case is
// directed at it and meets it for the first time.
func (s *Source) reachAim(a aim) bool {
	if s.unrecorded || s.searchState == nil || !s.isFresh() {
		return false
	}
	s.searchState.addAim(a, s.receiver.method, s.argumentDepth == 0 || a.kind == aimSuccessor)
	g := s.enumerator
	if g == nil || g.aim != a || g.reached {
		return false
	}
	g.reached = true
	return true
}

// Aim reports whether this case should sit on the boundary that condition
// describes. Directed cases turn on one aim at a time, and biased ones any few.
func (s *Source) Aim(condition string) bool {
	a := aim{aimStated, uint64(s.generator), condition}
	first := s.reachAim(a)
	chance := s.aimPercent
	if g := s.enumerator; g != nil {
		g.enumerating = first || g.aim.kind == aimBasics && g.enumerating
		if g.aim == a {
			chance = 50
		} else if !s.inConstructor && g.aim.kind == aimBranchDistance {
			chance = 50 // a call at a limit finds more faults with an argument at one
		} else if !s.inConstructor && g.sample >= 3 && !g.reached {
			chance = 25 // the case's own aim comes later, and overrides this one
		} else if !s.inConstructor || g.sample == 0 {
			chance = 0
		}
	}
	start := len(s.currentChoices())
	on := s.chooseBool(first || !s.uniform && s.percent(chance))
	if on {
		s.aimed = true
		s.endSpan(start, -1)
		if r := s.reproducer; r != nil {
			r.boundaries = putFirst(r.boundaries, condition)
		}
	}
	return on
}

// Often reports true in most cases. Generators ask it whether to make a case
// one that the code accepts, since random ones seldom get past its checks.
func (s *Source) Often() bool {
	isOn := s.chooseOften()
	s.steered = s.steered || isOn
	return isOn
}

func (s *Source) chooseOften() bool {
	if g := s.enumerator; g != nil {
		return s.chooseBool(g.sample%4 != 1)
	}
	return s.chooseBool(!s.uniform && s.percent(60))
}

// Tokens adds text that the code compares to the dictionary. It comes before Fill.
func (s *Source) Tokens(tokens ...string) {
	known := s.tokens
	for _, token := range tokens {
		if token != "" && !slices.Contains(known, token) {
			s.tokens = append(s.tokens, token)
		}
	}
}

// Hint adds numbers and strings that the code compares to the dictionary. Directed
// cases try each number, and its neighbours, as a value, a length, a depth and
// a count of calls or of tokens. It comes before Fill.
func (s *Source) Hint(condition string, values ...any) {
	a := aim{kind: aimHint, condition: condition}
	for _, value := range values {
		n, ok := value.(int)
		if !ok {
			n = int(fingerprint(reflect.ValueOf(value), 0))
		}
		a.variant = a.variant*31 + 1 + uint64(n)
	}
	if slices.Contains(s.hints, a) {
		return
	}
	s.hints = append(s.hints, a)
	numbers, texts := len(s.numbers), []string(nil)
	for _, value := range values {
		c := constant{kind: reflect.Int, hint: condition}
		switch v := reflect.ValueOf(value); {
		case v.CanInt() || v.CanUint():
			c.n = int64(intBits(v))
			c.float = float64(c.n)
		case v.CanFloat():
			c.n, c.float = int64(v.Float()), v.Float()
			if math.Abs(c.float) > 1<<53 || c.float != math.Trunc(c.float) {
				c.kind, c.n = reflect.Float64, 0
			}
		case v.Kind() == reflect.String:
			texts = append(texts, v.String())
			continue
		default:
			continue
		}
		s.numbers = append(s.numbers, c)
	}
	s.Tokens(texts...)
	own := s.numbers[numbers:]
	if slices.ContainsFunc(own, constant.isMask) && bits.OnesCount8(s.unionOfMasks()) > 1 && s.reachAim(aim{kind: aimFlags}) {
		s.enumerator.pending = &pendingConstant{flags: true}
	}
	if len(own)+len(texts) == 0 || !s.reachAim(a) {
		return
	}
	pending := &pendingConstant{tokens: texts}
	if i := s.nextDigit(len(own) + len(texts)); i < len(own) {
		pending.constant = own[i]
	} else {
		pending.constant = constant{kind: reflect.String, text: texts[i-len(own)]}
	}
	s.enumerator.pending = pending
}

// takePending returns the pending constant if the current draw is to use it. The enumerator
// offers it to each of the first few draws that accept it.
func (s *Source) takePending(accepts func(*pendingConstant) bool) *pendingConstant {
	g := s.enumerator
	if g == nil || g.pending == nil || !s.isFresh() || !accepts(g.pending) {
		return nil
	}
	pending := g.pending
	if pending.offerCount++; pending.offerCount < 8 && s.nextDigit(2) == 1 {
		return nil
	}
	g.pending = nil
	return pending
}

// nextOffset steps through a boundary itself, one above and one below.
func (s *Source) nextOffset() int { return [...]int{0, 1, -1}[s.nextDigit(3)] }

// takePendingCount returns a length up to limit if the current draw is to use the pending constant as one.
func (s *Source) takePendingCount(limit int) (n int, ok bool) {
	pending := s.takePending(func(pending *pendingConstant) bool {
		_, ok := pending.asCount(limit)
		return ok || pending.limits && s.recursion == 0
	})
	switch {
	case pending == nil:
		return 0, false
	case pending.limits:
		return 256 + s.nextOffset(), true
	}
	return max(int(pending.n)+s.nextOffset(), 0), true
}

// recordNearbyHints notes, for the report, the hints that n sits on.
func (s *Source) recordNearbyHints(n int64) {
	if s.reproducer == nil || s.unrecorded {
		return
	}
	for _, c := range s.numbers {
		if d := n - c.n; -1 <= d && d <= 1 && (c.n > 2 || c.n < -2) {
			s.reproducer.hints = putFirst(s.reproducer.hints, c.hint)
		}
	}
}
