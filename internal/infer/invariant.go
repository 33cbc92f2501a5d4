package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	selfCheckRule       = &Rule{"self-check", "a method such as Validate or checkInvariants checks the state of its receiver"}
	inputCheckRule      = &Rule{"input-check", "a check with a vague name is about what callers supply, or about a temporary state"}
	unguardedMethodRule = &Rule{"unguarded-method", "a method lets its caller put a checked field into any state, and is left out of the sequences"}
)

var (
	stateTopic = newTopic(`invariant|bookkeeping|consisten|internal|corrupt|sanity|integrity|rep ok|well[- ]formed`)
	inputTopic = newTopic(`user|input|required|config|setting|option|request|before (?:use|calling|sending|it)|` +
		`ready|complete|missing|caller|supplied|provided|signature|expire`)
)

// An Invariant is a check that passes after every call of a sequence.
type Invariant struct {
	Finding
	Check *Target
	// Excluded are the methods that may rightly make the check fail.
	Excluded []*Target
	// MayStartInvalid is set if the check may fail before the first call.
	MayStartInvalid bool
}

// FindInvariants returns an invariant for each function that looks like a self-check of m's type.
func (p *Package) FindInvariants(m *Machine) []*Invariant {
	if len(m.Methods) == 0 {
		return nil
	}
	var invariants []*Invariant
	for _, f := range p.pkg.Funcs {
		inputs := boundaries.Inputs(f.Object)
		if len(inputs) != 1 || boundaries.NameOf(inputs[0].Type()) != m.Object || f.File.Test || !isSelfCheck(f) {
			continue
		}
		invariant := &Invariant{Finding: Finding{Subject: m.Object.Name()}}
		invariant.cite(selfCheckRule.Explainf(f.Object.Pos(), "%s is named as a check", f.Name()))
		// Any method serves to choose the type arguments.
		invariant.Check = p.FindPartner(&invariant.Finding, m.Methods[0], f.Object)
		if invariant.Check != nil {
			if len(invariant.Check.Results) == 0 && !p.reachableFrom(f).panics() {
				continue // it has no way to fail
			}
			p.completeInvariant(invariant, m)
		}
		invariants = append(invariants, invariant)
	}
	return invariants
}

// isSelfCheck reports whether f has the name and the results of a check.
func isSelfCheck(f *boundaries.Func) bool {
	results := f.Object.Signature().Results()
	if results.Len() > 1 || results.Len() == 1 && !gotype.IsStatus(results.At(0).Type()) {
		return false
	}
	name := nameToProse(f.Object.Name())
	if stateTopic.matches(name) {
		return !hasWord(f.Object.Name(), "internal", "corrupt", "corrupted", "inconsistent", "broken", "violates",
			"fix", "restore", "repair", "enable", "disable")
	}
	return isOneOf(name, "validate", "verify", "check", "valid", "is valid", "self check",
		"check rep", "assert valid", "audit", "check state", "validate state")
}

// completeInvariant decides under which calls the check must pass, or rejects the invariant.
func (p *Package) completeInvariant(invariant *Invariant, m *Machine) {
	check := invariant.Check
	src := p.reachableFrom(check.Func)
	checkedFields := src.fieldsUsed()
	unguarded := slices.DeleteFunc(slices.Clone(m.Methods), func(f *Target) bool {
		return f.Object == check.Object || !p.canBreakInvariant(f, checkedFields)
	})
	certain := stateTopic.matches(nameToProse(check.Object.Name())) || stateTopic.matches(check.Doc) && !inputTopic.matches(check.Doc)
	readsExportedField := !gotype.IsOpaque(m.Type) ||
		slices.ContainsFunc(gotype.Fields(m.Type), func(v *types.Var) bool { return v.Exported() && src.usesField(v) })
	// A value that the test assembles, or that a constructor does not check, may be invalid from the start.
	invariant.MayStartInvalid = len(m.Constructors) == 0 || slices.ContainsFunc(m.Constructors, p.acceptsUncheckedInput)
	rejectAsInputCheck := func(reason string) {
		invariant.reject(inputCheckRule.Explainf(check.Object.Pos(), "%s %s", check.Name(), reason))
	}
	switch {
	case check.SideEffects.Varies:
		invariant.reject(explainNondeterminism(check))
	case !certain && readsExportedField:
		rejectAsInputCheck("reads a field that callers can set")
	case !certain && len(unguarded) > 0:
		rejectAsInputCheck("reads a field that " + unguarded[0].Name() + " sets without a check")
	case !certain && p.checksInput(m, check):
		rejectAsInputCheck("is documented or used as a check that may fail")
	case invariant.MayStartInvalid && len(check.Results) == 0 && (readsExportedField || len(m.Constructors) > 0):
		rejectAsInputCheck("panics, and a new value may be invalid")
	case len(unguarded) > 0:
		invariant.cite(unguardedMethodRule.Explainf(unguarded[0].Object.Pos(), "the sequences do not call %s", joinNames(unguarded)))
	}
	invariant.Excluded = slices.DeleteFunc(slices.Clone(m.Methods), func(f *Target) bool {
		return !slices.Contains(unguarded, f) && !(f.Mutates(0) && loadsOrCloses(f))
	})
}

