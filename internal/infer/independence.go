package infer

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	readOnlyRule     = &Rule{"read-only-operand", "a function is named as an operator, a statistic or a parser, or is documented to leave its inputs alone"}
	stableResultRule = &Rule{"stable-result", "a function builds its result in a pooled buffer, or appends to a slice of a receiver that it does not change"}
	cloneRule        = &Rule{"clone-method", "a method is named or documented as a copy of its receiver"}
	sharingRule      = &Rule{"documented-sharing", "the documentation says that a function changes its input, or that its result shares memory"}

	operatorName       = regexp.MustCompile(`^(?:add|sub|subtract|mul|multiply|div|divide|quo|rem|mod|pow|neg|abs|round|truncate|floor|ceil|shift|lsh|rsh|and|or|xor|not|union|intersect|intersection|difference|symmetric|complement)\b`)
	combinatorName     = regexp.MustCompile(`^(?:add|sub|subtract|mul|multiply|and|or|xor|union|intersect|intersection|difference|merge|concat|combine)$`)
	statisticName      = regexp.MustCompile(`^(?:mean|average|median|mode|percentile|quantile|variance|std dev)$`)
	readerFunctionName = regexp.MustCompile(`^(?:parse|unmarshal|valid|validate|is|match|sum|hash|checksum|compare|equal)\b`)
	readOnlyTopic      = newTopic(`(?:not|never|n't|without) (?:be )?(?:modif|mutat|chang|alter)|immutable|unchanged|unmodified|untouched|returns? a (?:\w+ )?(?:new|copy)`)
	copyTopic          = newTopic(`returns? an? (?:\w+ )?copy|deep copy|independent`)
	newValueTopic      = newTopic(`returns? a new`)
	sharingTopic       = newTopic(`shar(?:e|ing)|alias|view|shallow|in.place|modif|mutat|overwrit|destroy|destruct|consum|clobber|reorder|sorts|reus|valid (?:only )?until|` +
		`only valid|underlying|backing|backed|ownership|reference|(?:may|might) return`)
	destinationName = regexp.MustCompile(`(?i)^(?:dst|dest|out|to|into|target|res|z|m|r|buf|scratch|tmp|work)`)
)

// findUnchangedOperands claims that f leaves the inputs alone that it should only read.
func (p *Package) findUnchangedOperands(f *Target) []*Agreement {
	name := nameToProse(f.Object.Name())
	words := readOnlyTopic.find(f.Doc)
	isOperator := len(f.Inputs) > 0 && operatorName.MatchString(name) && p.hasMethodNamed(f.Inputs[0].Type(), slices.Concat(comparisonNames, unionNames)...)
	isParser := readerFunctionName.MatchString(name)
	// Without other evidence, the first operand may be an accumulator, as that of append is.
	isFreeOperator := !f.IsMethod() && combinatorName.MatchString(name) && asOperator(f, 2) != nil && len(f.Outputs()) == 1
	isStatistic := !f.IsMethod() && statisticName.MatchString(name) && len(f.Outputs()) > 0 && gotype.IsNumber(f.Results[0].Type())
	if words == "" && !isOperator && !isParser && !isFreeOperator && !isStatistic {
		return nil
	}
	if words == "" {
		words = name
	}
	a := newAgreement("independence", f, readOnlyRule.explainKeyword(f.Object, words))
	call := newCall("", f, listInputs(f, 0)...)
	call.KeepsFailure = true
	originals := listInputs(f, 1)
	var shared []Value
	for i, v := range f.Inputs {
		isOperand := gotype.SameBase(v.Type(), f.Inputs[0].Type()) && (isOperator || isStatistic || isFreeOperator && i > 0)
		isText := gotype.IsBytes(v.Type()) && isParser
		switch {
		case !p.mayChange(f, i) || gotype.Contains(v.Type(), gotype.IsBehavior) || isLinkedType(v.Type()):
		case i == 0 && f.IsMethod() && !p.returnsNewReceiver(f):
			// A receiver that takes the result may be passed as an operand too.
			if boundaries.IsPointer(v.Type()) {
				shared = append(shared, call.Args[0])
			}
		case (i > 0 || !f.IsMethod()) && (destinationName.MatchString(v.Name()) || len(f.Outputs()) == 0 && !f.IsMethod()):
		case isOperand || isText || words != name && !gotype.IsBytes(v.Type()):
			claim := a.claimf(call.argumentAfter(i), originals[i], "%s does not change %s", f.Name(), v.Name())
			if len(shared) > 0 && types.Identical(shared[0].Type(), v.Type()) {
				claim.Conditions = []Value{Binary{shared[0], "!=", call.Args[i]}}
			}
		}
	}
	if len(a.Claims) == 0 {
		return nil
	}
	a.rejectIfDocumented(sharingRule, sharingTopic, f)
	return []*Agreement{a}
}

// mayChange reports whether the code of f could write through an input. The summary misses writes by the methods of math/big.
func (p *Package) mayChange(f *Target, input int) bool {
	holdsBigNumber := gotype.Contains(f.Inputs[input].Type(), func(t types.Type) bool { return boundaries.IsPointer(t) && isComparedByValue(t) })
	return f.Mutates(input) || holdsBigNumber && len(f.Outputs()) > 0
}

