package prop

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

// This file advances the virtual clock as a step of a call sequence.

const (
	sleepStep    = "synctest.Sleep"     // the name of the step
	maxAdvance   = 400 * 24 * time.Hour // in one step
	maxTickCount = 10_000               // periods of a ticker in one step
	advanceWork  = 10                   // of one step, beside one unit for each tick
)

var (
	durationType  = reflect.TypeFor[time.Duration]()
	durationUnits = []time.Duration{time.Hour, time.Minute, time.Second, time.Millisecond, time.Microsecond}
)

// A timeline is what a case knows about the time of its receiver.
type timeline struct {
	isVirtual   bool
	tickPeriod  time.Duration   // the shortest that a ticker may have, or zero if there is none
	tickDivisor time.Duration   // see LimitTicks
	durations   []time.Duration // that the code may compare or wait for
	instants    []time.Time     // at which steps were made
}

// AdvanceClock adds a step that lets virtual time pass. It aims at the given constants, and at the durations
// among arguments, results and fields. There is no such step in real time, or for a value that is only an argument.
func (m *Machine[X]) AdvanceClock(constants ...time.Duration) {
	if m.watch == nil {
		return
	}
	m.s.timeline = &timeline{isVirtual: m.s.execution.UseClock(), durations: constants, instants: []time.Time{time.Now()}}
	weight := 0
	if m.s.timeline.isVirtual {
		weight = 4
	}
	m.methods = append(m.methods, newMethod(sleepStep, func(X) {}, nil, weight))
}

// LimitTicks keeps each step of AdvanceClock short enough for the tickers of the type. Their period is at
// least the one given, or a duration that the constructor takes divided by divisor. Zero stands for no such ticker.
func (m *Machine[X]) LimitTicks(period time.Duration, divisor int) {
	if line := m.s.timeline; m.watch != nil && line != nil {
		line.tickPeriod, line.tickDivisor = period, time.Duration(divisor)
	}
}

// FollowClock keeps the step of AdvanceClock in a test that uses On, and reports whether time is virtual.
func (t *T) FollowClock() bool {
	t.followsClock = true
	return t.s.execution.UseClock()
}

// advanceClock makes the step f, whose choices begin at start.
func (m *machine) advanceClock(f *method, start int) {
	s, line := m.s, m.s.timeline
	limit, period := maxAdvance, line.tickPeriod
	if period == 0 && line.tickDivisor > 0 { // a method may have set it
		period = time.Minute
	}
	if 0 < period && period < maxAdvance/maxTickCount {
		limit = period * maxTickCount
	}
	if !s.execution.HasGoroutines() { // or one may be writing the fields
		line.add(appendDurations(nil, m.receiver, true, 0)...)
	}
	duration := min(time.Duration(s.choose(uint64(maxAdvance), uint64(s.suggestAdvance(limit)))), limit)
	s.endSpan(start, -1)
	if duration == 0 || !line.isVirtual || f.disabled {
		return
	}
	s.spend(advanceWork)
	if period > 0 {
		s.spend(int(duration / period))
	}
	if r := s.reproducer; r != nil {
		r.recordStatement(sleepStep + "(" + formatDuration(duration) + ")")
		r.hasSlept = true
	}
	s.runTarget(func() { s.execution.Sleep(duration) })
	line.instants = remember(line.instants, time.Now())
	m.updateDistances(f.statistics)
	m.runAfterHooks()
}

// suggestAdvance suggests how far to advance: mostly to just before, at or after a multiple of a known duration since an earlier step.
func (s *Source) suggestAdvance(limit time.Duration) time.Duration {
	line := s.timeline
	for attempt := 0; attempt < 4 && s.isFresh(); attempt++ {
		unit := oneOf(&s.rng, time.Second, time.Second, oneOf(&s.rng, durationUnits...))
		count := time.Duration(oneOf(&s.rng, 1, 1, 1, 1, 2, 3, 1+s.below(64)))
		if len(line.durations) > 0 && s.percent(85) {
			unit = oneOf(&s.rng, line.durations...)
		} else if len(s.ints) > 0 && s.percent(70) { // a number of seconds, or a capacity to refill
			count = time.Duration(recall(&s.rng, s.ints))
		}
		if unit <= 0 || count <= 0 || count > limit/unit {
			continue
		}
		duration := count*unit + oneOf(&s.rng, -1, 0, 0, 1, 1, -unit/2, unit/16)
		if s.percent(25) { // so that entries of different ages meet in one window
			duration = unit / oneOf[time.Duration](&s.rng, 2, 10, 1000, 1000)
		} else if s.percent(60) {
			duration -= time.Since(oneOf(&s.rng, line.instants...))
		}
		if 0 < duration && duration <= limit {
			return duration
		}
	}
	return 1
}

