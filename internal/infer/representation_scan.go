package infer

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var scannedTextRule = &Rule{"scanned-text", "a sql.Scanner has cases for string and []byte, in either of which a driver may deliver a text column"}

// findScannedText claims, for the method String, that Scan takes that text as a []byte if it takes it as a string.
func (p *Package) findScannedText(f *Target) []*Agreement {
	if !f.IsMethod() || f.Object.Name() != "String" || len(f.Inputs) != 1 || !f.ReturnsOnly(gotype.IsString) {
		return nil
	}
	scan := p.findPeer(f, "Scan")
	if scan == nil || len(scan.Inputs) != 2 || !isEmptyInterface(scan.Inputs[1].Type()) || !scan.ReturnsOnly(boundaries.IsError) || !boundaries.IsPointer(scan.Inputs[0].Type()) {
		return nil
	}
	src := p.bodyOf(scan.Func)
	hasCase := func(t types.Type) bool {
		return hasNode(src, func(clause *ast.CaseClause) bool {
			return slices.ContainsFunc(clause.List, func(e ast.Expr) bool { return types.Identical(src.info.TypeOf(e), t) })
		})
	}
	if !hasCase(types.Typ[types.String]) || !hasCase(gotype.Bytes) || p.needsConstructor(Coder{Target: scan}) {
		return nil
	}
	a := newAgreement("representation", f, scannedTextRule.Explainf(scan.Object.Pos(), "%s has cases for string and []byte", scan.Name()))
	text := newCall("text", f, listInputs(f, 0)...).result(0)
	fromString := newCall("want", scan, &Zero{scan.Inputs[0].Type()}, Conversion{text, types.Typ[types.String]})
	fromBytes := newCall("got", scan, &Zero{scan.Inputs[0].Type()}, Conversion{text, gotype.Bytes})
	conditions := []Value{fromString.succeeded()}
	a.claimf(fromBytes.succeeded(), Literal{true}, "%s takes the same text as a string and as a []byte", scan.Name()).Conditions = conditions
	a.claimf(fromBytes.argumentAfter(0), fromString.argumentAfter(0), "%s takes the same text as a string and as a []byte", scan.Name()).Conditions = conditions
	a.Domain.Valid = true
	return []*Agreement{a}
}
