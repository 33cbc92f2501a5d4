package infer

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

var (
	interfaceMethodRule = &Rule{"interface-method", "a method has the name and the signature of one in package io, sort or hash"}
	otherContractRule   = &Rule{"other-contract", "a method only looks like a standard one: it fills its argument, or documents another result"}
)

var (
	// partialWriteTopic marks a write that stops early without an error.
	partialWriteTopic = newTopic(`as (?:many|much) |up to |truncat|(?:may|can|might) be (?:less|smaller|fewer)`)
	// clampedSeekTopic marks a seek that moves an offset into range.
	clampedSeekTopic = newTopic(`clamp|clip|wrap|round|align|nearest`)
)

// An IOContract lists the methods of a type that implement interfaces of package io.
type IOContract struct {
	Finding
	Methods []*Target
	// ReadsAhead is set if ReadFrom may take more bytes from its reader than it consumes.
	ReadsAhead bool
	// ReadsAfterSeek is set if the type is an io.ReadSeeker whose data is the same each time that it is read.
	ReadsAfterSeek bool
}

// hasStandardMethods reports whether t has the named methods, with their standard signatures.
func hasStandardMethods(t types.Type, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		_, ok := stdlib.FindInterfaceMethod(name, gotype.MethodSignature(t, name))
		return !ok
	})
}

// FindIOContracts returns the contract of the methods of m, followed by a rejected one for each lookalike.
func (p *Package) FindIOContracts(m *Machine) []*IOContract {
	contract := &IOContract{Finding: Finding{Subject: m.Object.Name()}}
	var lookalikes []*IOContract
	for _, f := range m.Methods {
		method, ok := stdlib.FindInterfaceMethod(f.Object.Name(), f.Object.Signature())
		if !ok || !strings.HasPrefix(method.Interface, "io.") {
			continue
		}
		if objection := p.findOtherContract(f); objection.Rule != nil {
			lookalike := &IOContract{Finding: Finding{Subject: f.Name()}}
			lookalike.reject(objection)
			lookalikes = append(lookalikes, lookalike)
			continue
		}
		contract.Methods = append(contract.Methods, f)
		contract.cite(interfaceMethodRule.Explainf(f.Object.Pos(), "%s implements %s", f.Name(), method.Interface))
		if f.Object.Name() == "Read" {
			contract.ReadsAfterSeek = hasStandardMethods(m.Type, "Read", "Seek") && !p.isNondeterministic(f) && !p.reachableFrom(f.Func).blocks()
		}
		if f.Object.Name() == "ReadFrom" {
			contract.ReadsAhead = p.reachableFrom(f.Func).callsNameWith("bufio", "decoder", "reader", "peek")
		}
	}
	if len(contract.Methods) == 0 {
		return lookalikes
	}
	return append([]*IOContract{contract}, lookalikes...)
}

// findOtherContract returns the evidence that the method f is not meant as its standard namesake, if there is any.
func (p *Package) findOtherContract(f *Target) Evidence {
	if strings.Contains(f.Doc, "io.") {
		return Evidence{}
	}
	keyword := ""
	switch f.Object.Name() {
	case "Write", "WriteAt", "WriteString":
		if f.Mutates(1) && !f.Mutates(0) && !gotype.Contains(f.Inputs[0].Type(), gotype.IsBehavior) {
			return otherContractRule.Explainf(f.Object.Pos(), "%s writes its receiver into %s", f.Name(), f.Inputs[1].Name())
		}
		keyword = partialWriteTopic.findAffirmed(f.Doc)
	case "Seek":
		keyword = clampedSeekTopic.findAffirmed(f.Doc)
	}
	if keyword == "" {
		return Evidence{}
	}
	return otherContractRule.explainKeyword(f.Object, keyword)
}

// findResultMethods returns the named methods of each type that the first result of f can have. It
// returns nil unless the result has them all, and a test may call them whichever that type is.
func (p *Package) findResultMethods(f *Target, names ...string) (methods []*Target) {
	t := f.Results[0].Type()
	if p.hidesMethod(f, t, names...) {
		return nil
	}
	for _, concrete := range p.listResultTypes(f) {
		for _, name := range names {
			selection := types.NewMethodSet(concrete).Lookup(nil, name)
			if selection == nil || types.IsInterface(selection.Obj().(*types.Func).Signature().Recv().Type()) {
				return nil
			}
			method, err := p.env.Partner(f, selection.Obj().(*types.Func))
			if err != nil {
				return nil
			}
			methods = append(methods, method)
		}
	}
	return methods
}

