package infer

import (
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	constructorInvariant = &Rule{"constructor-invariant", "a type without unexported fields comes only from its constructor if that may set up an invariant"}
	protobufMessage      = &Rule{"protobuf-message", "the exported fields of a protocol buffer message may hold any values"}
	documentedZeroValue  = &Rule{"documented-zero-value", "the doc comment of a type says whether its zero value is ready to use"}
	initMethod           = &Rule{"init-method", "a type without a constructor is valid after a call of Init on its zero value"}
	usableZeroValue      = &Rule{"usable-zero-value", "the zero value of a type is valid if nothing constructs or initialises one"}
)

var (
	constructorName = regexp.MustCompile(`^(?i:new|make|create)`)
	initializerName = regexp.MustCompile(`^Init(iali[sz]e)?$`)
	decoderName     = regexp.MustCompile(`^(Unmarshal|GobDecode$|Scan$)`)
	uncheckedTopic  = newTopic(`responsib|advanced user|expert|unchecked|unsafe|(?:no|without|not) (?:any )?(?:validat|check)`)
	zeroValuePhrase = regexp.MustCompile(`(?i)\bzero[- ](value\b|\w+ (is|stands|represents))`)
	zeroValueDenial = regexp.MustCompile(`(?i)\bzero[- ]\w+[^.]*(\bnot\b|n't|invalid|unusable|uninitiali|\b(after|until|once|before|must)\b)`)
)

// OverwritesReceiver reports whether the method f replaces its receiver, so that no earlier call matters to it.
func OverwritesReceiver(f *b.Func) bool { return decoderName.MatchString(f.Object.Name()) }

// ChooseConstructors returns, of the candidates that return the type obj, the functions from which users
// get one, or if there are none, the methods of other types. Accessors count only if nothing else can give a value.
func (index *PackageIndex) ChooseConstructors(obj *types.TypeName, candidates []*b.Func) []*b.Func {
	var funcs, methods []*b.Func
	for _, f := range slices.DeleteFunc(slices.Clone(candidates), index.reinterpretsReceiver) {
		if b.Receiver(f.Object) != nil {
			methods = append(methods, f)
		} else if !takesType(f.Object, obj) {
			funcs = append(funcs, f)
		}
	}
	if builders := slices.DeleteFunc(slices.Clone(funcs), isAccessor); len(builders) > 0 {
		// What an unchecked constructor makes of random arguments would fail every law of the type.
		// A value from a pool awaits its Reset.
		isUnchecked := func(f *b.Func) bool { return uncheckedTopic.matches(f.Doc) || index.takesFromPool(f) }
		if checked := slices.DeleteFunc(slices.Clone(builders), isUnchecked); len(checked) > 0 {
			return checked
		}
		return builders
	}
	return slices.DeleteFunc(slices.Concat(funcs, methods), func(f *b.Func) bool { return isAccessor(f) && !index.needsAccessor(obj, f) })
}

// takesFromPool reports whether f has no parameters, and is one statement that gets a value from a sync.Pool.
func (index *PackageIndex) takesFromPool(f *b.Func) bool {
	return f.Object.Signature().Params().Len() == 0 && funcSet{index.pkg.Info, []*b.Func{f}}.isSingleCallOf("sync.Get")
}

// takesType reports whether fn has a parameter of the type obj, or a slice of them.
func takesType(fn *types.Func, obj *types.TypeName) bool {
	for param := range fn.Signature().Params().Variables() {
		t := param.Type()
		if slice, ok := t.(*types.Slice); ok {
			t = slice.Elem()
		}
		if b.NameOf(t) == obj {
			return true
		}
	}
	return false
}

// FindProtobufMessage reports whether t is a generated message, whose unexported fields are caches that may be zero.
func FindProtobufMessage(t *types.Named) (Evidence, bool) {
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		if _, isTagged := reflect.StructTag(fields.Tag(i)).Lookup("protobuf"); isTagged && fields.Field(i).Exported() && gotype.HasMethod(types.NewPointer(t), "ProtoMessage") {
			return protobufMessage.Explainf(t.Obj().Pos(), "%s has protobuf tags and a method ProtoMessage", t.Obj().Name()), true
		}
	}
	return Evidence{}, false
}

// FindInvariant reports whether the parts of t must agree although all are exported, so that only its constructors give valid values.
func (index *PackageIndex) FindInvariant(t *types.Named, constructors []*b.Func) (Evidence, bool) {
	if evidence, ok := index.findForeignInvariant(t); ok {
		return evidence, true
	}
	for _, f := range constructors {
		if reason := explainInvariant(f, t); reason != "" {
			return constructorInvariant.Explainf(f.Object.Pos(), "%s %s", f.Name(), reason), true
		}
	}
	return index.findComputedStruct(t, constructors)
}

