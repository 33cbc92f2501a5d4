package infer

import (
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

// digestLength is the least length of a hash or an identifier that a fake returns.
const digestLength = 32

var (
	fakeExitRule     = &Rule{"fake-exit", "a method named Fatal or Panic without results does not return"}
	fakeOrderRule    = &Rule{"fake-order", "a method named Less, Equal or Compare with two parameters of one type is a consistent order"}
	fakeStreamRule   = &Rule{"fake-stream", "a method named Next, Recv or the like returns other results on each call, and then ends"}
	fakeCallbackRule = &Rule{"fake-callback", "a method that runs a transaction or visits elements calls its callback"}
	fakeLimitRule    = &Rule{"fake-limit", "a result stays within the limit, the buffer or the range that a parameter gives"}
	fakeBatchRule    = &Rule{"fake-batch", "a method from a list to a list returns one element for each, unless its comment says that some are left out"}
	fakeSizeRule     = &Rule{"fake-size", "a size or an interval is positive, a name is not empty, and a hash or an identifier is long"}

	omissionTopic = newTopic(`omit|missing|skip|fewer|subset|left out|leaves? out|ignor|unknown|exist|found|match|filter|absent`)
	nonEmptyTopic = newTopic(`never empty|not empty|non-?empty|at least one|one or more`)
)

// A FakeKind says what a method of a fake does.
type FakeKind int

// The kinds of method.
const (
	ReturnsDrawn FakeKind = iota
	DoesNothing
	Exits
	ReturnsItself
	ReadsStream
	WritesStream
	Compares
	ReturnsLength // of the results of FakeMethod.List
	ReturnsDigest // of its arguments
	ReturnsIdentifier
)

// A FakeSequence says how the calls of a method select among its drawn results.
type FakeSequence int

// The sequences of results.
const (
	PerArguments FakeSequence = iota // equal arguments give equal results
	PerCall                          // the results repeat
	Pages                            // as PerCall, and one of them is an empty page
	Stream                           // the last result ends a loop, and repeats
)

// A FakeStatus is the last result of a method, if that says whether the others are valid.
type FakeStatus int

// The kinds of status.
const (
	NoStatus FakeStatus = iota
	ErrorStatus
	BoolStatus
)

// A FakeBound says how a parameter bounds the first result of a method.
type FakeBound int

// The bounds. Each but the first refers to FakeMethod.BoundParam.
const (
	Unbounded     FakeBound = iota
	AtMostLimit             // a list has at most that many elements
	OneForEach              // a list is as long as the parameter
	WithinBuffer            // a count is at most its length
	WholeBuffer             // a count is its length, unless there is an error
	IndexIntoSize           // an index is below it, or below its length
)

// A FakeMethod is one method of a [Fake].
type FakeMethod struct {
	Func     *types.Func
	IsCalled bool // by the package
	Kind     FakeKind
	Evidence []Evidence

	// Values are what is drawn for a call: the results before the status, or else the arguments for Callback.
	Values   []*types.Var
	Status   FakeStatus
	Sequence FakeSequence
	// Minimum is the least value or length of a lone value.
	Minimum    int
	Bound      FakeBound
	BoundParam *types.Var
	BoundField *types.Var // of BoundParam, or nil
	// Callback is the parameter that the method calls: once, or if Iterates is set, for each element of a list.
	Callback *types.Var
	Iterates bool
	List     *FakeMethod
}

// IsDrawn reports whether a call of m can return or pass on something that is drawn.
func (m *FakeMethod) IsDrawn() bool {
	return m.Kind == ReturnsDrawn && (len(m.Values) > 0 || m.Status != NoStatus)
}

func (m *FakeMethod) cite(rule *Rule, format string, args ...any) {
	m.Evidence = append(m.Evidence, rule.Explainf(m.Func.Pos(), "%s "+format, append([]any{m.Func.Name()}, args...)...))
}

// describeFakeMethod says how a fake of the interface t implements fn.
func describeFakeMethod(t types.Type, fn *types.Func, doc string) *FakeMethod {
	sig, name := fn.Signature(), fn.Name()
	m := &FakeMethod{Func: fn, Values: slices.Collect(sig.Results().Variables())}
	params := slices.Collect(sig.Params().Variables())
	_, isStandard := stdlib.FindInterfaceMethod(name, sig)
	switch last := len(m.Values) - 1; {
	case last < 0 && isOneOf(name, stdlib.ExitMethods...):
		m.Kind = Exits
		m.cite(fakeExitRule, "has the name of a logger's method that does not return")
	case last == 0 && types.Identical(m.Values[0].Type(), t) && (len(params) > 0 || !hasWord(name, "parent", "next", "prev", "unwrap")):
		m.Kind = ReturnsItself
	case isStandard && isOneOf(name, "Read", "ReadAt", "Seek"):
		m.Kind = ReadsStream
	case isStandard && isOneOf(name, "Write", "WriteString"):
		m.Kind = WritesStream
	case last == 0 && isOrderMethod(name, params, m.Values[0].Type()):
		m.Kind = Compares
		m.cite(fakeOrderRule, "compares two values of one type")
	case last >= 0 && b.IsError(m.Values[last].Type()):
		m.Status, m.Values = ErrorStatus, m.Values[:last]
	case last > 0 && gotype.IsBool(m.Values[last].Type()):
		m.Status, m.Values = BoolStatus, m.Values[:last]
	default:
		m.findDigestKind()
	}
	if m.Kind != ReturnsDrawn {
		return m
	}
	m.findCallback(t, params)
	if sig.Results().Len() == 0 && m.Callback == nil {
		m.Kind = DoesNothing
		return m
	}
	if len(m.Values) > 0 && m.Callback == nil {
		m.findBound(params, doc)
	}
	if len(m.Values) == 1 && m.Callback == nil {
		m.findMinimum(doc)
	}
	m.findSequence(params)
	return m
}

func isOrderMethod(name string, params []*types.Var, result types.Type) bool {
	isPair := len(params) == 2 && types.Identical(params[0].Type(), params[1].Type())
	return isPair && (isOneOf(name, "Less", "Equal") && gotype.IsBool(result) || isOneOf(name, "Compare", "Cmp") && types.Identical(result, types.Typ[types.Int]))
}

// findCallback sets the parameter that m must call, since its caller gets results only that way.
func (m *FakeMethod) findCallback(t types.Type, params []*types.Var) {
	i := slices.IndexFunc(params, func(v *types.Var) bool { return b.Is[*types.Signature](v.Type()) })
	if i < 0 || len(m.Values) > 0 {
		return
	}
	name, callback := m.Func.Name(), params[i].Type().Underlying().(*types.Signature)
	results := callback.Results()
	returnsStatus := results.Len() == 1 && (gotype.IsBool(results.At(0).Type()) || b.IsError(results.At(0).Type()))
	iterates := hasWord(name, "each", "foreach", "walk", "range", "scan", "iterate", "visit", "stream", "list", "ascend", "descend")
	runs := hasWord(name, "tx", "txn", "transaction", "transact", "with", "within", "do", "run", "atomic", "atomically", "update", "view", "batch", "exec", "execute", "retry")
	if callback.Variadic() || results.Len() > 0 && !returnsStatus || !iterates && !runs {
		return
	}
	m.Callback = params[i]
	for param := range callback.Params().Variables() {
		if !types.Identical(param.Type(), t) && FindContextParam(m.Func, param.Type()) == nil && !b.IsError(param.Type()) {
			m.Values = append(m.Values, param)
		}
	}
	m.Iterates = iterates && len(m.Values) > 0
	m.cite(fakeCallbackRule, "takes a function and returns no value")
}

// FindContextParam returns the parameter of fn that a callback gets as its argument of type t, if that is a context.
func FindContextParam(fn *types.Func, t types.Type) *types.Var {
	for param := range fn.Signature().Params().Variables() {
		if gotype.IsNamed(t, "context", "Context") && types.Identical(param.Type(), t) {
			return param
		}
	}
	return nil
}

func isLimit(v *types.Var) bool {
	name := v.Name()
	return gotype.IsInteger(v.Type()) && (isOneOf(name, "n", "k") || hasWord(name, "limit", "count", "size", "top", "num") ||
		isOneOf(nameToProse(name), "max", "per page", "max results", "max items", "max keys", "max rows", "max entries", "max messages"))
}

func isElementList(t types.Type) bool { return b.Is[*types.Slice](t) && !gotype.IsBytes(t) }

// findBound sets the parameter that bounds the first result of m.
func (m *FakeMethod) findBound(params []*types.Var, doc string) {
	name, result := m.Func.Name(), m.Values[0].Type()
	isList, isInt := b.Is[*types.Slice](result), types.Identical(result, types.Typ[types.Int])
	setBound := func(bound FakeBound, matches func(*types.Var) bool) {
		if i := slices.IndexFunc(params, matches); i >= 0 && m.Bound == Unbounded {
			m.Bound, m.BoundParam = bound, params[i]
		}
	}
	isBuffer := func(v *types.Var) bool { return gotype.IsBytes(v.Type()) }
	isBatch := func(v *types.Var) bool {
		return isElementList(v.Type()) && (v != params[len(params)-1] || !m.Func.Signature().Variadic())
	}
	switch {
	case isList:
		setBound(AtMostLimit, isLimit)
		setBound(AtMostLimit, func(v *types.Var) bool { return m.findLimitField(v) })
		if isElementList(result) && !omissionTopic.matches(doc, nameToProse(name)) && !startsWithWord(name, "list", "search", "query") {
			setBound(OneForEach, isBatch)
		}
	case isInt && m.Status == ErrorStatus && startsWithWord(name, "read", "recv", "receive", "fill"):
		setBound(WithinBuffer, isBuffer)
	case isInt && m.Status == ErrorStatus && startsWithWord(name, "write", "send"):
		setBound(WholeBuffer, isBuffer)
	case gotype.IsInteger(result) && hasWord(name, "pick", "choose", "select", "index", "partition", "shard", "bucket", "slot", "route", "next", "intn", "n", "rand", "random", "int63n"):
		setBound(IndexIntoSize, func(v *types.Var) bool {
			return types.Identical(v.Type(), result) && (isLimit(v) || len(params) == 1 && m.Status == NoStatus && !hasWord(name, "partition", "shard", "bucket", "slot", "next")) || isInt && isBatch(v)
		})
	}
	if m.Bound == OneForEach {
		m.cite(fakeBatchRule, "takes a list and returns one")
	} else if m.Bound != Unbounded {
		m.cite(fakeLimitRule, "has the parameter %s", m.BoundParam.Name())
	}
}

// findLimitField sets the field of the struct param that limits a list, and reports whether there is one.
func (m *FakeMethod) findLimitField(param *types.Var) bool {
	for _, field := range gotype.Fields(param.Type()) {
		if field.Exported() && isLimit(field) && !b.IsPointer(param.Type()) && m.Bound == Unbounded {
			m.BoundField = field
			return true
		}
	}
	return false
}

func (m *FakeMethod) findMinimum(doc string) {
	name, t := m.Func.Name(), m.Values[0].Type()
	isGetter := m.Status == NoStatus && m.Func.Signature().Params().Len() == 0
	switch {
	case m.Bound == OneForEach:
		m.Minimum = 1
		return
	case b.IsText(t) && hasWord(name, "hash", "sum", "digest", "checksum", "sign", "signature", "uuid", "nonce", "token", "generate", "id"):
		m.Minimum = digestLength
	case b.Is[*types.Slice](t) && nonEmptyTopic.matches(doc), isGetter && gotype.IsString(t), isGetter && gotype.IsNamed(t, "time", "Duration"):
		m.Minimum = 1
	case isGetter && gotype.IsInteger(t) && name != "Size" &&
		hasWord(name, "size", "capacity", "cap", "width", "height", "limit", "max", "rate", "concurrency", "workers", "shards", "partitions"):
		m.Minimum = 1
	default:
		return
	}
	m.cite(fakeSizeRule, "returns at least %d, as a value or a length", m.Minimum)
}

func (m *FakeMethod) findSequence(params []*types.Var) {
	name := m.Func.Name()
	isStreamName := startsWithWord(name, "next", "recv", "receive", "accept", "pop", "dequeue", "poll", "scan", "read", "more", "advance") || name == "HasNext"
	canEnd := m.Status != NoStatus && len(m.Values) > 0 || m.Status == NoStatus && len(m.Values) == 1 && gotype.IsBool(m.Values[0].Type())
	returnsPage := m.Minimum == 0 && m.Callback == nil && slices.ContainsFunc(m.Values, func(v *types.Var) bool { return isPage(v.Type()) })
	switch {
	case isStreamName && canEnd && !returnsPage && m.Callback == nil && !slices.ContainsFunc(params, func(v *types.Var) bool { return IsLookupKey(v.Type()) && !gotype.IsBytes(v.Type()) }):
		m.Sequence = Stream
		m.cite(fakeStreamRule, "takes no key, and can report that there is no value")
	case returnsPage && (m.Status == ErrorStatus || isStreamName):
		m.Sequence = Pages
	case m.Status == ErrorStatus && (len(params) > 0 || len(m.Values) == 0) && name != "Err", isStreamName, m.Minimum == digestLength && len(params) == 0 && startsWithWord(name, "new", "generate"):
		m.Sequence = PerCall
	}
}

// isPage reports whether t is a list, or a struct that has one and says whether another follows.
func isPage(t types.Type) bool {
	fields := gotype.Fields(t)
	return isElementList(t) || slices.ContainsFunc(fields, func(v *types.Var) bool { return isElementList(v.Type()) }) &&
		slices.ContainsFunc(fields, func(v *types.Var) bool {
			return hasWord(v.Name(), "next", "cursor", "token", "more", "total", "truncated")
		})
}

// IsLookupKey reports whether arguments of type t select a result. One that holds an address would differ between runs.
func IsLookupKey(t types.Type) bool {
	return !gotype.Contains(t, func(part types.Type) bool { return gotype.IsBehavior(part) || b.IsPointer(part) })
}

// linkLengths makes a method such as Len agree with the one method that lists all elements.
func linkLengths(methods []*FakeMethod) {
	lists := slices.DeleteFunc(slices.Clone(methods), func(m *FakeMethod) bool {
		paramCount := m.Func.Signature().Params().Len()
		return !m.IsDrawn() || m.Status != NoStatus || m.Sequence != PerArguments ||
			!(m.Iterates && paramCount == 1 || paramCount == 0 && len(m.Values) == 1 && b.Is[*types.Slice](m.Values[0].Type()))
	})
	for _, m := range methods {
		isLength := isOneOf(m.Func.Name(), "Len", "Length", "Size", "Count") && m.Func.Signature().Params().Len() == 0
		if len(lists) == 1 && isLength && m.Status == NoStatus && len(m.Values) == 1 && types.Identical(m.Values[0].Type(), types.Typ[types.Int]) {
			m.Kind, m.List = ReturnsLength, lists[0]
		}
	}
}