// loadsOrCloses reports whether f is named as a method that overwrites its receiver from input, or ends its use.
func loadsOrCloses(f *Target) bool {
	name := f.Object.Name()
	return startsWithWord(name, "unmarshal", "decode", "scan", "gob") || name == "ReadFrom" ||
		isOneOf(name, "Close", "Free", "Destroy") && len(f.Params()) == 0
}

// checksInput reports whether a check with a vague name is about what callers
// supply, or about a state that comes and goes.
func (p *Package) checksInput(m *Machine, check *Target) bool {
	isQuery := check.Object.Exported() && check.ReturnsOnly(gotype.IsBool)
	changes := check.Mutates(0) && !boundaries.HoldsLock(boundaries.Pointee(m.Type))
	if inputTopic.matches(check.Doc) || isQuery || changes {
		return true
	}
	src := p.reachableFrom(check.Func)
	for v := range usedObjects[*types.Var](src) {
		// An exported error is one that callers are expected to meet.
		if boundaries.IsError(v.Type()) && (v.IsField() || v.Exported() && !stateTopic.matches(nameToProse(v.Name()))) {
			return true
		}
	}
	// Code that passes a check's result on expects it to fail at times.
	return slices.ContainsFunc(p.pkg.Funcs, func(f *boundaries.Func) bool {
		return !f.File.Test && f != check.Func && !isSelfCheck(f) && p.countReferences(f, check.Func) > 0 && !p.bodyOf(f).panics()
	})
}

// canBreakInvariant reports whether f lets its caller put the fields that a check reads
// into any state: it is a setter, or it changes one of them and checks nothing.
func (p *Package) canBreakInvariant(f *Target, read []*types.Var) bool {
	src, params := p.bodyOf(f.Func), boundaries.Inputs(f.Object)[1:]
	var written []*types.Var
	stores, steps := 0, 0
	note := func(lhs ast.Expr) bool {
		i := slices.IndexFunc(read, func(v *types.Var) bool { return src.refersTo(lhs, v) })
		if i >= 0 && !slices.Contains(written, read[i]) {
			written = append(written, read[i])
		}
		return i >= 0
	}
	for s := range nodesOf[*ast.AssignStmt](src) {
		for i, lhs := range s.Lhs {
			switch rhs := s.Rhs[min(i, len(s.Rhs)-1)]; {
			case !note(lhs):
			case s.Tok != token.ASSIGN:
				steps++
			case src.refersTo(rhs, params...) || src.refersTo(lhs, params...):
				stores++
			}
		}
	}
	for s := range nodesOf[*ast.IncDecStmt](src) {
		if note(s.X) {
			steps++
		}
	}
	if stores > 0 && startsWithWord(f.Object.Name(), "set", "with") && len(written) == 1 && !hasNode[*ast.IndexExpr](src, nil) {
		return true
	}
	unchecked := len(p.reachableFrom(f.Func).funcs) == 1 && !hasNode[*ast.IfStmt](src, nil) && !hasNode[*ast.SwitchStmt](src, nil) &&
		!hasNode[*ast.ForStmt](src, nil) && !hasNode[*ast.RangeStmt](src, nil) && !src.calls("sort.", "slices.", "heap.", "min", "max")
	return unchecked && (stores > 0 && steps == 0 && stores >= len(written) || steps > 0 && len(written) == 1)
}

// acceptsUncheckedInput reports whether the constructor f takes an argument that it cannot have checked in full.
func (p *Package) acceptsUncheckedInput(f *Target) bool {
	return slices.ContainsFunc(boundaries.Inputs(f.Object), func(param *types.Var) bool {
		return !p.bodyOf(f.Func).branchesOn(param) || !gotype.IsNumber(param.Type())
	})
}
