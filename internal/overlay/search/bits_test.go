package search

import (
	"encoding/binary"
	"hash/crc32"
	"testing"
)

func TestEliminationInvertsACRC(t *testing.T) {
	crc := func(n uint64) uint64 {
		return uint64(crc32.ChecksumIEEE(binary.BigEndian.AppendUint32(nil, uint32(n))))
	}
	var flips []flip
	for bit := range 32 {
		flips = append(flips, flip{mask: 1 << bit, effect: crc(1<<bit) ^ crc(0)})
	}
	chosen, ok := eliminate(flips, crc(0)^crc(0xfeedface))
	var input uint64
	for _, b := range chosen {
		input ^= b.mask
	}
	if !ok || input != 0xfeedface {
		t.Errorf("got %#x, %t", input, ok)
	}
	if _, ok := eliminate(flips[:8], crc(0)^crc(0xfeedface)); ok {
		t.Error("one byte solved a checksum of four")
	}
}
