package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var byteFIFORule = &Rule{"byte-fifo", "a type that is named or described as a buffer has Write and Read, and wraps no other stream"}

var (
	byteFIFOTopic      = newTopic(`fifo|ring ?buf|circular|(?:byte|bytes) (?:queue|buffer)|(?:queue|buffer) of bytes`)
	byteTransformTopic = newTopic(`compress|crypt|encod|decod|fram(?:e|ing)|packet|datagram|message|record|line|checksum|replay|broadcast|bits?\b`)
	byteTotalTopic     = newTopic(`capacity|maximum|total|ever\b|allocated|underlying|entire|whole|including`)
	byteOverwriteTopic = newTopic(`overwrit|evict|(?:drop|discard)\w* (?:the )?old`)
)

// A ByteFIFO describes a buffer from which Read takes the bytes that Write has stored.
type ByteFIFO struct {
	// Writes take a []byte or a string, and return a count and an error.
	Writes []*Target
	Read   *Target
	// WriteByte, ReadByte and Bytes may be nil.
	WriteByte, ReadByte, Bytes *Target
	// Discards take a count, and drop the oldest bytes. There are none without a Size.
	Discards []*Target
	// Peek takes a count and returns some of the oldest bytes. It may be nil.
	Peek *Target
	// Overwrites is set if a full buffer may drop its oldest bytes. Size is then set.
	Overwrites bool
	// Blocks is set if a call may wait for data or for room.
	Blocks bool
}

// matchByteFIFO reports whether the machine resembles a buffer of bytes.
func (x *containerSearch) matchByteFIFO() bool {
	transfers := func(f *Target) bool {
		return len(f.Params()) == 1 && boundaries.IsText(f.Params()[0].Type()) && !f.IsVariadic() && x.mutatesReceiver(f) &&
			len(f.Results) == 2 && types.Identical(f.Results[0].Type(), gotype.Int) && f.ReturnsError()
	}
	isByte := func(t types.Type) bool { return types.Identical(t, types.Typ[types.Byte]) }
	first := func(match func(*Target) bool, name string) *Target { return append(x.findMethods(match, name), nil)[0] }
	obj := x.Machine.Object
	fifo := &ByteFIFO{
		Writes: x.findMethods(transfers, "write", "write string"),
		Read:   first(transfers, "read"),
		WriteByte: first(func(f *Target) bool {
			return takesElement(types.Typ[types.Byte])(f) && f.ReturnsOnly(boundaries.IsError)
		}, "write byte"),
		ReadByte: first(func(f *Target) bool {
			return len(f.Params()) == 0 && len(f.Results) == 2 && isByte(f.Results[0].Type()) && f.ReturnsError()
		}, "read byte"),
	}
	isNamed := hasWord(obj.Name(), "buffer", "buf", "ring", "ringbuffer", "fifo", "queue", "pipe") || byteFIFOTopic.matches(x.doc)
	if len(fifo.Writes) == 0 || fifo.Read == nil || !isNamed {
		return false
	}
	x.cite(byteFIFORule.Explainf(obj.Pos(), "%s stores bytes with %s and returns them with Read", obj.Name(), fifo.Writes[0].Object.Name()))
	src := x.reachableFrom(fifo.Writes[0].Func, fifo.Read.Func)
	wrapsStream := slices.ContainsFunc(src.fieldsUsed(), func(field *types.Var) bool {
		return types.IsInterface(field.Type()) && (gotype.HasMethod(field.Type(), "Read") || gotype.HasMethod(field.Type(), "Write"))
	})
	switch keyword := byteTransformTopic.findAffirmed(nameToProse(obj.Name()), fifo.Read.Doc); {
	case keyword != "":
		x.reject(transformsRule.explainKeyword(obj, keyword))
	case wrapsStream || gotype.HasMethod(x.Machine.Type, "Seek"):
		x.reject(transformsRule.Explainf(obj.Pos(), "%s wraps another stream, or acts like a file", obj.Name()))
	case x.hasConcurrentWriter(src):
		x.reject(transformsRule.Explainf(obj.Pos(), "the contents depend on a goroutine"))
	default:
		x.completeByteFIFO(fifo, src)
	}
	return true
}

func (x *containerSearch) completeByteFIFO(fifo *ByteFIFO, src funcSet) {
	x.Bytes = fifo
	showsUnread := func(f *Target) *Target {
		if f == nil || byteTotalTopic.matchesAffirmed(splitSentences(f.Doc + "\n\n.")[0]) || x.mutatesReceiver(f) {
			return nil
		}
		return f
	}
	x.Size = showsUnread(x.findGetter(gotype.IsInteger, "Len", "Length", "Buffered", "Readable"))
	fifo.Bytes = showsUnread(x.findGetter(gotype.IsBytes, "Bytes"))
	fifo.Blocks = src.blocks()
	takesCount := func(f *Target) bool {
		return len(f.Params()) == 1 && gotype.IsInteger(f.Params()[0].Type()) && !x.reachableFrom(f.Func).blocks()
	}
	if x.Size != nil {
		fifo.Discards = x.findMethods(takesCount, "discard", "skip", "consume", "next")
	}
	returnsOldest := func(f *Target) bool {
		return takesCount(f) && len(f.Outputs()) == 1 && gotype.IsBytes(f.Results[0].Type()) && !x.mutatesReceiver(f)
	}
	fifo.Peek = append(x.findMethods(returnsOldest, "peek"), nil)[0]
	if keyword := byteOverwriteTopic.findAffirmed(x.doc, fifo.Writes[0].Doc); keyword != "" {
		fifo.Overwrites = true
		evidence := overwriteRule.explainKeyword(x.Machine.Object, keyword)
		if x.Size == nil {
			x.reject(evidence)
			return
		}
		x.cite(evidence)
	}
	x.checkInitialContents()
}
