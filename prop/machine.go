package prop

import (
	"reflect"
	"slices"
	"strings"

	"github.com/randgen/randgen/prop/engine"
)

const (
	maxCalls         = 200_000 // in one repetition
	costlyAllocation = 1 << 20 // bytes of one constructor call
)

// A Machine makes an X by calling a constructor and then a sequence of methods.
type Machine[X any] struct{ machine }

type machine struct {
	s            *Source
	constructors []function
	starts       []Recipe
	methods      []*method
	distances    []branchDistance
	weights      map[string]int
	first        string
	last         []string
	// handleInvalidators has an entry for each method whose results are kept; see KeepHandles.
	handleInvalidators map[string][]string

	watch    func(any) *T  // nil unless the machine is the outermost
	hooks    *T            // what the test has attached
	receiver reflect.Value // the receiver
	variable
	constructedType reflect.Type // of the constructor's result, or nil
	construction    construction
	calls           int
	state           uint64    // which branch distances are at zero
	stallCount      int       // calls since a branch distance moved
	callBudget      int       // calls that plans may yet make
	isCostly        bool      // the constructor allocated so much that the budget allows few cases
	plannedStop     *rowLimit // unless nil, where a plan stops the next iterator
	costDeadline    int64     // the work at which they end in any case
}

// A variable holds the receiver in the reproducer.
type variable struct {
	name         string
	variableType reflect.Type // may differ from the receiver's by a pointer, or be an interface
}

type method struct {
	function
	selector              string // the name with any type arguments, as a reproducer writes it
	query, last, disabled bool
	weight                int
	hook                  reflect.Value // called instead of the method
	statistics            *actionStatistics
	args                  []reflect.Value // of the current call
	rowLimit              rowLimit        // of the current call

	returnsIterator, returnsClosure bool
}

// A branchDistance measures how far the receiver is from a boundary.
type branchDistance struct {
	condition       string
	measure         func() int
	value           int
	failedReadCount int  // calls since it last had a value
	hasBeenFar      bool // from zero, in a case that is being described
}

// NewMachine returns a machine with no constructors or methods.
func NewMachine[X any](s *Source, recipes ...Recipe) *Machine[X] {
	s.addRecipes(recipes)
	m := &Machine[X]{machine{s: s, weights: map[string]int{}, watch: s.watch, receiver: reflect.New(reflect.TypeFor[X]()).Elem()}}
	s.watch = nil
	return m
}

// New adds a constructor, whose first result is an X, or differs from one by a
// pointer. gen is nil, or a func(*Source) returning a struct of the arguments.
func (m *Machine[X]) New(name string, constructor, gen any) {
	m.constructors = append(m.constructors, newFunction(name, constructor, gen))
}

// First marks a method like Init, which stands for a constructor: every sequence begins with its only call.
func (m *Machine[X]) First(name string) { m.first = name }

// Start adds a way to get the first X other than a constructor.
func (m *Machine[X]) Start(r Recipe) { m.starts = append(m.starts, r) }

// Call adds a method that may change the receiver, or that returns the next
// receiver, as New does. It is given as a method expression, and the struct
// that gen returns lists the receiver first, which Fill supplies. The name of a
// generic method has its type arguments here, as in "Get[int]", and nowhere else.
func (m *Machine[X]) Call(name string, expression, gen any) {
	m.methods = append(m.methods, newMethod(name, expression, gen, 3))
}

// Query is Call for a method that changes nothing.
func (m *Machine[X]) Query(name string, expression, gen any) {
	f := newMethod(name, expression, gen, 2)
	f.query = true
	m.methods = append(m.methods, f)
}

func newMethod(selector string, expression, gen any, weight int) *method {
	name, _, _ := strings.Cut(selector, "[")
	f := &method{function: newFunction(name, expression, gen), selector: selector, weight: weight}
	f.returnsIterator, f.returnsClosure = classifyLazyResult(f.fn.Type())
	return f
}

// Weight makes a method n times as likely.
func (m *Machine[X]) Weight(name string, n int) { m.weights[name] = n }

// Last marks a method like Close, which ends every sequence. Only queries follow it.
func (m *Machine[X]) Last(name string) { m.last = append(m.last, name) }

