package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/internal/stdlib"
)

// A template calls the exported methods of its data by name, so the dynamic types of all parts of
// the data must be known. They are if the data is built and passed on by private code alone: in
// local variables, maps and slices, and through unexported functions whose calls are all static.

// A templateData is the set of values that may share memory with the data of one template execution.
type templateData struct {
	*analysis
	values  map[ssa.Value]bool
	types   []types.Type    // of those values, and of their parts that hold no code
	helpers []*ssa.Function // the functions that take or return one
}

// scanTemplateExecution charges the function with the methods that the template of call can
// invoke. It reports false if they are not known.
func (b *body) scanTemplateExecution(call *ssa.CallCommon) bool {
	data := templateData{analysis: b.analysis, values: map[ssa.Value]bool{}}
	if isGeneric(b.fn) || !data.addValue(call.Args[len(call.Args)-1]) {
		return false
	}
	seen := map[templatePart]bool{}
	if slices.ContainsFunc(data.types, func(t types.Type) bool { return b.hidesDynamicType(templatePart{t, false}, seen) }) {
		return false
	}
	for _, t := range data.types {
		b.run(b.getPartMethods(t, exportedMethods), callTraits)
	}
	for _, helper := range data.helpers {
		b.templateHelpers[helper.Object()] = convertStdEffect(calledObject(call), lookupStdEffect(calledObject(call)))
	}
	b.mark(b.cell(call.Args[1]), atTop.as(invoked))
	return true
}

// A templatePart is the type of a value that a template can reach: in its data, or through the result of a call.
type templatePart struct {
	typ      types.Type
	isResult bool
}

// hidesDynamicType reports whether a template can get from part to an interface whose contents were not followed.
func (a *analysis) hidesDynamicType(part templatePart, seen map[templatePart]bool) bool {
	if seen[part] {
		return false
	}
	seen[part] = true
	if types.IsInterface(part.typ) {
		return part.isResult
	}
	for _, method := range methodsOf(part.typ) {
		if !method.Exported() {
			continue
		}
		if a.shapes.holdsCode(part.typ) {
			return true // the method could store another value in its receiver
		}
		results := method.Signature().Results()
		if results.Len() > 0 && !a.isStd(method.Pkg()) && a.hidesDynamicType(templatePart{results.At(0).Type(), true}, seen) {
			return true
		}
	}
	if signature, isFunc := part.typ.Underlying().(*types.Signature); isFunc {
		// A second result is an error that ends the execution, so the template never gets it.
		return signature.Results().Len() > 0 && a.hidesDynamicType(templatePart{signature.Results().At(0).Type(), true}, seen) ||
			slices.ContainsFunc(parts(signature.Params()), func(t types.Type) bool { return a.yieldsDynamicType(t, seen) })
	}
	return slices.ContainsFunc(listReflectedParts(part.typ), func(t types.Type) bool { return a.hidesDynamicType(templatePart{t, part.isResult}, seen) })
}

// yieldsDynamicType reports whether param is the yield function of an iterator, over which
// a template can range, and passes a value that can be or hold an interface.
func (a *analysis) yieldsDynamicType(param types.Type, seen map[templatePart]bool) bool {
	yield, isFunc := param.Underlying().(*types.Signature)
	return isFunc && slices.ContainsFunc(parts(yield.Params()), func(t types.Type) bool { return a.hidesDynamicType(templatePart{t, true}, seen) })
}

// addValue adds v with its sources and its aliases, and reports whether all of them are known.
func (d *templateData) addValue(v ssa.Value) bool {
	if v == nil || d.values[v] {
		return true
	}
	d.values[v] = true
	if _, isTuple := v.Type().(*types.Tuple); !isTuple {
		d.types = append(d.types, v.Type())
	}
	if boxed, ok := v.(*ssa.MakeInterface); ok && !d.shapes.holdsCode(boxed.X.Type()) {
		return d.addValue(boxed.X)
	}
	if !d.shapes.holdsCode(v.Type()) {
		return true
	}
	return d.addSources(v) && !slices.ContainsFunc(users(v), func(user ssa.Instruction) bool { return !d.addUser(user, v) })
}

func (d *templateData) addValues(values ...ssa.Value) bool {
	return !slices.ContainsFunc(values, func(v ssa.Value) bool { return !d.addValue(v) })
}

// addSources adds the values from which v is computed.
func (d *templateData) addSources(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Const, *ssa.Alloc, *ssa.MakeMap, *ssa.MakeSlice:
		return !isGeneric(v.Parent())
	case *ssa.Parameter:
		index := slices.Index(v.Parent().Params, v)
		calls, ok := d.addHelper(v.Parent())
		return ok && !slices.ContainsFunc(calls, func(call ssa.CallInstruction) bool { return !d.addValue(call.Common().Args[index]) })
	case *ssa.Call:
		if builtin, ok := v.Call.Value.(*ssa.Builtin); ok {
			return builtin.Name() == "append" && d.addValues(v.Call.Args...)
		}
		return d.addResults(v.Call.StaticCallee())
	case *ssa.UnOp:
		return v.Op == token.MUL && d.addValue(v.X)
	case *ssa.Phi:
		return d.addValues(v.Edges...)
	case ssa.Instruction:
		return isProjection(v) && d.addValue(*v.Operands(nil)[0])
	}
	return false
}

