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
	documentedSafeRule   = &Rule{"documented-concurrent", "the documentation says that a type is safe for concurrent use"}
	documentedUnsafeRule = &Rule{"documented-not-concurrent", "the documentation says that a type or a method is not safe for concurrent use"}
	guardedRule          = &Rule{"guarded-methods", "the methods of a type guard its state with its own mutex, or with atomic operations"}
	unsynchronizedRule   = &Rule{"unsynchronized-method", "a method uses the state of its type without synchronization"}
	pollingRule          = &Rule{"polling-method", "a method waits in a loop, which a schedule cannot tell from work"}
	setupMethodRule      = &Rule{"setup-method", "a method that decodes a value, or configures it without its lock, is called before the value is shared"}
)

const concurrentUse = `(concurren\w+|simultaneous\w*|parallel|(multiple|several|many|different|other|across|between|more than one) (go ?routine|thread)s?)`

var (
	safetyClaim = newTopic(`(thread|go-?routine|concurren\w+)[- ]?safe|safe\w* .{0,40}` + concurrentUse +
		`|(may|can) be (\w+ ){1,4}(concurrently|simultaneously|(by|from|among) ` + concurrentUse + `)|(is|are) an? ([\w-]+ )?concurrent `)
	safetyDenial = newTopic(`(not|non|isn't|aren't|never|no)[- ](\w+[- ]){0,4}(thread|go-?routine|concurren\w+)[- ]?safe|(thread|go-?routine)[- ]?unsafe` +
		`|(unsafe|not (\w+ ){0,3}(safe|used|called|shared|invoked|run)\w*) .{0,40}` + concurrentUse + `|(single|only one|same) go ?routine|one go ?routine at a time` +
		`|(single|one)[- ](producer|consumer|writer|reader)|[sm]p[- /]?sc|spmc` +
		`|external(ly)? (synchroni|lock)|callers? (must|should|needs? to) (\w+ ){0,2}(hold|lock|synchroni|seriali)|(lock|mutex|mu) (\w+ ){0,3}held`)
	setupClaim          = newTopic(`(called|set|used|done) (only )?(once )?(before|during init|at start)`)
	configurationMethod = regexp.MustCompile(`^(Init\w*|With\w+|On[A-Z]\w*|Use|Configure|\w*Decode|Scan)$`)
)

// A Concurrency says that the methods of a type may be called from several goroutines.
type Concurrency struct {
	Finding
	// Reason completes a sentence that starts with the name of the type.
	Reason string
	// Sequential methods must not overlap with others. Of the rest, NonAtomic ones may rightly take effect
	// in several steps, Preemptible ones have several critical sections, and Timed ones wait for a timer.
	Sequential, NonAtomic, Preemptible, Timed []*Target
}

// FindConcurrency returns nil unless m's type is documented as safe for concurrent use, or has synchronized methods.
func (p *Package) FindConcurrency(m *Machine) *Concurrency {
	c := &Concurrency{Finding: Finding{Subject: m.Object.Name()}}
	claim, denial := p.findSafetyStatements(m)
	hasGuards := holdsSynchronization(m.Type) && slices.ContainsFunc(m.Methods, p.isSynchronized)
	isMutable := slices.ContainsFunc(m.Methods, p.changesSharedState)
	onlyCloses := len(m.Methods) == 1 && HasFinalName(m.Methods[0].Func)
	if onlyCloses || !hasGuards && (claim.Rule == nil || !isMutable) {
		return nil
	}
	if denial.Rule != nil {
		c.reject(denial)
		return c
	}
	var guarded, unguarded []*Target
	for _, f := range m.Methods {
		if evidence, ok := p.findSequentialEvidence(f); ok {
			c.Sequential = append(c.Sequential, f)
			c.cite(evidence)
		} else if p.isSynchronized(f) {
			guarded = append(guarded, f)
		} else if p.usesMutableState(m, f) {
			unguarded = append(unguarded, f)
		}
	}
	// One unguarded method among several guarded ones is more likely an oversight than a design.
	const minGuardedCountForOversight = 3
	switch {
	case len(c.Sequential) == len(m.Methods):
		c.Rejection = "no method may be called concurrently"
	case claim.Rule != nil:
		c.Reason = "is documented as safe for concurrent use"
		c.Evidence = slices.Insert(c.Evidence, 0, claim)
	case len(unguarded) > 1 || len(unguarded) == 1 && len(guarded) < minGuardedCountForOversight:
		c.reject(unsynchronizedRule.Explainf(unguarded[0].Object.Pos(), "%s does not synchronize", unguarded[0].Name()))
	case len(guarded) == 0 || !isMutable && len(guarded) == 1:
		return nil
	default:
		c.Reason = "synchronizes its methods"
		c.Evidence = slices.Insert(c.Evidence, 0, guardedRule.Explainf(m.Object.Pos(), "%d of the %d methods of %s synchronize", len(guarded), len(m.Methods), c.Subject))
	}
	if c.Rejection == "" {
		p.classifyAtomicity(m, c)
	}
	return c
}