// explainInvariant returns how the constructor f shows that the parts of t must agree, or "".
func explainInvariant(f *b.Func, t *types.Named) string {
	validates := f.Object.Signature().Results().Len() > 1 || len(f.Summary.Panics) > 0
	switch {
	case f.Object.Signature().Recv() != nil || b.Is[*types.Basic](t):
	case constructorName.MatchString(f.Object.Name()):
		if validates {
			return "is named as a constructor, and can reject its arguments"
		}
		if !isFlat(t) {
			return "is named as a constructor, and the type holds references"
		}
	case f.Summary.ResultOrigin.Inputs != 0: // a lookup with a default
	case b.Is[*types.Slice](t) && !validates: // what a function parses may be anything
		return "builds the slice, which may have a layout"
	case b.Is[*types.Struct](t) && !isPlainData(t, nil):
		return "builds the struct, which has links, kinds or behaviour"
	}
	return ""
}

// isFlat reports whether t is made of numbers, strings and booleans alone.
func isFlat(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return true
	case *types.Array:
		return isFlat(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return !isFlat(field.Type()) })
	}
	return false
}

// isPlainData reports whether t is a tree of values in which no part says what
// the others must be, as a link to another node or a named kind does.
func isPlainData(t types.Type, outer []types.Type) bool {
	if slices.Contains(outer, t) || isFlat(t) || b.TypeName(t) == "time.Time" {
		return true
	}
	outer = append(slices.Clip(outer), t)
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return isPlainData(b.Pointee(t.Elem()), outer)
	case *types.Pointer:
		return !slices.Contains(outer, t.Elem()) && isPlainData(t.Elem(), outer)
	case *types.Interface:
		return t.Empty()
	case *types.Map:
		return isPlainData(t.Key(), outer) && isPlainData(t.Elem(), outer)
	case *types.Struct:
		return !b.HasPrivateState(t) && !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool {
			isKind := b.NameOf(field.Type()) != nil && b.TypeOf(field.Type()).Integer() && b.TypeName(field.Type()) != "time.Duration"
			return isKind || !isPlainData(field.Type(), outer)
		})
	}
	return false
}

// FindInitializer returns the exported method that turns the zero value of a type into a valid one, or nil.
func FindInitializer(methods []*b.Func) (*b.Func, Evidence) {
	for _, f := range methods {
		if initializerName.MatchString(f.Object.Name()) && b.IsPointer(f.Object.Signature().Recv().Type()) && slices.Contains(f.Summary.Mutated, 0) {
			return f, initMethod.Explainf(f.Object.Pos(), "%s changes its receiver, and no function returns one", f.Name())
		}
	}
	return nil, Evidence{}
}

// TypeFacts are what FindUsableZeroValue needs to know about a type.
type TypeFacts struct {
	// Producers are the functions that return it, whether or not tests call them.
	Producers []*b.Func
	Methods   []*b.Func
	// HasOtherSetup is set if tests call a constructor, or if a file that is not built here may have one or an Init method.
	HasOtherSetup bool
	// IsStateful is set if a method changes its receiver.
	IsStateful bool
}

// FindUsableZeroValue reports whether the zero value of a type that is not drawn field by field is valid.
func (index *PackageIndex) FindUsableZeroValue(n *b.Named, facts TypeFacts) (Evidence, bool) {
	pos := n.Object.Pos()
	if zeroValuePhrase.MatchString(n.Doc) {
		sentences := splitParagraph(n.Doc)
		i := max(0, slices.IndexFunc(sentences, zeroValuePhrase.MatchString))
		return documentedZeroValue.Quote(pos, sentences[i]), !zeroValueDenial.MatchString(n.Doc)
	}
	isInitializer := func(f *b.Func) bool {
		return f.Object.Name() == "Init" || f.Object.Name() == "init" && f.Object.Signature().Params().Len() > 0
	}
	hasBuilder := slices.ContainsFunc(facts.Producers, func(f *b.Func) bool { return !isAccessor(f) })
	if facts.HasOtherSetup || hasBuilder || slices.ContainsFunc(facts.Methods, isInitializer) {
		return Evidence{}, false
	}
	// If the package ever sets fields when it makes one, the zero value may lack them.
	if index.hasNonEmptyLiteral(n.Object) && !(isFlat(n.Object.Type()) && facts.IsStateful) {
		return Evidence{}, false
	}
	return usableZeroValue.Explainf(pos, "%s has no constructor and no Init method", n.Object.Name()), true
}

func (index *PackageIndex) hasNonEmptyLiteral(obj *types.TypeName) bool {
	for _, file := range index.pkg.Files {
		if file.Test {
			continue
		}
		for node := range ast.Preorder(file.Syntax) {
			if literal, ok := node.(*ast.CompositeLit); ok && len(literal.Elts) > 0 && b.NameOf(index.pkg.Info.TypeOf(literal)) == obj {
				return true
			}
		}
	}
	return false
}