// Limit adds a boundary of the receiver's state, at which distance is zero.
func (m *Machine[X]) Limit(condition string, distance func(X) int) {
	x := m.receiver.Addr().Interface().(*X)
	m.distances = append(m.distances, branchDistance{condition: condition, measure: func() int { return distance(*x) }})
}

// Run makes the calls and returns the receiver.
func (m *Machine[X]) Run() X {
	m.run()
	return *m.receiver.Addr().Interface().(*X)
}

func (m *machine) run() {
	s := m.s
	s.spend(4 + len(m.methods) + len(m.distances))
	s.machines++
	defer func() { s.machines-- }()
	if s.machines > 12 {
		rejectRecursiveType(m.receiver.Type())
	}
	if m.watch == nil {
		defer s.beginArgument()()
	}
	isMeasured := m.watch != nil && s.isFresh() && s.execution.Isolated // elsewhere, other tests allocate too
	var allocated uint64
	if isMeasured {
		allocated = engine.ReadAllocatedBytes()
	}
	m.construct()
	m.hooks = &T{}
	if m.first != "" {
		m.initialize(m.findMethod(m.first))
	}
	m.isCostly = isMeasured && engine.ReadAllocatedBytes()-allocated > costlyAllocation
	if m.watch != nil {
		s.runTarget(func() { m.hooks = m.watch(m.receiver.Interface()) })
	}
	m.prepare()
	if m.watch == nil {
		m.closeAtEnd()
	}
	m.updateDistances(nil)
	m.runAfterHooks()

	more := true
	for more && !s.isFresh() {
		_, more = m.runStep(plan{})
	}
	if more {
		m.generateCalls()
		s.chooseIndex(len(m.methods)+1, 0) // the step that ends the sequence
	}
	if m.watch != nil {
		m.finish()
	}
	if m.variableType.Kind() == reflect.Interface {
		s.reproducer.bindVariable(m.receiver, m.name)
	} else {
		s.reproducer.bindVariable(adapt(m.receiver, m.variableType), m.name)
	}
}

// beginArgument marks the making of an argument, until the function that it returns is
// deferred. A fault there is for the type's own test to report, and only once.
func (s *Source) beginArgument() func() {
	s.argumentDepth++
	expectedPanicCount, inTarget := len(s.expectedPanics), s.inTarget
	return func() {
		s.argumentDepth--
		if value := recover(); value != nil && (isControlPanic(value) || !s.inTarget) {
			panic(value)
		} else if value != nil {
			s.expectedPanics, s.inTarget = s.expectedPanics[:expectedPanicCount], inTarget
			reject("a call panicked while an argument was being made")
		}
	}
}

// construct makes the first receiver: by a constructor, by a recipe, or part by part.
func (m *machine) construct() {
	s, t := m.s, m.receiver.Type()
	start := -1
	if len(m.starts) > 0 {
		made := min(len(m.constructors), 2)
		ways := made + len(m.starts)
		start = s.chooseIndex(ways, s.below(ways)) - made
	}
	var v reflect.Value
	switch {
	case start >= 0:
		outer := len(s.running)
		defer func() { s.running = s.running[:outer] }()
		s.running = append(s.running, baseType(t))
		v = m.starts[start].make(s)
	case len(m.constructors) > 0:
		v, m.name = s.construct(m.constructors, m.watch == nil)
		if field, name := findEmbedded(v, t); field.IsValid() {
			v, m.name = field, m.name+"."+name
		}
		m.receiver.Set(adapt(v, t))
		m.variableType, m.constructedType, m.construction = v.Type(), v.Type(), s.construction
		return
	default:
		v = reflect.New(baseType(t)).Elem()
		if v.Kind() != reflect.Struct || len(s.members(v)) == v.NumField() {
			s.build(v, false)
		}
	}
	m.receiver.Set(adapt(v, t))
	m.variableType = t
	if r := s.reproducer; r != nil {
		code := r.formatInitializer(m.receiver)
		m.name = r.newName(t)
		s.reproducer.recordStatement(m.name + " := " + code)
	}
}

