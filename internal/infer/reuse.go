package infer

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	decoderReuseRule = &Rule{"overwriting-decoder", "a method decodes text into its receiver, and is meant to replace what that held"}
	resetRule        = &Rule{"reset-method", "a method named Reset undoes the calls that are no setters"}
	destinationRule  = &Rule{"overwritten-receiver", "a method of a number type is documented to set its receiver from its operands"}
	mergingRule      = &Rule{"merging-decoder", "the documentation or the code shows that a decoder or Reset keeps earlier contents"}

	// replacingDecoder matches the methods that replace their receiver by convention, and otherDecoder those that may not.
	replacingDecoder = regexp.MustCompile(`^(?:Unmarshal(?:Binary|Text)|GobDecode|Set(?:String|Bytes|From\w+))$`)
	otherDecoder     = regexp.MustCompile(`^(?:Unmarshal|Decode|Deserialize|Parse|From)(?:Bytes|Binary|String|Buffer|Hex)?$`)
	mergingTopic     = newTopic(`merge|append|accumulat|add(?:s|ed) to|keep|kept|retain|preserv|existing|already|stateful|fragment|(?:must|should) be (?:empty|new|zero)`)
	replacingTopic   = newTopic(`reus|overwrit|replac|reset`)
	settingsTopic    = newTopic(`prec|mode|context|scale|unchanged`)
	partialReset     = newTopic(`keep|kept|retain|preserv|remain|except|only|cursor|position|iterat|timer|seed`)
	keptStorage      = regexp.MustCompile(`(?:keep|retain|preserv)\w* (?:\w+ ){0,3}(?:buffer|memory|storage|capacity|allocation|array|space)`)
)

// maxResetTests bounds the methods of one type whose effect Reset is shown to erase.
const maxResetTests = 2

// findDecoderReuse claims that decoding into a receiver that has decoded before gives the same as into one that has not.
func (p *Package) findDecoderReuse(f *Target) []*Agreement {
	if !f.IsMethod() || len(f.Inputs) != 2 || !boundaries.IsText(f.Inputs[1].Type()) || !f.Mutates(0) || gotype.Contains(f.Inputs[0].Type(), gotype.IsReader) {
		return nil
	}
	name, src := f.Object.Name(), p.reachableFrom(f.Func)
	isReplacing := replacingDecoder.MatchString(name) || otherDecoder.MatchString(name) && (replacingTopic.matches(f.Doc) || len(src.listResetFields()) > 0)
	if !isReplacing || p.bodyOf(f.Func).onlyAssignsWhole(f.Object.Signature().Recv()) {
		return nil
	}
	a := newAgreement("reuse", f, decoderReuseRule.explainKeyword(f.Object, name))
	in := listInputs(f, 0)
	first := newCall("", f, redrawInputs(f, in[0])...)
	used, unused := newCall("", f, first.argumentAfter(0), in[1]), newCall("", f, listInputs(f, 1)...)
	claim := a.claimf(used.argumentAfter(0), unused.argumentAfter(0), "%s leaves nothing of what it has decoded before", f.Name())
	claim.Conditions = []Value{Binary{Length{in[1]}, ">", Literal{0}}} // empty text often means "leave as it is"
	a.rejectIfDocumented(mergingRule, mergingTopic, f)
	if field := p.findAccumulatedField(f); field != nil && a.Rejection == "" {
		a.reject(mergingRule.Explainf(f.Object.Pos(), "%s adds to %s and never resets it", f.Name(), field.Name()))
	}
	return []*Agreement{a}
}

// findAccumulatedField returns a field of its receiver to which the method f adds, and which it never resets, or nil.
func (p *Package) findAccumulatedField(f *Target) *types.Var {
	src := p.reachableFrom(f.Func)
	reset := src.listResetFields()
	for assignment := range nodesOf[*ast.AssignStmt](src) {
		target := assignment.Lhs[0]
		index, isElement := target.(*ast.IndexExpr)
		if isElement && boundaries.Is[*types.Map](src.info.TypeOf(index.X)) {
			target = index.X
		} else if call, ok := assignment.Rhs[0].(*ast.CallExpr); !ok || src.calleeName(call) != "append" || src.selectField(call.Args[0]) != src.selectField(target) {
			continue
		}
		if field := src.selectField(target); slices.Contains(gotype.Fields(f.Inputs[0].Type()), field) && !slices.Contains(reset, field) {
			return field
		}
	}
	return nil
}

// findDestinationReuse claims that the result of z.Op(x, y) does not depend on what z held.
func (p *Package) findDestinationReuse(f *Target) []*Agreement {
	op := asOperator(f, 1)
	if op == nil || op.style != setsReceiver || len(f.Outputs()) == 0 || !gotype.HoldsReferences(boundaries.Pointee(op.getType())) {
		return nil
	}
	words := assignmentTopic.find(f.Doc)
	receiverCount := len(regexp.MustCompile(`\b`+regexp.QuoteMeta(f.Inputs[0].Name())+`\b`).FindAllString(f.Doc, -1))
	// "Sets z to x+y and returns z" names z twice, so a third mention makes it an operand.
	if words == "" || receiverCount > 1+strings.Count(f.Doc, "returns "+f.Inputs[0].Name()) || !p.hasMethodNamed(op.getType(), comparisonNames...) {
		return nil
	}
	a := newAgreement("reuse", f, destinationRule.explainKeyword(f.Object, words))
	unused := op.apply("want", listInputs(f, 1)[1:]...)
	a.claimf(newCall("got", f, listInputs(f, 0)...).result(0), unused, "%s does not depend on what its receiver held", f.Name())
	if words := settingsTopic.find(f.Doc, p.typeDoc(op.getType())); words != "" {
		a.reject(mergingRule.explainKeyword(f.Object, words))
	}
	return []*Agreement{a}
}

