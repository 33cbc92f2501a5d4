package analyzer

import (
	"bytes"
	"encoding/gob"
	"sync"
)

// An Encoded is a T as bytes, which only the same build of this program can decode.
// Importers hold facts so, because they look at few of them.
type Encoded[T Fact | PackageFact] []byte

// A codec is a gob stream on which the types have been defined already, since
// defining them for each fact would cost many times more than the fact.
type codec struct {
	sync.Mutex
	buffer  bytes.Buffer
	encoder *gob.Encoder
	decoder *gob.Decoder
}

// Package gob numbers types in order of first use, so this must be during initialization.
var factCodec = newCodec(new(packed[Fact]), new(packed[PackageFact]))

func newCodec(values ...any) *codec {
	c := new(codec)
	c.encoder = gob.NewEncoder(&c.buffer)
	c.decoder = gob.NewDecoder(&c.buffer)
	for _, value := range values {
		c.decode(c.encode(value), value)
	}
	return c
}

func (c *codec) encode(value any) []byte {
	c.Lock()
	defer c.Unlock()
	c.buffer.Reset()
	if err := c.encoder.Encode(value); err != nil {
		panic(err) // facts hold only types that gob supports
	}
	return bytes.Clone(c.buffer.Bytes())
}

func (c *codec) decode(encoded []byte, value any) {
	c.Lock()
	defer c.Unlock()
	c.buffer.Reset()
	c.buffer.Write(encoded)
	if err := c.decoder.Decode(value); err != nil {
		panic(err) // this program encoded it
	}
}

func encodeFact[T Fact | PackageFact](fact *T) Encoded[T] { return factCodec.encode(pack(fact)) }

// Decode returns the value, or nil if e is empty.
//
//randgen:skip the bytes must be those that this package has encoded
func (e Encoded[T]) Decode() *T {
	if len(e) == 0 {
		return nil
	}
	var p packed[T]
	factCodec.decode(e, &p)
	return p.unpack()
}
