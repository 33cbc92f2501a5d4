package codegen

import (
	"errors"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/internal/wording"
	"github.com/randgen/randgen/templates"
)

// A machine makes the values of a type by a constructor and a sequence of calls.
type machine struct {
	*templates.Machine
	stem string
	file *boundaries.File
	// helper is set if it only makes arguments, and variant then tells it from the type's other machines.
	helper  bool
	variant string
	drawing

	constructors, methods []*target
	// variables are the package's own values of the type, to start from.
	variables []*types.Var
	// zero is set if sequences start from the zero value too, and drawn if from any value.
	zero, drawn bool
	// initializer is the method that is called on the zero value in place of a constructor, or nil.
	initializer  *boundaries.Func
	supplier     *types.Func // the owner's generator
	tests        []*test
	use          *stateUse       // filled when first needed
	lifecycle    infer.Lifecycle // completed by describeLifecycle
	zeroEvidence infer.Evidence
	// literalEvidence is set if sequences start from a struct with private state whose exported fields are drawn.
	literalEvidence infer.Evidence
	// isAnyLiteral is set if they do so without evidence, as Options.DrawsAnyLiteral asks.
	isAnyLiteral bool
	partial      *partialStart // nil unless it is the only start
}

// maxConstructors bounds the ways in which one machine starts.
const maxConstructors = 12

func (s *Suite) newMachine(named *types.Named, key classKey, from *boundaries.File, makers []*boundaries.Func, c *class) (*machine, error) {
	obj := named.Obj()
	m := &machine{Machine: &templates.Machine{Named: s.named[obj], Type: named, Receiver: initial(obj)}, stem: wording.UpperFirst(obj.Name()), file: from}
	m.helper, m.variant = m.Named == nil || key.instance != "" || key.constraint != "", s.variantName(named, key)
	if m.Named == nil {
		m.Named, m.stem = &boundaries.Named{Object: obj}, wording.UpperFirst(obj.Pkg().Name())+m.stem
	} else if !m.helper {
		m.file = m.File
	}
	if reason := s.compileFailure(m.part(), "the generator of "+s.describe(named)); reason != "" {
		return nil, errors.New(reason)
	}
	m.from = m.file
	m.lifecycle = infer.Lifecycle{DeclaredMethods: s.methods[obj], IsStateful: s.stateful(obj)}
	if m.supplier = s.supplierOf(named, m.file); m.supplier != nil {
		makers = nil
	}
	for _, f := range makers {
		s.addConstructor(m, f, named)
	}
	for _, f := range s.methods[obj] {
		m.pointIf(boundaries.IsPointer(f.Object.Signature().Recv().Type()) && (s.stateful(obj) || !infer.OverwritesReceiver(f)))
	}
	switch {
	case m.supplier != nil:
	case !c.closed && len(m.constructors) > 0:
		m.drawn = m.tryOptional(func() error { return s.planParts(&m.drawing, named, c) }) == nil
	case !c.closed:
		m.drawn = s.planParts(&m.drawing, named, c) == nil
	case m.File != nil:
		m.zeroEvidence, m.zero = s.findUsableZeroValue(m.Named, len(makers) > 0)
		m.variables = s.variablesOf(s.pkg.Types, func(t types.Type) bool { return types.Identical(t, m.Type) && !s.stateful(obj) })
		if len(makers) == 0 && !m.hasOtherStart() && !m.helper {
			s.addInitializer(m)
		}
	}
	if len(m.constructors) == 0 && !m.hasOtherStart() && c.closed && len(makers)+len(s.makers[obj]) == 0 && !s.madeElsewhere[obj.Name()] {
		// Under go vet, the functions of an indirect dependency are unknown.
		hasKnownFuncs := obj.Pkg() == s.pkg.Types || s.directImports[obj.Pkg()]
		if evidence, isLiteral := s.packageIndex.FindLiteralStruct(named); isLiteral && hasKnownFuncs {
			m.drawn, m.literalEvidence = m.try(func() error { return s.planParts(&m.drawing, named, c) }) == nil, evidence
		}
	}
	if s.opts.DrawsAnyLiteral && m.needsLiteralStart() {
		s.startFromLiteral(m, named, c)
	}
	if len(m.constructors) == 0 && !m.hasOtherStart() {
		err := s.explainUnsafe(s.needsGenerator(m.Type, "has no constructor that is safe to call"), makers)
		if m.partial = s.findPartialStart(m, named, err); m.partial == nil {
			return nil, err
		}
	}
	m.settleStarts()
	if m.helper {
		m.Generator = s.unique("gen" + m.stem + m.variant)
	} else {
		m.Generator = s.generatorName(obj, m.stem)
	}
	s.machines = append(s.machines, m)
	return m, nil
}