// findResetReuse claims that Reset erases the effect of the method f.
func (p *Package) findResetReuse(f *Target) []*Agreement {
	reset := p.findPeer(f, "Reset")
	if !f.IsMethod() || reset == nil || len(reset.Inputs) != 1 || !reset.Mutates(0) || gotype.Contains(f.Inputs[0].Type(), gotype.IsBehavior) {
		return nil
	}
	if !slices.Contains(p.listResetCandidates(reset), f) {
		return nil
	}
	a := newAgreement("reuse", f, resetRule.explainKeyword(reset.Object, "Reset"))
	// Later calls show state that no getter does, and the first of them may overwrite part of it.
	callAfterReset := func(name string, receiver Value, copyNumber int) *Call {
		earlier := newCall("", f, redrawInputs(f, newCall("", reset, receiver).argumentAfter(0))...)
		return newCall(name, f, slices.Concat([]Value{earlier.argumentAfter(0)}, listInputs(f, copyNumber)[1:])...)
	}
	first := newCall("", f, redrawInputs(f, listInputs(f, 0)[0])...)
	used, unused := callAfterReset("got", first.argumentAfter(0), 0), callAfterReset("want", listInputs(f, 1)[0], 1)
	for i, output := range f.Outputs() {
		if !gotype.HoldsReferences(output.Type()) {
			a.claimf(used.result(i), unused.result(i), "%s erases the effect of %s", reset.Name(), f.Name())
		}
	}
	if comparer, _, _ := p.findComparer(f, f.Inputs[0].Type()); comparer.Method != nil || len(comparer.Observers) > 0 {
		a.claimf(used.argumentAfter(0), unused.argumentAfter(0), "%s erases the effect of %s", reset.Name(), f.Name())
	}
	if len(a.Claims) == 0 {
		return nil
	}
	if words := partialReset.findAffirmed(keptStorage.ReplaceAllString(reset.Doc, "")); words != "" {
		a.reject(mergingRule.explainKeyword(reset.Object, words))
	}
	return []*Agreement{a}
}

// listResetCandidates returns the first methods that feed the receiver of reset with data, and so configure nothing.
func (p *Package) listResetCandidates(reset *Target) (methods []*Target) {
	if p.bodyOf(reset.Func).onlyAssignsWhole(reset.Object.Signature().Recv()) {
		return nil
	}
	for _, method := range p.methods[reset.receiverName()] {
		f := p.targetOf[method.Object]
		feeds := f != nil && startsWithWord(f.Object.Name(), "add", "write", "update", "push", "put", "insert", "append", "record", "observe", "next", "roll")
		if feeds && f.Mutates(0) && !gotype.AnyContains(f.Params(), gotype.IsBehavior) && len(methods) < maxResetTests {
			methods = append(methods, f)
		}
	}
	return methods
}

// selectField returns the field that e selects, or nil.
func (src funcSet) selectField(e ast.Expr) *types.Var {
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		if field, ok := src.info.Uses[selector.Sel].(*types.Var); ok && field.IsField() {
			return field.Origin()
		}
	}
	return nil
}

// listResetFields returns the slices and maps that src empties: by x.f = nil, x.f = x.f[:0], a make, or clear.
func (src funcSet) listResetFields() (fields []*types.Var) {
	for assignment := range nodesOf[*ast.AssignStmt](src) {
		for i, value := range assignment.Rhs {
			call, isCall := value.(*ast.CallExpr)
			empties := src.info.Types[value].IsNil() || isNode[*ast.SliceExpr](value) && src.selectField(value.(*ast.SliceExpr).X) != nil ||
				isNode[*ast.CompositeLit](value) || isCall && src.calleeName(call) == "make"
			if field := src.selectField(assignment.Lhs[i]); empties && field != nil && gotype.HoldsReferences(field.Type()) {
				fields = append(fields, field)
			}
		}
	}
	for call := range nodesOf[*ast.CallExpr](src) {
		if src.calleeName(call) == "clear" && src.selectField(call.Args[0]) != nil {
			fields = append(fields, src.selectField(call.Args[0]))
		}
	}
	return fields
}

// onlyAssignsWhole reports whether src uses receiver in one way only, as in *receiver = value. Then nothing of its old value can stay.
func (src funcSet) onlyAssignsWhole(receiver *types.Var) bool {
	return src.countUses(receiver) == 1 && hasNode(src, func(assignment *ast.AssignStmt) bool {
		return isNode[*ast.StarExpr](assignment.Lhs[0]) && src.refersTo(assignment.Lhs[0], receiver)
	})
}

// subtractsUnit reports whether src steps back by one, as from the start of a period to the end of the one before.
func (src funcSet) subtractsUnit() bool {
	return hasNode(src, func(e ast.Expr) bool {
		value := src.constantValue(e)
		return value != nil && isOneOf(value.ExactString(), "-1", "999999999", "59")
	})
}
