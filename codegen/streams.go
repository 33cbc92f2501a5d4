package codegen

import (
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
)

// The methods of the runtime's Reader and Writer, and of a bytes.Buffer.
var (
	readerMethods = []string{
		"Read([]uint8)(int,error)", "ReadByte()(uint8,error)", "UnreadByte()(error)", "ReadRune()(int32,int,error)",
		"UnreadRune()(error)", "ReadAt([]uint8,int64)(int,error)", "Seek(int64,int)(int64,error)", "Close()(error)",
	}
	writerMethods = []string{"Write([]uint8)(int,error)", "WriteByte(uint8)(error)", "WriteString(string)(int,error)", "Close()(error)"}
	bufferMethods = slices.Concat(readerMethods[:5], writerMethods[:3], []string{"WriteRune(int32)(int,error)", "String()(string)", "Len()(int)",
		"WriteTo(io.Writer)(int64,error)", "ReadFrom(io.Reader)(int64,error)"})
	// duplexMethods are those of a connection, in which what is written is not what is read. So it cannot seek.
	duplexMethods = slices.Concat(readerMethods[:5], []string{writerMethods[0], "Close()(error)"})
)

// satisfies reports whether a type with the given methods implements iface.
func satisfies(methods []string, iface *types.Interface) bool {
	list := func(vars *types.Tuple) string {
		var names []string
		for v := range vars.Variables() {
			names = append(names, strings.NewReplacer("byte", "uint8", "rune", "int32").Replace(boundaries.TypeName(v.Type())))
		}
		return "(" + strings.Join(names, ",") + ")"
	}
	for m := range iface.Methods() {
		if !slices.Contains(methods, m.Name()+list(m.Signature().Params())+list(m.Signature().Results())) {
			return false
		}
	}
	return iface.NumMethods() > 0
}

// streamFor returns the runtime's reader or writer if it can stand for t, or nil.
func (s *Suite) streamFor(t types.Type) types.Type {
	iface, ok := t.Underlying().(*types.Interface)
	if !ok {
		return nil
	}
	runtime := types.NewPackage(s.opts.PropPath, "prop")
	stream := func(name string, fields ...*types.Var) types.Type {
		return types.NewPointer(types.NewNamed(types.NewTypeName(0, runtime, name, nil), types.NewStruct(fields, nil), nil))
	}
	switch {
	case satisfies(readerMethods, iface):
		return stream("Reader", types.NewField(0, runtime, boundaries.StreamData, types.NewSlice(types.Universe.Lookup("byte").Type()), false))
	case satisfies(writerMethods, iface):
		return stream("Writer")
	}
	return s.findConnType(t)
}

// isRuntimeType reports whether t is a type of package prop, or a pointer to one.
func (s *Suite) isRuntimeType(t types.Type) bool {
	obj := boundaries.NameOf(t)
	return obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == s.opts.PropPath
}

func (s *Suite) isWriter(t types.Type) bool {
	return s.isRuntimeType(t) && boundaries.NameOf(t).Name() == "Writer"
}