// addUser adds the values that user stores in v, or through which it lets other code do so.
func (d *templateData) addUser(user ssa.Instruction, v ssa.Value) bool {
	switch user := user.(type) {
	case *ssa.BinOp, *ssa.DebugRef:
		return true
	case *ssa.Store:
		return d.addValues(user.Addr, user.Val)
	case *ssa.MapUpdate:
		return d.addValues(user.Map, user.Key, user.Value)
	case *ssa.Return:
		calls, ok := d.addHelper(user.Parent())
		return ok && !slices.ContainsFunc(calls, func(call ssa.CallInstruction) bool { return call.Value() != nil && !d.addValue(call.Value()) })
	case ssa.CallInstruction:
		return d.addCallee(user, v)
	case *ssa.Phi, *ssa.UnOp:
		return d.addValue(user.(ssa.Value))
	}
	return isProjection(user) && d.addValue(user.(ssa.Value))
}

// isProjection reports whether the value of instr is its first operand under another type, or a part of that operand.
func isProjection(instr ssa.Instruction) bool {
	switch instr.(type) {
	case *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType, *ssa.Field, *ssa.FieldAddr,
		*ssa.Index, *ssa.IndexAddr, *ssa.Lookup, *ssa.Slice, *ssa.Extract:
		return true
	}
	return false
}

// addCallee adds the parameters to which instr passes v.
func (d *templateData) addCallee(instr ssa.CallInstruction, v ssa.Value) bool {
	call := instr.Common()
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return builtin.Name() == "len" || builtin.Name() == "append" && d.addValue(instr.Value())
	}
	if stdlib.ExecutesTemplate.Match(d.stdName(call)) {
		return slices.Index(call.Args, v) == len(call.Args)-1
	}
	callee := call.StaticCallee()
	if _, ok := d.addHelper(callee); !ok {
		return false
	}
	for i, arg := range call.Args {
		if arg == v && !d.addValue(callee.Params[i]) {
			return false
		}
	}
	return true
}

// addResults adds the values that fn returns.
func (d *templateData) addResults(fn *ssa.Function) bool {
	if _, ok := d.addHelper(fn); !ok {
		return false
	}
	return !slices.ContainsFunc(fn.Blocks, func(block *ssa.BasicBlock) bool {
		exit, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return)
		return ok && !d.addValues(exit.Results...)
	})
}

// addHelper returns the calls of fn, which may be nil. It reports false if there may be others.
func (d *templateData) addHelper(fn *ssa.Function) (calls []ssa.CallInstruction, ok bool) {
	if d.sources[fn] == nil || fn.Object() == nil || fn.Object().Exported() || isGeneric(fn) {
		return nil, false
	}
	index := d.getCallIndex()
	d.helpers = append(d.helpers, fn)
	return index.staticCalls[fn], !index.otherUses[fn.Name()]
}

// isGeneric reports whether fn, which may be nil, can have values of a type parameter.
func isGeneric(fn *ssa.Function) bool { return fn != nil && fn.TypeParams().Len() > 0 }

// A callIndex holds the uses of the package's functions.
type callIndex struct {
	staticCalls map[*ssa.Function][]ssa.CallInstruction
	// otherUses holds the names of the functions and methods that are used as values, through an interface or in a variant.
	otherUses map[string]bool
}

func (a *analysis) getCallIndex() *callIndex {
	if a.calls != nil {
		return a.calls
	}
	a.calls = &callIndex{map[*ssa.Function][]ssa.CallInstruction{}, map[string]bool{}}
	for _, b := range a.bodies {
		for _, instr := range b.instrs {
			a.calls.addInstruction(instr, a.getConstraint(b.fn.Pos()) != "")
		}
	}
	for _, file := range a.Variants {
		for node := range ast.Preorder(file.Syntax) {
			if id, ok := node.(*ast.Ident); ok {
				a.calls.otherUses[id.Name] = true
			}
		}
	}
	return a.calls
}

// addInstruction adds the uses in instr. One that is a variant on another host is no static call, so that all hosts agree.
func (index *callIndex) addInstruction(instr ssa.Instruction, isConditional bool) {
	call, isCall := instr.(ssa.CallInstruction)
	if isCall && call.Common().IsInvoke() {
		index.otherUses[call.Common().Method.Name()] = true
	}
	for _, operand := range instr.Operands(nil) {
		fn, isFunction := (*operand).(*ssa.Function)
		switch {
		case !isFunction || fn.Object() == nil:
		case isCall && operand == &call.Common().Value && fn.Synthetic == "" && !isConditional:
			index.staticCalls[fn] = append(index.staticCalls[fn], call)
		default:
			index.otherUses[fn.Object().Name()] = true
		}
	}
}