// initialize calls f on the new receiver, and discards the case unless that succeeds.
func (m *machine) initialize(f *method) {
	s := m.s
	expectedPanicCount := len(s.expectedPanics)
	var args []reflect.Value
	for attempt := 0; args == nil && !f.disabled && attempt < maxConstructorAttempts; attempt++ {
		args = m.drawArguments(f, &repetition{}, 0, false)
	}
	if args == nil {
		reject("no arguments were valid for %s", m.first)
	}
	m.recordCall(f, args, false, false)
	results := s.invoke(f.function, args, true)
	s.expectedPanics = s.expectedPanics[:expectedPanicCount]
	if n := len(results); n > 0 && (results[n-1].Type() == errorType && !results[n-1].IsNil() || results[n-1].Kind() == reflect.Bool && !results[n-1].Bool()) {
		reject("%s rejected its arguments", f.name)
	}
	f.disabled = true
}

func (m *machine) findMethod(name string) *method {
	i := slices.IndexFunc(m.methods, func(f *method) bool { return f.name == name })
	if i < 0 {
		return &method{disabled: true} // the generator may have left it out
	}
	return m.methods[i]
}

func (m *machine) prepare() {
	for _, name := range m.last {
		m.findMethod(name).last = true
	}
	for _, name := range m.hooks.without {
		m.findMethod(name).disabled = true
	}
	if len(m.hooks.on) > 0 && !m.hooks.followsClock {
		m.findMethod(sleepStep).disabled = true
	}
	m.prepareFiles()
	m.prepareReload()
	m.attachHooks()
	for _, f := range m.methods {
		if n, ok := m.weights[f.name]; ok {
			f.weight *= max(n, 0)
		}
		isNeedless := m.hooks.isFocused && !f.hook.IsValid() && (f.query || m.s.hasEndedWorker(f.function))
		if isNeedless || m.s.shouldLeaveOut(f.function) {
			f.weight = 0
		}
		if s := m.s; s.searchState != nil && s.random && !s.unrecorded {
			f.statistics = s.searchState.getStatistics(m.receiver.Type(), f.name, len(m.distances))
		}
	}
}

func (m *machine) attachHooks() {
	for _, h := range m.hooks.on {
		m.findMethod(h.name).hook = h.fn
	}
}

// finish drains the receiver and closes it.
func (m *machine) finish() {
	s := m.s
	if s.concurrentCase != nil {
		s.concurrentCase.drawSchedule(m)
		return
	}
	if m.hooks.reopening != nil {
		m.reopen()
		m.findMethod(reopenStep).disabled = true
	}
	m.findMethod(reloadStep).disabled = true
	for _, d := range m.hooks.drains {
		f := m.findMethod(d.method)
		drain := func(n int, until func() bool) {
			off := f.disabled
			f.disabled = false
			choices := []uint64{uint64(slices.Index(m.methods, f) + 1), uint64(min(n, maxCalls))}
			s.drawUnrecorded(choiceStream{queued: choices}, func() { m.runStep(plan{until: until}) })
			f.disabled = off
		}
		for left := d.left(); left > 0; left -= maxCalls {
			drain(left, func() bool { return d.left() <= 0 })
		}
		if s.chooseBool(!m.shouldAvoid(f)) {
			drain(1, nil)
		}
	}
	last := m.filterMethods(func(f *method) bool { return f.last && !f.disabled })
	if len(last) == 0 {
		return
	}
	m.callAlone(last[s.chooseIndex(len(last), s.below(len(last)))])
	queries := m.filterMethods(func(f *method) bool { return f.query && !f.disabled && !f.hook.IsValid() })
	if i := s.chooseIndex(len(queries)+1, s.below(len(queries)+1)); i > 0 {
		m.callAlone(queries[i-1])
	}
}

// closeAtEnd has the receiver closed when the case is over, if it has a last method without parameters.
func (m *machine) closeAtEnd() {
	for _, f := range m.methods {
		if t := f.fn.Type(); f.last && t.NumIn() == 1 {
			m.s.execution.AddCloser(func() { f.apply([]reflect.Value{adapt(m.receiver, t.In(0))}) })
			return
		}
	}
}

// callAlone makes one call with no After hooks.
func (m *machine) callAlone(f *method) {
	expectedPanicCount := len(m.s.expectedPanics)
	if args := m.drawArguments(f, &repetition{}, 0, false); args != nil {
		m.call(f, args, false)
	}
	m.s.expectedPanics = m.s.expectedPanics[:expectedPanicCount]
}

func (m *machine) filterMethods(keep func(*method) bool) []*method {
	return slices.DeleteFunc(slices.Clone(m.methods), func(f *method) bool { return !keep(f) })
}
