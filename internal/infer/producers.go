package infer

import (
	"go/ast"
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// The rules for inputs that only another part of the program, or a peer, produces.
var (
	suppliedField = &Rule{"supplied-field", "a field that its producer always sets is not nil if only a helper checks for that"}
	peerMessage   = &Rule{"peer-message", "a call of panic is no failure in a type that handles the messages of a protocol, which peers follow"}

	// deliveredTypes are those of the values that a server gives to a handler.
	deliveredTypes = []string{"*net/http.Request", "*net/http.Response", "net/http.ResponseWriter", "context.Context", "net.Conn"}
)

// FindSuppliedField reports whether x, a subject of c, is a field that no real producer leaves nil.
func (index *PackageIndex) FindSuppliedField(c *Callable, x *b.Term) (Evidence, bool) {
	if x.Op != b.Field || x.Root() == nil {
		return Evidence{}, false
	}
	field, owner := c.findField(x), b.NameOf(c.findSubjectType(x.Args[0]))
	switch {
	case field == nil || owner == nil || !b.IsNilable(field.Type()) || b.NameOf(field.Type()) == owner:
	case slices.Contains(deliveredTypes, b.TypeName(field.Type())):
		return suppliedField.Explainf(field.Pos(), "%s is a %s, which a server always supplies", field.Name(), types.TypeString(field.Type(), (*types.Package).Name)), true
	case index.isAlwaysInjected(owner, field):
		return suppliedField.Explainf(field.Pos(), "every literal of %s sets %s to a parameter", owner.Name(), field.Name()), true
	}
	return Evidence{}, false
}

// isAlwaysInjected reports whether the package has literals of owner, and each sets field to a parameter of its function.
// A field with a tag does not count, since a decoder may leave it nil.
func (index *PackageIndex) isAlwaysInjected(owner *types.TypeName, field *types.Var) bool {
	position := slices.Index(gotype.Fields(owner.Type()), field)
	if position < 0 || owner.Type().Underlying().(*types.Struct).Tag(position) != "" {
		return false
	}
	hasLiteral := false
	for _, f := range index.funcs {
		src := funcSet{index.pkg.Info, []*b.Func{f}}
		for literal := range nodesOf[*ast.CompositeLit](src) {
			if b.NameOf(src.info.TypeOf(literal)) != owner {
				continue
			}
			value := src.findFieldValue(literal, field)
			if !isNode[*ast.Ident](value) || !src.refersTo(value, b.Inputs(f.Object)...) {
				return false
			}
			hasLiteral = true
		}
	}
	return hasLiteral
}

// FindPeerMessages reports whether a method of l changes its receiver as a message from a peer says.
// The state that an invalid message leaves may make any later call panic.
func FindPeerMessages(l *Lifecycle) (Evidence, bool) {
	for _, method := range l.Methods {
		if !method.Mutates(0) || !startsWithWord(method.Object.Name(), "step", "handle", "receive", "recv", "process", "deliver", "on") {
			continue
		}
		for _, t := range method.InputTypes[1:] {
			named, isNamed := b.Pointee(t).(*types.Named)
			if isNamed && isPeerMessage(named) {
				return peerMessage.Explainf(method.Object.Pos(), "%s takes a %s", method.Name(), named.Obj().Name()), true
			}
		}
	}
	return Evidence{}, false
}

// isPeerMessage reports whether t is a protocol buffer message, or a struct that is named as a message and has a sender.
func isPeerMessage(t *types.Named) bool {
	_, isProtobuf := FindProtobufMessage(t)
	hasSender := slices.ContainsFunc(gotype.Fields(t), func(field *types.Var) bool { return hasWord(field.Name(), "from", "sender", "peer") })
	return isProtobuf || hasSender && hasWord(t.Obj().Name(), "message", "msg", "packet")
}