// returnsNewReceiver reports whether the method f is meant to return another value of its receiver's type, and not the receiver.
func (p *Package) returnsNewReceiver(f *Target) bool {
	t := f.Inputs[0].Type()
	if len(f.Outputs()) == 0 || !gotype.SameBase(f.Results[0].Type(), t) {
		return false
	}
	return len(gotype.Fields(t)) > 0 && !boundaries.IsPointer(t) || copyTopic.matches(f.Doc) || newValueTopic.matches(f.Doc)
}

// isLinkedType reports whether t is a struct that points to others of its type, among which identity matters.
func isLinkedType(t types.Type) bool {
	return gotype.AnyContains(gotype.Fields(t), func(part types.Type) bool { return gotype.SameBase(part, t) })
}

// findStableResult claims that a second call of f does not change the result of the first, through a pool or through spare capacity.
func (p *Package) findStableResult(f *Target) []*Agreement {
	if len(f.Outputs()) != 1 || len(f.Params()) == 0 || gotype.AnyContains(f.Results[:1], gotype.IsBehavior) {
		return nil
	}
	result := f.Results[0].Type()
	usesPool := gotype.IsBytes(result) && !f.changesInputs() && p.reachableFrom(f.Func).calls("sync.Put")
	appendsToReceiver := f.IsMethod() && p.returnsNewReceiver(f) && hasNode(p.bodyOf(f.Func), func(call *ast.CallExpr) bool {
		body := p.bodyOf(f.Func)
		return body.calleeName(call) == "append" && body.selectField(call.Args[0]) != nil
	})
	if !usesPool && !appendsToReceiver {
		return nil
	}
	a := newAgreement("representation", f, stableResultRule.Explainf(f.Object.Pos(), "the result of %s may share memory with that of the next call", f.Name()))
	in := listInputs(f, 0)
	first := newCall("first", f, in...).result(0)
	before := &Snapshot{first}
	if !f.IsMethod() {
		in[0] = Input{Var: f.Inputs[0], IsRedrawn: true}
	}
	second := newCall("", f, redrawInputs(f, in[0])...)
	claim := a.claimf(first, before, "A second call of %s does not change the result of the first", f.Name())
	claim.Steps = []Value{before, second.argumentAfter(0)}
	claim.IsIdentical = true
	a.rejectIfDocumented(sharingRule, sharingTopic, f)
	return []*Agreement{a}
}

// A Clone is a method that returns a copy of its receiver, which later calls on the receiver must not change.
type Clone struct {
	Finding
	Method *Target
	// Observers show the contents of the copy. If there are none, its fields do.
	Observers []*Target
	// Comparer compares the copy with the receiver, if IsComparable.
	Comparer     Comparer
	IsComparable bool
}

var copyOnWriteTopic = newTopic(`copy.on.write|cow\b|lazy|lazily|persistent|reference count`)

// FindClone returns the method that copies a value of m's type, or nil.
func (p *Package) FindClone(m *Machine) *Clone {
	index := slices.IndexFunc(m.Methods, func(f *Target) bool {
		isNamed := isOneOf(f.Object.Name(), "Clone", "Copy", "DeepCopy", "Dup", "Duplicate", "Snapshot", "ShallowClone", "ShallowCopy")
		return isNamed && len(f.Inputs) == 1 && f.ReturnsOnly(func(t types.Type) bool { return gotype.SameBase(t, m.Type) })
	})
	if index < 0 || !slices.ContainsFunc(m.Methods, func(f *Target) bool { return f.Mutates(0) }) {
		return nil
	}
	f := m.Methods[index]
	clone := &Clone{Finding: Finding{Subject: m.Object.Name()}, Method: f}
	clone.cite(cloneRule.explainKeyword(f.Object, f.Object.Name()))
	clone.Comparer, _, clone.IsComparable = p.findComparer(f, m.Type)
	// A copy may leave out what is no part of the value, such as a counter or a read position.
	clone.IsComparable = clone.IsComparable && clone.Comparer.Method != nil

	isLazy := copyOnWriteTopic.matches(f.Doc, m.Doc) || f.Mutates(0)
	if isLazy || gotype.IsOpaque(m.Type) && gotype.Contains(m.Type, gotype.IsBehavior) {
		clone.Observers = p.listValueObservers(f, m.Type)
	}
	words := sharingTopic.findAffirmed(nameToProse(f.Object.Name()), f.Doc)
	switch {
	case words != "" && !isLazy && !copyTopic.matches(f.Doc):
		clone.reject(sharingRule.explainKeyword(f.Object, words))
	case hasWord(f.Object.Name(), "shallow") || isLinkedType(m.Type):
		clone.reject(sharingRule.Explainf(f.Object.Pos(), "a shallow copy, or the copy of a node, shares its neighbours"))
	case isLazy && len(clone.Observers) == 0:
		clone.reject(incomparableRule.Explainf(f.Object.Pos(), "a lazy copy shares memory, and no getter shows its contents"))
	}
	return clone
}
