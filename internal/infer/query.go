package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	repeatedQueryRule = &Rule{"repeated-query", "a method that is named as a query writes to its receiver, as a cache or a lazy sort does"}

	queryName = regexp.MustCompile(`^(?:get )?(?:peek(?: \w+)?|has (?:next|prev|previous|more)|len|length|size|count|cardinality|string|estimate|sum(?:32|64)?|` +
		`quantile|percentile|median|mean|cdf|min|max|keys|values|marshal(?: \w+)?|to (?:bytes|array|slice|string))$`)
	// ambiguousName matches the names that also suit a method of a counter, a cursor, a generator or a builder.
	ambiguousName  = regexp.MustCompile(`^(?:len|length|size|count|string|min|max|keys|values|marshal(?: \w+)?)$`)
	consumingTopic = newTopic(`moves|records|generates|reset|clear|drain|consum|remov|advanc|increment|flush|since the last|finaliz|once`)
)

// maxQueryTests bounds the methods of one type that are called twice.
const maxQueryTests = 2

// findRepeatedQuery claims that what a query writes to its receiver does not change its next result.
func (p *Package) findRepeatedQuery(f *Target) []*Agreement {
	if !f.IsMethod() || !f.Mutates(0) || !slices.Contains(p.listWritingQueries(f), f) {
		return nil
	}
	a := newAgreement("reuse", f, repeatedQueryRule.Explainf(f.Object.Pos(), "%s writes to its receiver", f.Name()))
	first := &Snapshot{newCall("first", f, listInputs(f, 0)...).result(0)}
	claim := a.claimf(newCall("second", f, listInputs(f, 0)...).result(0), first, "A second call of %s returns the same as the first", f.Name())
	claim.Steps, claim.IsInexact = []Value{first}, true
	a.rejectIfDocumented(mergingRule, consumingTopic, f)
	return []*Agreement{a}
}

// listWritingQueries returns the first queries that write to the receiver of the method f.
func (p *Package) listWritingQueries(f *Target) (queries []*Target) {
	for _, method := range p.methods[f.receiverName()] {
		g := p.targetOf[method.Object]
		if g == nil || !g.Object.Exported() || !slices.Equal(g.Summary.Mutated, []int{0}) || !queryName.MatchString(nameToProse(g.Object.Name())) {
			continue
		}
		// The summary also counts a value that is passed to reflection as written.
		body := p.bodyOf(g.Func)
		if !body.calls("sort.", "slices.Sort") && !hasNode(body, func(s ast.Stmt) bool { return p.writesThrough(body, s, g.Object.Signature().Recv()) }) {
			continue
		}
		// A stream may have more data for a second call.
		isRepeatable := !gotype.Contains(g.Inputs[0].Type(), isStream) && !gotype.AnyContains(g.Params(), gotype.IsBehavior) && !g.SideEffects.Spawns
		// An operand can be the receiver itself, as in z.Sum(z, y).
		isReceiverType := func(t types.Type) bool { return boundaries.NameOf(t) == g.receiverName() }
		isRepeatable = isRepeatable && !gotype.AnyContains(g.Params(), isReceiverType)
		if isRepeatable && !p.isCommand(g) && len(g.Outputs()) > 0 && !holdsStream(g.Results[0].Type()) && !hidesStorage(g.Results[0].Type()) && len(queries) < maxQueryTests {
			queries = append(queries, g)
		}
	}
	return queries
}

// isCommand reports whether the method f has an ambiguous name, and is meant to change its receiver.
func (p *Package) isCommand(f *Target) bool {
	if !ambiguousName.MatchString(nameToProse(f.Object.Name())) {
		return false
	}
	if len(f.Params()) > 0 || hasWord(f.receiverName().Name(), "reader", "decoder", "parser", "scanner", "lexer", "cursor", "generator") {
		return true
	}
	body, receiver := p.bodyOf(f.Func), f.Object.Signature().Recv()
	// A cache is updated under a condition, or from other fields.
	return slices.ContainsFunc(f.Decl.Body.List, func(statement ast.Stmt) bool {
		switch s := statement.(type) {
		case *ast.IncDecStmt:
			return body.refersTo(s.X, receiver)
		case *ast.AssignStmt:
			selector, isSelector := s.Lhs[0].(*ast.SelectorExpr)
			if !isSelector || !body.refersTo(selector, receiver) {
				return false
			}
			field, _ := body.info.Uses[selector.Sel].(*types.Var)
			return s.Tok != token.ASSIGN || body.refersTo(s.Rhs[0], field.Origin())
		}
		return false
	})
}
