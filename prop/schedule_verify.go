package prop

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
)

var (
	errNotLinearizable = errors.New("not linearizable: no sequential order of the calls gives these results")
	errLostWakeup      = errors.New("lost wakeup or deadlock: a call stays blocked, although it returns at once when it is made after the other calls")
	errConcurrentPanic = errors.New("a call panics, but in no sequential order of the calls")
)

// RunSchedule runs the schedule that build adds calls to, and panics if no sequential order of those calls explains
// their outcome. It calls build again for each order, so build must make the value too.
func RunSchedule(build func(*Schedule)) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	rebuild := func() *Schedule {
		s := new(Schedule)
		build(s)
		return s
	}
	s := rebuild()
	if err := verifySchedule(s, rebuild); errors.Is(err, errConcurrentPanic) {
		panic(fmt.Errorf("%w: %v", err, s.findPanicked().panicValue))
	} else if err != nil {
		panic(err)
	}
}

// verifySchedule runs first, and returns an error if that and each repetition has an outcome which no sequential order explains.
func verifySchedule(first *Schedule, rebuild func() *Schedule) (err error) {
	// Results that depend on chance or on the order of a map must not pass for a failure.
	// Calls that stay blocked are seldom due to chance, and each repetition leaks their goroutines.
	const repetitionCount, blockedRepetitionCount = 16, 4
	replays := map[string]*Schedule{}
	for i := 0; i < repetitionCount && (err != errLostWakeup || i < blockedRepetitionCount); i++ {
		s := first
		if i > 0 {
			s = rebuild()
		}
		s.runConcurrently()
		checker := &historyChecker{history: s, rebuild: rebuild, replays: replays}
		latest := checker.check()
		if latest == nil || checker.isNondeterministic || i > 0 && latest != err {
			return nil
		}
		err = latest
	}
	return err
}

func (s *Schedule) findPanicked() *Goroutine {
	for _, g := range s.goroutines {
		if g.hasEnded && !g.hasReturned {
			return g
		}
	}
	return nil
}

// A historyChecker compares a schedule that has run concurrently with sequential replays of its calls, which serve as the specification.
type historyChecker struct {
	history *Schedule
	rebuild func() *Schedule
	replays map[string]*Schedule // by order, from earlier repetitions too

	isNondeterministic bool
	// Sets of calls, with a bit for each index: those that have blocked in some replay, and those that have returned in one.
	blockedSet, returnedSet uint64
}

func (c *historyChecker) check() error {
	var ended, blocked []int
	waitedSet := uint64(0)
	for i, g := range c.history.goroutines {
		if g.hasEnded {
			ended = append(ended, i)
		} else {
			blocked = append(blocked, i)
		}
		if g.hasWaited {
			waitedSet |= 1 << i
		}
	}
	// The likeliest order is the one in which the calls ended, with a waiter after the call that woke it.
	slices.SortStableFunc(ended, func(i, j int) int {
		return cmp.Or(c.history.goroutines[i].endStep-c.history.goroutines[j].endStep, int(waitedSet>>i&1)-int(waitedSet>>j&1))
	})
	switch panicked := c.history.findPanicked(); {
	case c.history.overlapCount == 0 && waitedSet == 0: // the history is sequential
		return nil
	case panicked != nil:
		return c.checkPanic(ended, panicked)
	case len(blocked) > 0:
		return c.checkBlocked(ended, blocked)
	}
	return c.checkResults(ended, waitedSet)
}

// checkPanic accepts a panic if the calls also panic in some order, since they then break a precondition.
func (c *historyChecker) checkPanic(ended []int, panicked *Goroutine) error {
	hasPanic := func(replay *Schedule, _ []int, _ int) bool { return replay.findPanicked() != nil }
	if panicked.panicValue == nil || c.findOrder(ended, nil, hasPanic) || c.returnedSet>>slices.Index(c.history.goroutines, panicked)&1 == 0 {
		return nil
	}
	return errConcurrentPanic
}

// checkBlocked accepts the blocked calls if one of them also blocks after the ended calls. A fair queue may keep the others behind that one.
func (c *historyChecker) checkBlocked(ended, blocked []int) error {
	if c.history.allowsBlocking {
		return nil
	}
	for _, i := range blocked {
		hasReturned := false
		isExplained := c.findOrder(ended, []int{i}, func(replay *Schedule, order []int, returnedCount int) bool {
			if returnedCount < len(ended) || findMismatches(c.history, replay, order[:len(ended)]) != 0 {
				return false
			}
			hasReturned = returnedCount == len(order)
			return !hasReturned
		})
		if isExplained || !hasReturned {
			return nil
		}
	}
	return errLostWakeup
}

