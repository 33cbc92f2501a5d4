package infer

import (
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// An Env says which functions of a package can be tested and called.
type Env interface {
	Package() *boundaries.Package

	// Targets lists what gets tests, in source order: the functions and methods
	// that are safe to call and whose arguments can be drawn.
	Targets() []*Target
	// Machines lists the types that get call-sequence tests.
	Machines() []*Machine
	// Partner prepares fn, which may be unexported, foreign or in a test file,
	// to be called in a test of target, with the same type arguments. The error
	// says why it cannot be: an effect, or another build constraint.
	// A partner has no Generator unless it is a target too.
	Partner(target *Target, fn *types.Func) (*Target, error)
	// HidesMethod reports whether t has, on some platform, a method called name
	// that is not built wherever the file from is.
	HidesMethod(from *boundaries.File, t types.Type, name string) bool
}

// A Package is a package under test. Its Find methods are the rules that infer laws.
type Package struct {
	env   Env
	pkg   *boundaries.Package
	index *PackageIndex

	targets    []*Target
	targetOf   map[*types.Func]*Target
	machineOf  map[*Target]*Machine // for methods
	machines   map[*types.TypeName]*Machine
	funcs      map[string]*boundaries.Func // by full name
	methods    map[*types.TypeName][]*boundaries.Func
	named      map[*types.TypeName]*boundaries.Named
	reachable  map[*boundaries.Func]funcSet
	namedFuncs map[*boundaries.Func][]*boundaries.Func
	enums      EnumFinder
	// referenceCandidates holds functions such as fSlow, by the lower-case name of f.
	referenceCandidates map[string][]*boundaries.Func
}

// NewPackage indexes the package of env.
func NewPackage(env Env) *Package {
	p := &Package{
		env:        env,
		pkg:        env.Package(),
		index:      NewPackageIndex(env.Package()),
		targets:    env.Targets(),
		targetOf:   map[*types.Func]*Target{},
		machineOf:  map[*Target]*Machine{},
		machines:   map[*types.TypeName]*Machine{},
		funcs:      map[string]*boundaries.Func{},
		methods:    map[*types.TypeName][]*boundaries.Func{},
		named:      map[*types.TypeName]*boundaries.Named{},
		namedFuncs: map[*boundaries.Func][]*boundaries.Func{},
		reachable:  map[*boundaries.Func]funcSet{},

		referenceCandidates: map[string][]*boundaries.Func{},
	}
	for _, f := range p.targets {
		p.targetOf[f.Object] = f
	}
	for _, m := range env.Machines() {
		p.machines[m.Object] = m
		for _, f := range m.Methods {
			p.machineOf[f] = m
		}
	}
	for _, f := range p.pkg.Funcs {
		p.funcs[f.Object.FullName()] = f
		if base := strings.ToLower(trimReferenceAffix(f.Object.Name())); base != "" {
			p.referenceCandidates[base] = append(p.referenceCandidates[base], f)
		}
		// What is inferred must not depend on the user's tests, apart from reference implementations.
		if recv := boundaries.Receiver(f.Object); recv != nil && !f.File.Test {
			p.methods[recv] = append(p.methods[recv], f)
		}
	}
	for _, n := range p.pkg.Named {
		p.named[n.Object] = n
	}
	return p
}

// MachineOf returns the machine of which f is a method, or nil.
func (p *Package) MachineOf(f *Target) *Machine { return p.machineOf[f] }

// MachineFor returns the machine of T for T and *T, or nil.
func (p *Package) MachineFor(t types.Type) *Machine { return p.machines[boundaries.NameOf(t)] }

// DeclarationOf returns the declaration of T for T and *T, if it is in this package.
func (p *Package) DeclarationOf(t types.Type) *boundaries.Named {
	return p.named[boundaries.NameOf(t)]
}

// targetIfCanCall returns the target of f if code in its file can call g, or else nil.
func (p *Package) targetIfCanCall(f, g *Target) *Target {
	if target := p.targetOf[f.Object]; target != nil && p.canCall(target, g) {
		return target
	}
	return nil
}

// canCall reports whether a test of f may call g.
func (p *Package) canCall(f, g *Target) bool {
	_, err := p.env.Partner(f, g.Object)
	return err == nil
}

// hidesMethod reports whether one of the named methods of t has a build constraint that a test of f lacks.
func (p *Package) hidesMethod(f *Target, t types.Type, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.env.HidesMethod(f.File, t, name) })
}

// findMethod returns the safe method of t's type that is the first to match.
func (p *Package) findMethod(f *Target, t types.Type, match func(*boundaries.Func) bool) *Target {
	for _, m := range p.methods[boundaries.NameOf(t)] {
		if match(m) {
			if g, err := p.env.Partner(f, m.Object); err == nil {
				return g
			}
		}
	}
	return nil
}

// typeDoc returns the name, as prose, and the documentation of a type of this package.
func (p *Package) typeDoc(t types.Type) string {
	if n := p.DeclarationOf(t); n != nil {
		return nameToProse(n.Object.Name()) + " . " + n.Doc
	}
	return ""
}

func (p *Package) packageDoc() string {
	var doc strings.Builder
	for _, file := range p.pkg.Files {
		if !file.Test {
			doc.WriteString(file.Syntax.Doc.Text())
		}
	}
	return doc.String()
}
