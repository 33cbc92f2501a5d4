package prop_test

import (
	"testing"

	"github.com/randgen/randgen/prop"
)

func TestDigestOfEmptyText(t *testing.T) {
	expected := prop.Digest[uint64]([]byte(nil))
	if actual := prop.Digest[uint64]([]byte{}); actual != expected {
		t.Errorf("the digest of an empty slice is %#x, expected %#x as for a nil slice", actual, expected)
	}
	if prop.Digest[uint64]([]byte{0}) == expected {
		t.Error("a zero byte has the digest of a nil slice")
	}
}
