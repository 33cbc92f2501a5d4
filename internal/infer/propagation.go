package infer

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	fallibleInputRule = &Rule{"fallible-input", "a function that returns an error is named for reading, writing or visiting, and takes a reader, a writer or a callback that can fail"}

	writingVerbs  = []string{"write", "encode", "marshal", "serialize", "save", "dump", "export", "copy", "compress", "encrypt", "execute", "render"}
	readingVerbs  = []string{"read", "reader", "decode", "unmarshal", "deserialize", "parse", "load", "import", "copy", "decompress", "decrypt"}
	visitingVerbs = []string{"walk", "each", "foreach", "range", "visit", "iterate", "traverse"}
)

// A Propagation says that the failure of an input reaches the caller as an error.
type Propagation struct {
	Finding
	// Index is that of the input: a reader, a writer, or a function that returns an error.
	Index int
	// Method is the name of the method that uses the input, if the target only keeps that in its result.
	Method string
	// Partners are the methods of the result that the test calls.
	Partners []*Target
	// MayStop is set if the error of a callback may only mean that the iteration stops.
	MayStop bool
}

// FindPropagations returns one finding for each input of f whose failure f, or the value that it returns, must report.
func (p *Package) FindPropagations(f *Target) (propagations []*Propagation) {
	if !f.Object.Exported() || p.pkg.Types.Name() == "main" || p.onlyForwards(f) {
		return nil
	}
	add := func(index int, verbs []string, findMethods func(*Target) (string, []*Target)) {
		if index < 0 || index == 0 && f.IsMethod() {
			return
		}
		r := &Propagation{Finding: Finding{Subject: f.Name()}, Index: index}
		if findMethods != nil && len(f.Outputs()) == 1 && startsWithWord(f.Object.Name(), "new") {
			r.Method, r.Partners = findMethods(f)
		}
		// A function whose result holds a stream or an error may keep the failure there.
		keepsInput := gotype.AnyContains(f.Outputs(), gotype.AnyOf(isStream, gotype.IsWriter, boundaries.IsError)) || startsWithWord(f.Object.Name(), "set", "reset", "with", "try")
		if r.Partners == nil && (!f.ReturnsError() || keepsInput || !hasWord(f.Object.Name(), verbs...)) {
			return
		}
		// Without errors of its own, f has an error result only for those of the callback.
		r.MayStop = isFallibleCallback(f.Inputs[index].Type()) && p.reachableFrom(f.Func).createsErrors()
		r.cite(fallibleInputRule.Explainf(f.Object.Pos(), "%s takes %s, which can fail", f.Name(), f.Inputs[index].Name()))
		p.rejectIgnoredErrors(r, f)
		propagations = append(propagations, r)
	}
	add(findSoleVariable(f.Inputs, gotype.IsWriter), writingVerbs, p.findWritingMethods)
	add(findSoleVariable(f.Inputs, gotype.IsReader), readingVerbs, p.findReadingMethod)
	if len(f.Outputs()) == 0 { // another result may count the failures
		add(findSoleVariable(f.Inputs, isFallibleCallback), visitingVerbs, nil)
	}
	return propagations
}

// isFallibleCallback reports whether t is a function that only returns an error, and takes none that could be its own.
func isFallibleCallback(t types.Type) bool {
	signature, ok := t.Underlying().(*types.Signature)
	return ok && !signature.Variadic() && signature.Results().Len() == 1 && hasErrorResult(signature) &&
		!slices.ContainsFunc(slices.Collect(signature.Params().Variables()), func(v *types.Var) bool { return boundaries.IsError(v.Type()) })
}

// hasErrorResult reports whether the last result of signature, which may be nil, is an error.
func hasErrorResult(signature *types.Signature) bool {
	return signature != nil && signature.Results().Len() > 0 && boundaries.IsError(signature.Results().At(signature.Results().Len()-1).Type())
}

// findWritingMethods returns the name of the method that writes a value to the result of f, and with it the methods that end the output.
func (p *Package) findWritingMethods(f *Target) (string, []*Target) {
	t := f.Results[0].Type()
	isData := func(v *types.Var) bool {
		return isEmptyInterface(v.Type()) || !gotype.IsNumber(v.Type()) && !gotype.Contains(v.Type(), gotype.AnyOf(gotype.IsBehavior, gotype.IsOpaque))
	}
	var names []string
	for method := range types.NewMethodSet(t).Methods() {
		name, signature := method.Obj().Name(), method.Type().(*types.Signature)
		params := slices.Collect(signature.Params().Variables())
		takesData := len(params) > 0 && !signature.Variadic() && !slices.ContainsFunc(params, func(v *types.Var) bool { return !isData(v) })
		if method.Obj().Exported() && startsWithWord(name, "write", "encode") && takesData && hasErrorResult(signature) && signature.TypeParams().Len() == 0 {
			names = append(names, name)
		}
	}
	if len(names) == 0 || hasOtherErrorMethod(t, "Close", "Flush") {
		return "", nil
	}
	// The shortest name is that of the most general method.
	called := []string{slices.MinFunc(names, func(x, y string) int { return len(x) - len(y) })}
	if flush := FindFlushMethod(t); flush != "" && !hasErrorResult(gotype.MethodSignature(t, flush)) {
		return "", nil
	} else if flush != "" {
		called = append(called, flush)
	}
	name, methods := p.findNamedMethods(f, called...)
	// A Close that writes nothing leaves the failure to Flush.
	if len(methods) > 0 && hasOtherErrorMethod(t, called...) && !p.reachableFrom(methods[len(methods)-1].Func).callsNameWith("flush", "write") {
		return "", nil
	}
	return name, methods
}

// findReadingMethod returns the method that takes the next bytes or the next value from the result of f.
func (p *Package) findReadingMethod(f *Target) (string, []*Target) {
	if t := f.Results[0].Type(); gotype.HasMethod(t, "Err") || gotype.HasMethod(t, "Error") {
		return "", nil
	}
	if hasStandardMethods(f.Results[0].Type(), "Read") {
		return p.findNamedMethods(f, "Read")
	}
	if pulls := p.listPullMethods(f); len(pulls) > 0 {
		return pulls[0].Object.Name(), pulls[:1]
	}
	return "", nil
}

// findNamedMethods returns the first of names and the methods of the result of f, or nothing if a test cannot call them all.
func (p *Package) findNamedMethods(f *Target, names ...string) (string, []*Target) {
	if methods := p.findResultMethods(f, names...); methods != nil {
		return names[0], methods
	}
	return "", nil
}

// onlyForwards reports whether f only passes its parameters on to another exported target, whose test then covers both.
func (p *Package) onlyForwards(f *Target) bool {
	if f.Decl == nil || f.Decl.Body == nil || len(f.Decl.Body.List) != 1 {
		return false
	}
	statement, isReturn := f.Decl.Body.List[0].(*ast.ReturnStmt)
	if !isReturn || len(statement.Results) != 1 {
		return false
	}
	callee := p.findCalledFunc(statement.Results[0])
	if callee == nil || !callee.Object.Exported() || p.targetOf[callee.Object] == nil {
		return false
	}
	// A callee with other types of parameters may have no such test.
	return !slices.ContainsFunc(f.Params(), func(v *types.Var) bool {
		return !slices.ContainsFunc(p.targetOf[callee.Object].Params(), func(other *types.Var) bool { return types.Identical(other.Type(), v.Type()) })
	})
}