// checkResults looks for an order that gives the results of the history. Where calls wait for each other,
// it judges only the waiters, since another call may rightly see that there are some, as no replay shows.
func (c *historyChecker) checkResults(ended []int, waitedSet uint64) error {
	mismatchedSet := uint64(0)
	isExplained := c.findOrder(ended, nil, func(replay *Schedule, order []int, returnedCount int) bool {
		mismatches := findMismatches(c.history, replay, order[:returnedCount])
		mismatchedSet |= mismatches
		return replay.findPanicked() != nil || mismatches == 0 && returnedCount == len(order)
	})
	waiterSet := waitedSet | c.blockedSet
	// A call that returns in no replay needs a partner, as a send on an unbuffered channel does.
	needsPartner := waiterSet&^c.returnedSet != 0
	if isExplained || needsPartner || waiterSet != 0 && (mismatchedSet&^waiterSet != 0 || c.history.allowsBlocking) {
		return nil
	}
	return errNotLinearizable
}

// findOrder replays the calls in each order that the history allows, followed by suffix, until accept returns true.
func (c *historyChecker) findOrder(calls, suffix []int, accept func(replay *Schedule, order []int, returnedCount int) bool) bool {
	var deadEnd []int // the last order, up to a call that did not return
	var extend func(prefix, rest []int) bool
	extend = func(prefix, rest []int) bool {
		if deadEnd != nil && len(deadEnd) <= len(prefix) && slices.Equal(deadEnd, prefix[:len(deadEnd)]) {
			return false
		}
		if len(rest) == 0 {
			order := slices.Concat(prefix, suffix)
			replay, returnedCount := c.replay(order)
			if returnedCount < len(order) {
				deadEnd = order[:returnedCount+1]
			}
			return accept(replay, order, returnedCount)
		}
		for position, i := range rest {
			endedBeforeStart := func(other int) bool { return c.history.goroutines[other].endStep <= i }
			if !slices.ContainsFunc(rest, endedBeforeStart) && extend(append(slices.Clip(prefix), i), slices.Concat(rest[:position], rest[position+1:])) {
				return true
			}
		}
		return false
	}
	return extend(nil, calls)
}

func (c *historyChecker) replay(order []int) (replay *Schedule, returnedCount int) {
	replay = c.rebuild()
	if len(replay.goroutines) != len(c.history.goroutines) {
		c.isNondeterministic = true
		return c.history, 0
	}
	returnedCount = replay.runSequentially(order)
	for _, i := range order[:returnedCount] {
		c.returnedSet |= 1 << i
	}
	if returnedCount < len(order) {
		c.blockedSet |= 1 << order[returnedCount]
	}
	key := fmt.Sprint(order)
	if earlier := c.replays[key]; earlier != nil && findMismatches(earlier, replay, order) != 0 {
		c.isNondeterministic = true
	}
	c.replays[key] = replay
	return replay, returnedCount
}

// findMismatches returns the set of those calls whose outcomes differ in a and b.
func findMismatches(a, b *Schedule, calls []int) (mismatchedSet uint64) {
	for position, i := range calls {
		x, y := a.goroutines[i], b.goroutines[i]
		isSame := x.hasEnded == y.hasEnded && (!x.hasEnded || x.hasReturned == y.hasReturned && slices.EqualFunc(x.results, y.results, isSameResult))
		for _, other := range calls[:position] {
			isSame = isSame && x.sharesResult(a.goroutines[other]) == y.sharesResult(b.goroutines[other])
		}
		if !isSame {
			mismatchedSet |= 1 << i
		}
	}
	return mismatchedSet
}

// sharesResult reports whether the first results of two calls are one pointer, as those of GetOrCreate should be.
func (g *Goroutine) sharesResult(other *Goroutine) bool {
	if !g.hasEnded || !other.hasEnded || len(g.results) == 0 || len(other.results) == 0 {
		return false
	}
	_, isError := g.results[0].(error)
	return !isError && reflect.ValueOf(g.results[0]).Kind() == reflect.Pointer && g.results[0] == other.results[0]
}

// isSameResult is Same, but for the order of a slice and for private state behind a pointer, which another goroutine may own.
func isSameResult(a, b any) bool {
	x, y := reflect.ValueOf(a), reflect.ValueOf(b)
	switch {
	case !x.IsValid() || !y.IsValid() || x.Type() != y.Type():
	case x.Kind() == reflect.Pointer && hasUnexportedField(x.Type().Elem()):
		return x.IsNil() == y.IsNil()
	case x.Kind() == reflect.Slice && x.Type().Elem().Kind() != reflect.Uint8 && x.Len() == y.Len():
		return haveSameElements(x, y)
	}
	return Same(a, b)
}

func hasUnexportedField(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return !f.IsExported() })
}

// haveSameElements compares two slices of one length as multisets. That takes quadratic time, so long ones count as equal.
func haveSameElements(x, y reflect.Value) bool {
	const maxLength = 64
	if x.Len() > maxLength {
		return true
	}
	var unmatched []any
	for _, element := range y.Seq2() {
		unmatched = append(unmatched, element.Interface())
	}
	for _, element := range x.Seq2() {
		i := slices.IndexFunc(unmatched, func(other any) bool { return isSameResult(element.Interface(), other) })
		if i < 0 {
			return false
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	return true
}