// appendDurations appends the positive durations in v. It enters unexported fields only if isReceiver is set.
func appendDurations(durations []time.Duration, v reflect.Value, isReceiver bool, depth int) []time.Duration {
	const maxFieldDepth = 4
	switch {
	case !v.IsValid() || depth > maxFieldDepth:
	case v.Type() == durationType && v.Int() > 0:
		return append(durations, time.Duration(v.Int()))
	case v.Kind() == reflect.Pointer && (depth == 0 || isReceiver):
		return appendDurations(durations, v.Elem(), isReceiver, depth+1)
	case v.Kind() == reflect.Struct && v.Type() != timeType:
		for i := range v.NumField() {
			if field := v.Field(i); isReceiver || field.CanInterface() {
				durations = appendDurations(durations, field, isReceiver, depth+1)
			}
		}
	}
	return durations
}

func (line *timeline) add(durations ...time.Duration) {
	for _, duration := range durations {
		if !slices.Contains(line.durations, duration) {
			line.durations = remember(line.durations, duration)
		}
	}
}

// recordDurations remembers the durations among the arguments or the results of a call, unless line is nil.
func (line *timeline) recordDurations(values []reflect.Value, isConstructor bool) {
	if line == nil {
		return
	}
	for _, v := range values {
		if v.Kind() == reflect.Pointer && !isConstructor { // a goroutine may be using it
			continue
		}
		for _, duration := range appendDurations(nil, v, false, 0) {
			line.add(duration)
			if isConstructor && line.tickDivisor > 0 {
				period := max(duration/line.tickDivisor, 1)
				line.tickPeriod = min(cmp.Or(line.tickPeriod, period), period)
			}
		}
	}
}

// drawDuration is drawInteger for a type that depends on time, whose code may round to milliseconds or seconds.
func (s *Source) drawDuration() time.Duration {
	if s.isFresh() && s.percent(50) {
		s.queued = []uint64{zigzag(int64(time.Duration(1+s.below(10)) * oneOf(&s.rng, durationUnits[:4]...)))}
	}
	return time.Duration(s.drawInteger(intTypeOf(durationType)))
}

// callAroundAdvance makes the calls of a case that is directed at the clock, and reports whether this is one.
// It calls one method at several times, and then shows what the others do, mostly with equal arguments.
func (m *machine) callAroundAdvance() bool {
	const variantCount = 64 // of the durations and the counts, for each method
	s, step := m.s, m.findMethod(sleepStep)
	others := slices.DeleteFunc(m.listUsable(), func(f *method) bool { return f == step })
	if step.disabled || step.weight == 0 || len(others) == 0 || !s.reachAim(aim{kind: aimClock}) {
		return false
	}
	firsts := slices.DeleteFunc(slices.Clone(others), func(f *method) bool { return f.query })
	if len(firsts) == 0 {
		firsts = others
	}
	rounds := 1 + s.nextDigit(variantCount)%3
	first := firsts[s.nextDigit(len(firsts))]
	for range rounds {
		m.runPlan(plan{method: first, count: oneOf(&s.rng, 1, 1, 3, 8), mode: modeCounting, simple: s.percent(60)})
		m.callOnce(step)
	}
	for _, f := range others {
		if f.query && s.percent(50) {
			m.callDistinct(f, 2)
		}
	}
	m.callDistinct(oneOf(&s.rng, first, oneOf(&s.rng, others...), oneOf(&s.rng, others...)), oneOf(&s.rng, 1, 3, 20))
	m.callRandomMethods(3)
	return true
}

// needsBubble reports whether the case has slept, or has failed an assertion that may rest on a clock that stands still.
func (r *reproducer) needsBubble(failure *engine.Failure) bool {
	line := r.source.timeline
	return r.hasSlept || line != nil && line.isVirtual && failure != nil && failure.Kind == engine.Assertion
}

// formatDuration prints a positive duration as Go.
func formatDuration(duration time.Duration) string {
	names := []string{"Hour", "Minute", "Second", "Millisecond", "Microsecond"}
	for i, unit := range durationUnits {
		count := duration/unit + (duration%unit+1)/unit
		if offset := duration - count*unit; count > 0 && offset == 0 {
			return fmt.Sprintf("%d * time.%s", count, names[i])
		} else if count > 0 && offset <= 1 {
			return fmt.Sprintf("%d*time.%s %c 1", count, names[i], "- +"[offset+1])
		}
	}
	return fmt.Sprint(int64(duration))
}

// clockFunctions stand for the drawn functions that have their types.
var clockFunctions = map[string]any{"time.Now": time.Now, "time.After": time.After, "time.Since": time.Since, "time.AfterFunc": time.AfterFunc}

// buildClockFunc sets v to a function of package time, if the case has a timeline and one fits.
func (s *Source) buildClockFunc(v reflect.Value) bool {
	for name, function := range clockFunctions {
		if f := reflect.ValueOf(function); s.timeline != nil && f.CanConvert(v.Type()) {
			v.Set(f.Convert(v.Type()))
			s.reproducer.bindName(v, name)
			return true
		}
	}
	return false
}
