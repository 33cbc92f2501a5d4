package infer

import (
	"go/types"
	"slices"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// Code may rightly assume that wide hashes of text, and generated identifiers, do not collide.
var (
	fakeHashRule       = &Rule{"fake-hash", "a method that is named as a hash of text returns distinct results for distinct arguments"}
	fakeIdentifierRule = &Rule{"fake-identifier", "a method such as NewID returns another result on each call"}
	hashFunctionRule   = &Rule{"hash-function", "a function value that hashes text, or derives a key from it, returns distinct results for distinct arguments"}

	hashWords = []string{"hash", "hasher", "sum32", "sum64", "checksum", "digest", "fingerprint"}
)

// minDigestBits is the width from which callers ignore collisions.
const minDigestBits = 32

// findDigestKind sets the Kind of m, which has no status, if it is a hash function or generates identifiers.
func (m *FakeMethod) findDigestKind() {
	name, sig := m.Func.Name(), m.Func.Signature()
	switch {
	case !returnsDigest(sig):
	case hasWord(name, hashWords...) && takesText(sig):
		m.Kind = ReturnsDigest
		m.cite(fakeHashRule, "is named as a hash, and takes text")
	case sig.Params().Len() == 0 && startsWithWord(name, "new", "generate", "next") && hasWord(name, "id", "uuid", "ulid"):
		m.Kind = ReturnsIdentifier
		m.cite(fakeIdentifierRule, "is named as a generator of identifiers")
	}
}

// FindHashFunction reports whether the function values of type t are hash functions. field is the one that holds them, or nil.
func FindHashFunction(t types.Type, field *types.Var) (Evidence, bool) {
	sig, isFunc := t.Underlying().(*types.Signature)
	if !isFunc || !returnsDigest(sig) || !takesText(sig) {
		return Evidence{}, false
	}
	result := sig.Results().At(0).Type()
	if field != nil && (hasWord(field.Name(), hashWords...) || b.IsText(result) && hasWord(field.Name(), "key", "id")) {
		return hashFunctionRule.Explainf(field.Pos(), "%s is named as a hash or a key", field.Name()), true
	}
	if sig.Params().Len() == 1 && gotype.IsUnsigned(result) {
		return hashFunctionRule.Explainf(sig.Params().At(0).Pos(), "the function maps text to an unsigned integer"), true
	}
	return Evidence{}, false
}

// returnsDigest reports whether the only result of sig is text or a wide integer.
func returnsDigest(sig *types.Signature) bool {
	if sig.Results().Len() != 1 {
		return false
	}
	result := sig.Results().At(0).Type()
	return gotype.IsString(result) || gotype.IsBytes(result) || gotype.IsInteger(result) && gotype.BitSize(result) >= minDigestBits
}

// takesText reports whether sig has a text parameter, and no others than text and integers.
// A hash of other keys still collides, which tests hash tables.
func takesText(sig *types.Signature) bool {
	params := slices.Collect(sig.Params().Variables())
	return slices.ContainsFunc(params, func(v *types.Var) bool { return b.IsText(v.Type()) }) &&
		!slices.ContainsFunc(params, func(v *types.Var) bool { return !b.IsText(v.Type()) && !gotype.IsInteger(v.Type()) })
}