// listResultTypes returns the concrete types that the first result of f can have, or nil if some are unknown.
func (p *Package) listResultTypes(f *Target) (concrete []types.Type) {
	t := f.Results[0].Type()
	if !types.IsInterface(t) {
		return []types.Type{t}
	}
	src := p.bodyOf(f.Func)
	isKnown := true
	for i := 0; i < len(src.funcs); i++ {
		for statement := range nodesOf[*ast.ReturnStmt](p.bodyOf(src.funcs[i])) {
			if len(statement.Results) == 0 {
				return nil
			}
			e := statement.Results[0]
			returned := src.info.TypeOf(e)
			if tuple, ok := returned.(*types.Tuple); ok {
				returned = tuple.At(0).Type()
			}
			switch {
			case src.info.Types[e].IsNil() || !types.AssignableTo(returned, t): // the latter is in a function literal
			case types.IsInterface(returned):
				callee := p.findCalledFunc(e)
				isKnown = isKnown && callee != nil
				if callee != nil && !slices.Contains(src.funcs, callee) {
					src.funcs = append(src.funcs, callee)
				}
			case !slices.ContainsFunc(concrete, func(other types.Type) bool { return types.Identical(other, returned) }):
				concrete = append(concrete, returned)
			}
		}
	}
	if !isKnown {
		return nil
	}
	return concrete
}

// findCalledFunc returns the function of this package that e calls, or nil.
func (p *Package) findCalledFunc(e ast.Expr) *b.Func {
	if call, ok := e.(*ast.CallExpr); ok {
		if callee := typeutil.StaticCallee(p.pkg.Info, call); callee != nil {
			return p.funcs[callee.Origin().FullName()]
		}
	}
	return nil
}

// A SortContract is a Less method of sort.Interface.
type SortContract struct {
	Finding
	Len *Target
	// Swap is nil if the type has parallel slices, whose lengths a test cannot keep equal.
	Swap       *Target
	Transitive bool
}

// FindSortContract returns the contract of f if that is the Less of a sort.Interface, or else nil.
func (p *Package) FindSortContract(f *Target) *SortContract {
	if !f.IsMethod() || f.Object.Name() != "Less" {
		return nil
	}
	t := f.Inputs[0].Type()
	findNamed := func(name string) *Target {
		return p.findMethod(f, t, func(m *b.Func) bool { return m.Object.Name() == name })
	}
	if !hasStandardMethods(types.NewPointer(b.Pointee(t)), "Len", "Less", "Swap") {
		return nil
	}
	contract := &SortContract{Finding: Finding{Subject: f.Name()}, Len: findNamed("Len"), Swap: findNamed("Swap")}
	if contract.Len == nil {
		return nil
	}
	contract.cite(interfaceMethodRule.Explainf(f.Object.Pos(), "%s implements sort.Interface", f.Name()))
	contract.Transitive = p.isTransitive(&Order{Target: f, Kind: Less})
	if lists := slices.DeleteFunc(gotype.Fields(t), func(v *types.Var) bool { return !b.Is[*types.Slice](v.Type()) }); len(lists) > 1 {
		contract.Swap = nil
	}
	callsCallback := hasNode(p.reachableFrom(f.Func), func(call *ast.CallExpr) bool {
		_, isVariable := typeutil.Callee(p.pkg.Info, call).(*types.Var)
		return isVariable || isNode[*ast.IndexExpr](call.Fun)
	})
	switch keyword := partialOrderTopic.find(f.Doc); {
	case f.SideEffects.Varies:
		contract.reject(explainNondeterminism(f))
	case keyword != "":
		contract.reject(partialOrderRule.explainKeyword(f.Object, keyword))
	case callsCallback:
		contract.reject(otherContractRule.Explainf(f.Object.Pos(), "%s leaves the order to a callback", f.Name()))
	}
	return contract
}

// MayReturnNil reports whether f has no status, and can return nil to refuse its arguments.
func (p *Package) MayReturnNil(f *Target) bool {
	src := p.bodyOf(f.Func)
	return len(f.Results) == 1 && hasNode(src, func(s *ast.ReturnStmt) bool { return len(s.Results) == 1 && src.info.Types[s.Results[0]].IsNil() })
}
