package infer

import (
	"github.com/randgen/randgen/internal/gotype"
)

var (
	hashRule       = &Rule{"hash-method", "a type has both Equal and Hash or Checksum, so equal values have equal hashes"}
	saltedHashRule = &Rule{"salted-hash", "the documentation says that the hash depends on more than Equal does"}

	saltedTopic = newTopic(`salt|seed|nonce|random|different hash|representation|internal|address|identity|ignor`)
)

// findHashConsistency claims, for the method Equal, that the values that it accepts have the same hash.
func (p *Package) findHashConsistency(f *Target) []*Agreement {
	isEquality := isOneOf(f.Object.Name(), "Equal", "Equals", "Eq") && f.IsMethod() && len(f.Inputs) == 2 && f.ReturnsOnly(gotype.IsBool)
	if !isEquality || !gotype.SameBase(f.Inputs[0].Type(), f.Inputs[1].Type()) {
		return nil
	}
	hash := p.findPeer(f, "Hash", "HashCode", "Hash64", "Hash32", "Checksum", "Fingerprint")
	if hash == nil || len(hash.Inputs) != 1 || len(hash.Outputs()) != 1 || gotype.IsBehavior(hash.Results[0].Type()) {
		return nil
	}
	a := newAgreement("hash", f, hashRule.Explainf(hash.Object.Pos(), "%s is beside %s", hash.Name(), f.Name()))
	in := listInputs(f, 0)
	claim := a.claimf(newCall("got", hash, in[0]).result(0), newCall("want", hash, in[1]).result(0), "Values for which %s holds have the same %s", f.Name(), hash.Object.Name())
	claim.Conditions = []Value{newCall("isEqual", f, in...).result(0)}
	a.Domain.Valid = true
	if p.runsOnPointer(f) {
		a.Site = OnEarlierStates
	}
	a.rejectIfDocumented(saltedHashRule, saltedTopic, hash)
	return []*Agreement{a}
}
