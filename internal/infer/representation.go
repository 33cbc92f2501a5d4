package infer

import (
	"go/ast"
	"go/types"
	"regexp"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	spareCapacityRule = &Rule{"spare-capacity", "a function named AppendX extends its buffer by slicing, so it may expose what the spare capacity held"}
	chunkMethodRule   = &Rule{"chunk-method", "a method takes the next chunk of a stream, and returns what that completes"}

	chunkMethodName = regexp.MustCompile(`^(?:feed|push|process|consume|update|decode|parse|filter|transform|add|append|receive)(?: (?:bytes|data|chunk|string))?$`)
	chunkTopic      = newTopic(`(?:next|each|any|arbitrary|another) (?:\w+ )?(?:chunk|piece|fragment|part of)|chunks|incremental|(?:across|between) calls|split (?:anywhere|across|at any)`)
)

// findSpareCapacity claims that what f appends does not depend on the contents of its buffer's spare capacity.
func (p *Package) findSpareCapacity(f *Target) []*Agreement {
	buffer := len(f.Inputs) - len(f.Params())
	if !startsWithWord(f.Object.Name(), "append") || len(f.Params()) == 0 || len(f.Outputs()) != 1 ||
		!types.Identical(f.Inputs[buffer].Type(), gotype.Bytes) || !gotype.IsBytes(f.Results[0].Type()) {
		return nil
	}
	src := p.reachableFrom(f.Func)
	if !src.calls("cap", "slices.Grow") || !hasNode(src, func(e *ast.SliceExpr) bool { return e.High != nil }) {
		return nil
	}
	a := newAgreement("representation", f, spareCapacityRule.Explainf(f.Object.Pos(), "%s slices into the capacity of a buffer", f.Name()))
	dirty := listInputs(f, chooseCopyAfter(f))
	dirty[buffer] = &DirtyCopy{dirty[buffer]}
	want := newCall("want", f, listInputs(f, 0)...).result(0)
	claim := a.claimf(newCall("got", f, dirty...).result(0), want, "%s does not depend on the spare capacity of %s", f.Name(), f.Inputs[buffer].Name())
	claim.Steps = []Value{want}
	return []*Agreement{a}
}

// FindChunkMethod returns the finding that f, called for consecutive chunks of a text, returns consecutive parts of one list, or nil.
func (p *Package) FindChunkMethod(f *Target) *Finding {
	if !f.IsMethod() || len(f.Inputs) != 2 || len(f.Outputs()) != 1 || f.IsVariadic() || !f.Mutates(0) || f.StatusIndex() >= 0 && !f.ReturnsError() {
		return nil
	}
	result := f.Results[0].Type()
	if !boundaries.IsText(f.Inputs[1].Type()) || !boundaries.Is[*types.Slice](result) || hidesStorage(result) || !chunkMethodName.MatchString(nameToProse(f.Object.Name())) {
		return nil
	}
	words := chunkTopic.findAffirmed(f.Doc)
	if words == "" {
		return nil
	}
	finding := &Finding{Subject: f.Name()}
	finding.cite(chunkMethodRule.explainKeyword(f.Object, words))
	// A method that returns text in pieces, such as tokens, may end one where the chunk does.
	returnsPieces := !gotype.IsBytes(result) && gotype.Contains(result, boundaries.IsText) && !completionTopic.matches(f.Doc)
	switch keyword := compressionTopic.find(nameToProse(f.Name()), f.Doc); {
	case p.isNondeterministic(f) || f.SideEffects.Spawns:
		finding.reject(explainNondeterminism(f))
	case keyword != "":
		finding.reject(framingRule.explainKeyword(f.Object, keyword))
	case returnsPieces:
		finding.reject(framingRule.Explainf(f.Object.Pos(), "nothing says that %s returns only complete pieces", f.Name()))
	}
	return finding
}

var completionTopic = newTopic(`complet|whole|finish`)
