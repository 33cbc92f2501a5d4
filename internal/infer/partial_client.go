package infer

import (
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// The constructor of an API client often has an effect only because it stores an HTTP client that
// uses the network. A literal with a drawn one serves the methods that send requests through that field.

// A PartialField is a field that the literal of a PartialReceiver sets.
type PartialField struct {
	*types.Var
	Kind PartialFieldKind
	// Fields are those of a NestedLiteral.
	Fields []PartialField
}

// A PartialFieldKind says which value a PartialField gets.
type PartialFieldKind uint8

// The kinds of PartialField.
const (
	EmptyMap      PartialFieldKind = iota
	DrawnClient                    // a *http.Client with a drawn transport
	BaseURL                        // a string with the URL of a server
	NestedLiteral                  // a pointer to a struct of the package that holds a DrawnClient
)

func isHTTPClient(t types.Type) bool { return b.TypeName(t) == "*net/http.Client" }

// holdsHTTPClient reports whether t is, or points to, a struct with a field of type *http.Client.
func holdsHTTPClient(t types.Type) bool {
	return slices.ContainsFunc(gotype.Fields(t), func(field *types.Var) bool { return isHTTPClient(field.Type()) })
}

// addClientField makes field valid if the struct owner needs it to send requests, and a literal can set it.
func (r *PartialReceiver) addClientField(owner types.Type, field *types.Var) {
	switch {
	case isHTTPClient(field.Type()):
		r.Fields = append(r.Fields, PartialField{Var: field, Kind: DrawnClient})
	case gotype.IsString(field.Type()) && holdsHTTPClient(owner):
		if hasWord(field.Name(), "url", "uri", "endpoint") {
			r.Fields = append(r.Fields, PartialField{Var: field, Kind: BaseURL})
		}
	default:
		nested := r.findNestedClient(owner, field)
		if nested == nil {
			return
		}
		r.Fields = append(r.Fields, PartialField{field, NestedLiteral, nested.Fields})
	}
	r.validFields[field] = true
}

// findNestedClient returns the literal for field if that points to a struct of the package
// which holds an HTTP client, and of which all fields are valid. Otherwise it returns nil.
func (r *PartialReceiver) findNestedClient(owner types.Type, field *types.Var) *PartialReceiver {
	named, isNamed := b.Pointee(field.Type()).(*types.Named)
	// An owner that holds a client has no nested one, which bounds the recursion.
	if !isNamed || !b.IsPointer(field.Type()) || named.Obj().Pkg() != r.object.Pkg() || !holdsHTTPClient(named) || holdsHTTPClient(owner) {
		return nil
	}
	nested := r.index.FindPartialReceiver(named)
	if nested == nil || slices.ContainsFunc(gotype.Fields(named), func(part *types.Var) bool { return !nested.validFields[part] }) {
		return nil
	}
	return nested
}
