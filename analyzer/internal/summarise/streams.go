package summarise

import (
	"go/types"
	"strconv"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

// A reader is modelled as its data and a position in them, so that a boundary
// on what was read is one on the data that a test supplies.

// stream handles the std functions and methods that read, and returns nil for others.
func (f *frame) stream(name string, method bool, args []*b.Term) []*b.Term {
	if len(args) == 0 {
		return nil
	}
	r := unbox(args[0])
	last := args[len(args)-1]
	switch name {
	case "NewReader", "NewReaderSize", "NewBuffer", "NewBufferString", "LimitReader":
		if !r.Type.Textual() {
			return one(r)
		}
		whole := withField(b.ZeroOf(b.Type{}), b.StreamData, f.resolve(r, 2, true))
		return one(addressOf(f.allocate(whole, false)))
	case "ReadByte":
		return one(b.New(b.Elem, b.ByteType, f.take(r, b.Int(1)), b.Int(0)))
	case "ReadRune":
		return one(b.New(b.Elem, b.RuneType, f.take(r, b.Int(1)), b.Int(0)))
	case "ReadAll":
		return one(f.copyOf(f.take(r, nil), b.BytesType))
	case "Peek":
		data, position := f.cursor(r)
		return one(b.New(b.Slice, b.BytesType, data, f.read(position), b.Plus(f.read(position), last)))
	case "ReadString", "ReadBytes", "ReadSlice":
		f.token(b.Token(b.Equal(b.Opaque(b.ByteType), last)))
		rest := f.take(r, b.Opaque(b.IntType))
		return one(rest)
	case "Read", "ReadFull", "ReadAtLeast":
		if name == "Read" && !method {
			return f.readBinary(r, args[1], last)
		}
		if len(args) < 2 || !args[1].Type.Textual() {
			return nil
		}
		buf := args[1]
		read := f.take(r, b.Length(buf))
		if f.overwrite(buf); buf.Op == b.Slice && buf.Args[0].Op == b.Addr && buf.Args[1].Is(b.Int(0)) && buf.Args[0].Has(b.HasMemory) {
			f.write(buf.Args[0].Args[0], read)
		}
		return one(b.Opaque(b.IntType))
	}
	return nil
}

// cursor returns the data of the reader r, and the place of its position.
func (f *frame) cursor(r *b.Term) (data, position *b.Term) {
	whole := b.New(b.Deref, b.Type{}, r)
	return f.read(b.Labelled(b.Field, b.BytesType, b.StreamData, whole)), b.Labelled(b.Field, b.IntType, b.StreamPosition, whole)
}

// take reads the next n bytes, or all of them if n is nil.
func (f *frame) take(r, n *b.Term) *b.Term {
	data, position := f.cursor(r)
	from, to := f.read(position), b.Length(data)
	if n != nil {
		to = b.Plus(from, n)
		f.traced(b.Index, b.Less(b.Length(data), to))
	}
	f.change(r)
	f.write(position, to)
	return b.New(b.Slice, b.BytesType, data, from, to)
}

// readBinary handles binary.Read.
func (f *frame) readBinary(r, order, into *b.Term) []*b.Term {
	pointer, ok := f.boxed[into.Text].(*types.Pointer)
	if into.Op != b.Boxed || into.Args[0].Op != b.Addr || !ok {
		f.take(r, b.Opaque(b.IntType))
		return nil
	}
	data, position := f.cursor(r)
	value, size := f.decode(pointer.Elem(), data, f.read(position), order.Text)
	f.take(r, size)
	f.store(into.Args[0].Args[0], value)
	return one(b.Opaque(b.Type{}))
}

// decode returns the value of type t that data holds at a position, and its size.
func (f *frame) decode(t types.Type, data, at *b.Term, order string) (value, size *b.Term) {
	switch kind := f.kind(t); {
	case kind.Integer():
		return word(data, at, kind, order), b.Int(int64(kind.Width / 8))
	case kind.Number():
		return b.Opaque(kind), b.Int(int64(kind.Width / 8))
	case kind.Kind == b.BoolKind:
		return b.Opaque(kind), b.Int(1)
	case kind.Kind == b.ArrayKind && kind.Textual():
		return b.New(b.Slice, kind, data, at, b.Plus(at, b.Int(kind.Count))), b.Int(kind.Count)
	}
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return b.Opaque(f.kind(t)), b.Opaque(b.IntType)
	}
	value, size = b.Opaque(b.Type{}), b.Int(0)
	for field := range fields.Fields() {
		part, n := f.decode(field.Type(), data, b.Plus(at, size), order)
		value, size = withField(value, field.Name(), part), b.Plus(size, n)
	}
	return value, size
}

// byteOrder handles the methods of binary.BigEndian and binary.LittleEndian.
func (f *frame) byteOrder(fn *types.Func, args []*b.Term) []*b.Term {
	verb, size, _ := strings.Cut(fn.Name(), "Uint")
	width, err := strconv.Atoi(size)
	if err != nil {
		return nil
	}
	buf, length := args[1], b.Int(int64(width/8))
	if verb == "Append" {
		return one(appended(buf, length))
	}
	f.index(b.Indexes, b.Plus(length, b.Int(-1)), b.Length(buf))
	if verb == "Put" {
		return nil
	}
	return one(f.read(word(buf, b.Int(0), b.Type{Kind: b.UnsignedKind, Width: uint8(width)}, b.Receiver(fn).Name())))
}

func word(seq, at *b.Term, typ b.Type, order string) *b.Term {
	switch {
	case typ.Width == 8:
		return b.New(b.Convert, typ, b.New(b.Elem, b.ByteType, seq, at))
	case strings.Contains(order, "bigEndian"):
		return b.Numbered(b.Word, typ, b.BigEndian, seq, at)
	}
	return b.Numbered(b.Word, typ, b.LittleEndian, seq, at)
}
