package analyzer

import (
	"reflect"
	"testing"

	b "github.com/randgen/randgen/boundaries"
)

func TestEncodingSharesTerms(t *testing.T) {
	term := b.New(b.Mul, b.IntType, b.Opaque(b.IntType), b.Int(3))
	encodeResults := func(count int) Encoded[Fact] {
		fact := &Fact{Summary: &b.Summary{Tokens: []string{"\xff"}}, Value: term}
		for range count {
			fact.Summary.Results = append(fact.Summary.Results, b.New(b.Sum, b.IntType, term, b.Int(1)))
		}
		encoded := encodeFact(fact)
		if decoded := encoded.Decode(); !reflect.DeepEqual(decoded, fact) {
			t.Errorf("decoded %+v, expected %+v", decoded.Summary, fact.Summary)
		}
		return encoded
	}
	if one, many := len(encodeResults(1)), len(encodeResults(101)); many-one > 100*10 {
		t.Errorf("100 repeats of a term take %d bytes, expected at most 10 each", many-one)
	}
}
