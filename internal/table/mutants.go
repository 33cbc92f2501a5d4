package table

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/overlay/trace"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/probe"
)

// listMutants returns the ways to move a comparison by one: its operator, and its limit.
func listMutants(n int, site *probe.Site) []trace.Mutant {
	if site.Equality && !site.Constant {
		return nil
	}
	flip := trace.Mutant{Site: n, Shift: -1, IsTie: true}
	if site.Op == token.LEQ || site.Op == token.GTR {
		flip.Shift = 1
	}
	switch {
	case site.Equality && isExactSize(site):
		return []trace.Mutant{{Site: n, Shift: 1}, flip, {Site: n, Shift: -1}}
	case site.Equality || site.Kind == wire.Text || gotype.IsTypeParam(site.Operands[0].Type):
		return []trace.Mutant{flip}
	}
	return []trace.Mutant{flip, {Site: n, Shift: -flip.Shift}}
}

// isExactSize reports whether site is a test such as len(id) != 36, whose neighbouring values mean something. Those of a character or an enum do not.
func isExactSize(site *probe.Site) bool {
	subject := site.Operands[0]
	isVariable := !strings.ContainsAny(subject.Text, " (")
	return !site.IsCase && isLimit(site.Operands[1]) && subject.Type == types.Typ[types.Int] && (site.IsLength || isVariable)
}

// nameMutantRow returns a name such as "len(name) at 255" for the row that kills a mutant.
func nameMutantRow(site *probe.Site, mutant trace.Mutant) string {
	subject, limit, isBelow := site.Operands[0], site.Operands[1], mutant.Shift > 0
	if subject.Value != nil {
		subject, limit, isBelow = limit, subject, !isBelow
	}
	relation := "above"
	switch {
	case site.Equality && site.Kind == wire.Text:
		relation = "is"
	case mutant.IsTie:
		relation = "at"
	case isBelow:
		relation = "below"
	}
	return subject.Text + " " + relation + " " + limit.Text
}

// formatMutant returns the comparison of g as its mutant makes it.
func (g *goal) formatMutant() string {
	x, y, op := g.site.Operands[0].Text, g.site.Operands[1].Text, g.site.Op
	// Adding to the first operand is subtracting from the second.
	sign := map[bool]string{true: "+1", false: "-1"}
	switch {
	case g.site.Equality && !g.Mutant.IsTie:
		conjunction := map[token.Token]token.Token{token.EQL: token.LOR, token.NEQ: token.LAND}[op]
		return fmt.Sprint(g.site.Text, " ", conjunction, " ", x, " ", op, " ", y, sign[g.Mutant.Shift < 0])
	case g.site.Equality:
		return fmt.Sprint(op == token.NEQ)
	case g.Mutant.IsTie:
		op = map[token.Token]token.Token{token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR}[op]
	case g.site.Operands[0].Value != nil:
		x += sign[g.Mutant.Shift > 0]
	default:
		y += sign[g.Mutant.Shift < 0]
	}
	return fmt.Sprint(x, " ", op, " ", y)
}
