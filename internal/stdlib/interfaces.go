package stdlib

import (
	"go/types"
	"strings"
)

// An InterfaceMethod is a method whose contract the standard library documents.
type InterfaceMethod struct {
	// Interface is the qualified name of the interface that declares it.
	Interface string
	signature string
}

// interfaceMethods holds the methods by name.
var interfaceMethods = map[string]InterfaceMethod{
	"Read":        {"io.Reader", "[]byte -> int error"},
	"ReadAt":      {"io.ReaderAt", "[]byte int64 -> int error"},
	"ReadFrom":    {"io.ReaderFrom", "io.Reader -> int64 error"},
	"Write":       {"io.Writer", "[]byte -> int error"},
	"WriteAt":     {"io.WriterAt", "[]byte int64 -> int error"},
	"WriteString": {"io.StringWriter", "string -> int error"},
	"WriteTo":     {"io.WriterTo", "io.Writer -> int64 error"},
	"Seek":        {"io.Seeker", "int64 int -> int64 error"},

	"Len":  {"sort.Interface", "-> int"},
	"Less": {"sort.Interface", "int int -> bool"},
	"Swap": {"sort.Interface", "int int ->"},

	"Sum":       {"hash.Hash", "[]byte -> []byte"},
	"Reset":     {"hash.Hash", "->"},
	"Size":      {"hash.Hash", "-> int"},
	"BlockSize": {"hash.Hash", "-> int"},
	"Sum32":     {"hash.Hash32", "-> uint32"},
	"Sum64":     {"hash.Hash64", "-> uint64"},
}

// FindInterfaceMethod returns the standard method that has the given name and signature, which may be nil.
func FindInterfaceMethod(name string, signature *types.Signature) (InterfaceMethod, bool) {
	method, ok := interfaceMethods[name]
	if !ok || signature == nil || signature.Variadic() {
		return InterfaceMethod{}, false
	}
	var words []string
	addTypes := func(vars *types.Tuple) {
		for v := range vars.Variables() {
			words = append(words, strings.ReplaceAll(types.Unalias(v.Type()).String(), "uint8", "byte"))
		}
	}
	addTypes(signature.Params())
	words = append(words, "->")
	addTypes(signature.Results())
	return method, strings.Join(words, " ") == method.signature
}