// findSafetyStatements returns the sentences about m's type that say that it is safe for concurrent use, and that it is not.
// They come from the first doc comment that has any: of the type, of a constructor, or of the interface that this returns.
func (p *Package) findSafetyStatements(m *Machine) (claim, denial Evidence) {
	docs := []string{m.Doc}
	for _, constructor := range m.Constructors {
		docs = append(docs, constructor.Doc)
		if result := p.DeclarationOf(constructor.Results[0].Type()); result != nil && result != m.Named && len(m.Constructors) == 1 && holdsSynchronization(m.Type) {
			docs = append(docs, result.Doc)
		}
	}
	for _, doc := range docs {
		for _, sentence := range splitSentences(doc) {
			if safetyDenial.matches(sentence) && denial.Rule == nil {
				denial = documentedUnsafeRule.Quote(m.Object.Pos(), sentence)
			} else if safetyClaim.matches(sentence) && claim.Rule == nil {
				claim = documentedSafeRule.Quote(m.Object.Pos(), sentence)
			}
		}
		if claim.Rule != nil || denial.Rule != nil {
			break
		}
	}
	return claim, denial
}

// findSequentialEvidence reports whether f is not meant to overlap with other calls.
func (p *Package) findSequentialEvidence(f *Target) (Evidence, bool) {
	for _, sentence := range splitSentences(f.Doc) {
		if safetyDenial.matches(sentence) || setupClaim.matches(sentence) && !p.isSynchronized(f) {
			return documentedUnsafeRule.Quote(f.Object.Pos(), sentence), true
		}
	}
	if p.reachableFrom(f.Func).calls("runtime.Gosched") {
		return pollingRule.Explainf(f.Object.Pos(), "%s waits by calling runtime.Gosched", f.Name()), true
	}
	name := f.Object.Name()
	if startsWithWord(name, "unmarshal") {
		return setupMethodRule.Explainf(f.Object.Pos(), "%s decodes into its receiver", f.Name()), true
	}
	if p.isSynchronized(f) {
		return Evidence{}, false
	}
	if hasWord(name, "unsafe", "unlocked", "nolock") || hasWord(name, "locked") && !startsWithWord(name, "is", "locked") {
		return documentedUnsafeRule.explainKeyword(f.Object, name), true
	}
	setsCollaborator := startsWithWord(name, "set") && len(f.Params()) == 1 &&
		(boundaries.Is[*types.Signature](f.Params()[0].Type()) || boundaries.Is[*types.Pointer](f.Params()[0].Type()) || hasMethods(f.Params()[0].Type()))
	if configurationMethod.MatchString(name) || setsCollaborator {
		return setupMethodRule.Explainf(f.Object.Pos(), "%s takes no lock", f.Name()), true
	}
	return Evidence{}, false
}

func hasMethods(t types.Type) bool {
	i, ok := t.Underlying().(*types.Interface)
	return ok && i.NumMethods() > 0
}

// isSynchronized reports whether f takes a lock, or uses an atomic operation or a channel.
func (p *Package) isSynchronized(f *Target) bool {
	src := p.reachableFrom(f.Func)
	return f.Summary.Locks || src.usesChannels() || src.calls("atomic.", "sync.")
}

// changesSharedState reports whether f writes to its receiver, which the summary does not show for an atomic operation.
func (p *Package) changesSharedState(f *Target) bool {
	return f.Mutates(0) || p.reachableFrom(f.Func).calls("atomic.Add", "atomic.Store", "atomic.Swap", "atomic.CompareAndSwap", "atomic.And", "atomic.Or")
}

// usesMutableState reports whether f changes the receiver, or reads a field that a method of m's type assigns or that refers to other memory.
func (p *Package) usesMutableState(m *Machine, f *Target) bool {
	methods, fields := p.reachableFromAll(m.Methods), gotype.Fields(boundaries.Pointee(m.Type))
	src := p.reachableFrom(f.Func)
	return f.Mutates(0) || hasNode(src, func(e *ast.SelectorExpr) bool {
		isOwn := slices.ContainsFunc(fields, func(field *types.Var) bool { return src.refersTo(e.Sel, field.Origin()) })
		return isOwn && (methods.assigns(e) || boundaries.Is[*types.Map](src.info.TypeOf(e)))
	})
}

// holdsSynchronization reports whether t has a mutex or an atomic variable of its own, or is divided into shards that do.
func holdsSynchronization(t types.Type) bool {
	isPrimitive := func(field *types.Var) bool {
		name := boundaries.NameOf(field.Type())
		return name != nil && name.Pkg() != nil &&
			(name.Pkg().Path() == "sync/atomic" || name.Pkg().Path() == "sync" && isOneOf(name.Name(), "Mutex", "RWMutex", "Cond", "Locker", "Map"))
	}
	hasPrimitive := func(t types.Type) bool { return slices.ContainsFunc(gotype.Fields(boundaries.Pointee(t)), isPrimitive) }
	isSharded := func(t types.Type) bool {
		list, ok := t.Underlying().(interface{ Elem() types.Type })
		return ok && boundaries.IsList(t) && hasPrimitive(list.Elem())
	}
	t = boundaries.Pointee(t)
	return hasPrimitive(t) || isSharded(t) || slices.ContainsFunc(gotype.Fields(t), func(field *types.Var) bool {
		return isSharded(field.Type()) || field.Embedded() && hasPrimitive(field.Type())
	})
}
