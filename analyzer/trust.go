package analyzer

import (
	"go/types"

	"github.com/randgen/randgen/analyzer/internal/effects"
)

// Trust applies where a package imports a fact. So the facts of a dependency are the same for all its users, as go vet requires.

func (u *Unit) trusts(pkg *types.Package) bool {
	return u.IsTrusted != nil && pkg != nil && u.IsTrusted(pkg.Path())
}

// applyTrust returns the fact, which may be nil, about an object of pkg as this package is to see it.
func (u *Unit) applyTrust(pkg *types.Package, fact *effects.Fact) *effects.Fact {
	if fact == nil || !u.trusts(pkg) {
		return fact
	}
	return fact.Trust()
}

// importPackageFact is ImportedPackage with trust applied.
func (u *Unit) importPackageFact(pkg *types.Package) *PackageFact {
	fact := u.ImportedPackage(pkg)
	if fact == nil || !u.trusts(pkg) {
		return fact
	}
	return fact.Trust()
}