// variantName says in a name what sets key apart, as "OfStringLinux" does. A
// counter would not do, since which variants there are depends on the host.
func (s *Suite) variantName(t *types.Named, key classKey) (name string) {
	text := key.constraint
	if key.instance != "" {
		_, args, _ := strings.Cut(s.describe(t), "[")
		text = "of " + args + " " + text
	}
	text = strings.NewReplacer("!", " not ", "||", " or ", "[]", " slice ").Replace(text)
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		name += wording.UpperFirst(word)
	}
	return name
}

// addConstructor lets the sequences of m start with f, if that can be called and makes the instance named.
func (s *Suite) addConstructor(m *machine, f *boundaries.Func, named *types.Named) {
	if len(m.constructors) == maxConstructors || !s.sees(m.file, f.Object) {
		return
	}
	fits := func(t *target) bool {
		if t == nil || len(t.Results) == 0 {
			return false
		}
		result := t.Results[0].Type()
		if field := findEmbeddedField(result, named.Obj()); field != nil {
			result = field.Type()
		}
		return types.IsInterface(result) && m.variant == "" || types.Identical(boundaries.Pointee(result), named)
	}
	t := s.targetOf[f.Object]
	if field := findEmbeddedField(getFirstResult(f), named.Obj()); field != nil {
		t = s.newHelper(selectEmbeddedResult(f, field), nil, m)
	} else if m.helper || !fits(t) {
		t = s.newHelper(f, argumentsFor(f, named), m)
	}
	if fits(t) && s.prepare(t) {
		m.constructors, m.Constructors, t.makes = append(m.constructors, t), append(m.Constructors, t.Target), m
		m.pointIf(boundaries.IsPointer(t.Results[0].Type()))
	}
}

// addInitializer lets the sequences of m start with a method such as Init, if it has one that is safe to call.
func (s *Suite) addInitializer(m *machine) {
	f, evidence := infer.FindInitializer(s.methods[m.Object])
	if f == nil || !visible(m.file, f.File) {
		return
	}
	// The target cannot be prepared before its receiver has a machine.
	t := s.targetOf[f.Object]
	isUndrawable := func(v *types.Var) bool { return s.plan(&drawing{from: m.file}, v.Type()) != nil }
	if t == nil || t.skip != "" || s.objection(t) != "" || slices.ContainsFunc(t.Params(), isUndrawable) {
		return
	}
	m.initializer, m.lifecycle.Initializer, m.zeroEvidence = f, f, evidence
	m.pointIf(true)
}

// tested reports whether the machine's sequences get tests of their own.
func (m *machine) tested() bool { return !m.helper && len(m.methods) > 0 }

// pointIf makes the machine run on a pointer.
func (m *machine) pointIf(pointer bool) {
	if pointer && !boundaries.IsPointer(m.Type) {
		m.Type = types.NewPointer(m.Type)
	}
}

// findMachines gives each machine the methods that can be tested.
func (s *Suite) findMachines() {
	for _, n := range s.pkg.Named {
		if !slices.ContainsFunc(s.methods[n.Object], func(f *boundaries.Func) bool { return s.targetOf[f.Object] != nil }) {
			continue
		}
		if named, err := s.instance(n.Object, nil); err == nil {
			s.classOf(named, n.File)
		}
	}
	for i := 0; i < len(s.machines); i++ { // the methods of a helper may need more helpers
		for _, f := range s.methods[s.machines[i].Object] {
			s.addMethod(s.machines[i], f)
		}
	}
	for _, m := range s.machines {
		m.dropStatefulProducers()
	}
	s.skipConflicts()
	slices.SortStableFunc(s.machines, func(a, b *machine) int { return s.position(a) - s.position(b) })
}

func (s *Suite) addMethod(m *machine, f *boundaries.Func) {
	t := s.targetOf[f.Object]
	if t == nil || !visible(m.file, f.File) {
		return
	}
	if m.helper {
		t = s.newHelper(f, slices.Collect(boundaries.Pointee(m.Type).(*types.Named).TypeArgs().Types()), m)
	}
	// Without a constructor, only its decoders give a value type any value but the zero one.
	isOnlyProducer := len(m.constructors) == 0 && m.zero && infer.OverwritesReceiver(f)
	if t == nil || !s.prepare(t) || t.lock == acquires || boundaries.IsPointer(t.fields[0]) && !boundaries.IsPointer(m.Type) && !isOnlyProducer {
		return
	}
	if len(m.methods) == 0 {
		m.Receiver = t.Inputs[0].Name()
	}
	if f == m.initializer {
		m.Initializer = t.Target
	}
	m.methods, m.Methods, t.member = append(m.methods, t), append(m.Methods, t.Target), m
}

// position orders the machines of the package's own types as the source does.
func (s *Suite) position(m *machine) int {
	if i := slices.Index(s.pkg.Named, m.Named); i >= 0 {
		return i
	}
	return len(s.pkg.Named)
}
