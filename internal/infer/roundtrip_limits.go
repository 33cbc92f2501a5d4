package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// findValueLimits sets r.Limits.
func (p *Package) findValueLimits(r *RoundTrip) {
	k := r.Codec
	src := p.reachableFrom(k.Encoder.Func, k.Decoder.Func)
	hasSigned := slices.ContainsFunc(k.ValueVars(), func(v *types.Var) bool { return gotype.IsSigned(v.Type()) })
	countsToNothing := p.countsDown(k) && boundaries.IsText(k.Encoding) && k.Decoder.StatusIndex() >= 0
	r.Limits = ValueLimits{
		Finite:      !src.calls("math.Float64bits", "math.Float32bits"),
		ValidUTF8:   src.decodesRunes(),
		SingleLine:  p.writesUnescapedLines(k),
		NonNegative: r.FromValue && hasSigned && !k.Stated && p.ignoresSign(k),
		NonEmpty:    r.FromValue && (p.returnsEmptyOnFailure(k) || p.rejectsEmptyInput(k) || countsToNothing || k.kind == joinPair),
	}
	for _, j := range k.ValueInputs {
		v := k.Encoder.Inputs[j]
		isLength := hasWord(v.Name(), "len", "length") || len(k.ValueInputs) == 1 && hasWord(k.Encoder.Object.Name(), "len", "length")
		if isLength && types.Identical(v.Type(), gotype.Int) && !k.Stated && !p.reachableFrom(k.Encoder.Func).comparesWithZero(token.LSS, token.GEQ) {
			r.Limits.LengthInputs = append(r.Limits.LengthInputs, j)
		}
	}
	explain := func(applies bool, reason string) {
		if applies {
			r.cite(valueLimitRule.Explainf(k.Encoder.Object.Pos(), "%s", reason))
		}
	}
	explain(r.Limits.ValidUTF8 && gotype.AnyContains(k.ValueVars(), gotype.AnyOf(gotype.IsString, gotype.IsRune)), "the code decodes runes, so text must be valid UTF-8")
	explain(r.Limits.SingleLine && gotype.AnyContains(k.ValueVars(), boundaries.IsText), "the decoder reads lines that the encoder does not escape")
	explain(r.Limits.NonNegative, "the encoder ignores the sign of a number")
	explain(len(r.Limits.LengthInputs) > 0, "a number is named as a length, and the encoder does not check its sign")
	explain(r.Limits.NonEmpty, "an empty encoding stands for a failure, or for several values")
}

// ignoresSign reports whether a pair takes a number apart with no thought of its being negative.
func (p *Package) ignoresSign(k *Codec) bool {
	src := p.reachableFrom(k.Encoder.Func)
	return !src.testsSign() && !p.handlesSign(k) &&
		(src.comparesWithZero(token.GTR) || len(src.operations(token.REM)) > 0 || p.countsDown(k))
}

// handlesSign reports whether the encoder prints signed numbers and the decoder reads them.
func (p *Package) handlesSign(k *Codec) bool {
	enc, dec := p.reachableFrom(k.Encoder.Func), p.reachableFrom(k.Decoder.Func)
	prints := enc.calls("fmt.Sprint", "fmt.Fprint", "fmt.Append", "strconv.Itoa", "strconv.FormatInt", "strconv.AppendInt")
	separates := slices.ContainsFunc(enc.literals(), func(text string) bool {
		return strings.Contains(formatVerb.ReplaceAllString(text, ""), "-")
	})
	parses := dec.calls("strconv.ParseInt", "strconv.Atoi", "strconv.ParseFloat", "fmt.Sscan") && !dec.testsSign()
	return prints && !separates && (parses || slices.Contains(dec.literals(), "-"))
}

// countsDown reports whether the encoder spends a number by subtracting from it
// while it is large enough, which writes nothing for one that is not positive.
func (p *Package) countsDown(k *Codec) bool {
	src := p.bodyOf(k.Encoder.Func)
	v := boundaries.Inputs(k.Encoder.Object)[k.ValueInputs[0]]
	return gotype.IsInteger(v.Type()) && hasNode(src, func(loop *ast.ForStmt) bool {
		cond, ok := loop.Cond.(*ast.BinaryExpr)
		return ok && (cond.Op == token.GEQ && src.refersTo(cond.X, v) || cond.Op == token.LEQ && src.refersTo(cond.Y, v))
	}) && slices.ContainsFunc(src.operations(token.SUB), func(o operation) bool { return src.refersTo(o.x, v) })
}

var quotingVerb = regexp.MustCompile(`%[-+# 0-9]*[qxX]|%#v`)

// writesUnescapedLines reports whether the decoder reads lines, and the encoder only
// copies text into them, so that a line break in a value cannot be meant to survive.
func (p *Package) writesUnescapedLines(k *Codec) bool {
	src := p.reachableFrom(k.Encoder.Func)
	transforms := func(call *ast.CallExpr) bool {
		name := src.calleeName(call)
		copies := hasWord(name, "fprint", "fprintf", "fprintln", "sprintf", "sprintln", "write", "writer", "flush",
			"join", "append", "string", "bytes", "itoa")
		return name != "" && !copies || hasWord(name, "quote", "escape", "encode", "encoder", "replace", "contains", "index", "csv")
	}
	dec := p.reachableFrom(k.Decoder.Func)
	byLines := dec.calls("bufio.Scan", "bufio.ReadLine") && !dec.calls("bufio.Split") ||
		dec.calls("bufio.ReadString", "bufio.ReadBytes") && slices.Contains(dec.literals(), "\n")
	return byLines && !k.Stated && !hasNode(src, transforms) && !hasNode[*ast.SwitchStmt](src, nil) && !src.isLineOriented() &&
		!slices.ContainsFunc(src.literals(), quotingVerb.MatchString)
}

var (
	alphabetTopic  = newTopic(`alphabet|charset|character set|symbols|chars\b`)
	duplicateTopic = newTopic(`dup|repeat|uniq|distinct|twice|more than once|seen\b`)
)

// isTable reports whether v could list the symbols of an encoding.
func isTable(v *types.Var) bool {
	return (boundaries.IsList(v.Type()) || boundaries.Is[*types.Array](v.Type())) && !isKeyLikeName(v.Name())
}

// takesAnyAlphabet reports whether a constructor takes a table of symbols and lets it have repeats.
func (p *Package) takesAnyAlphabet(g *Target) bool {
	src := p.reachableFrom(g.Func)
	fillsTable := hasNode(src, func(s *ast.AssignStmt) bool { return isNode[*ast.IndexExpr](s.Lhs[0]) })
	return !p.rejectsDuplicates(g) && slices.ContainsFunc(boundaries.Inputs(g.Object), func(v *types.Var) bool {
		walked := hasNode(src, func(e *ast.IndexExpr) bool { return src.refersTo(e.X, v) }) ||
			hasNode(src, func(loop *ast.RangeStmt) bool { return src.refersTo(loop.X, v) })
		return isTable(v) && (walked && fillsTable || alphabetTopic.matches(append(src.literals(), nameToProse(v.Name()), g.Doc)...))
	})
}

// rejectsDuplicates reports whether the code of f, and not just its documentation, looks for them.
func (p *Package) rejectsDuplicates(f *Target) bool {
	src := p.reachableFrom(f.Func)
	texts := src.literals()
	for v := range usedObjects[*types.Var](src) {
		texts = append(texts, nameToProse(v.Name()))
	}
	// A reverse table shows a repeat as an entry that is filled already.
	looksBack := hasNode(src, func(s *ast.AssignStmt) bool {
		entry, ok := s.Lhs[0].(*ast.IndexExpr)
		return ok && src.hasOperation(func(x, _ ast.Expr) bool { return types.ExprString(x) == types.ExprString(entry) }, token.NEQ, token.GEQ)
	})
	return p.validatesArguments(f) && (looksBack || duplicateTopic.matches(texts...))
}

// returnsEmptyOnFailure reports whether the encoder, lacking an error result, refuses
// some values by returning nothing.
func (p *Package) returnsEmptyOnFailure(k *Codec) bool {
	src, t := p.bodyOf(k.Encoder.Func), k.ValueType()
	return k.Encoder.Output == OutputReturned && k.Encoder.StatusIndex() < 0 && boundaries.IsText(k.Encoding) && !boundaries.IsList(t) &&
		hasNode(src, func(r *ast.ReturnStmt) bool {
			return len(r.Results) == 1 && isOneOf(types.ExprString(r.Results[0]), `""`, "nil")
		})
}

// rejectsEmptyInput reports whether the decoder has an error just for empty input,
// which is then no encoding by design.
func (p *Package) rejectsEmptyInput(k *Codec) bool {
	src := p.reachableFrom(k.Decoder.Func)
	texts := append(src.literals(), k.Decoder.Doc)
	for v := range usedObjects[*types.Var](src) {
		if boundaries.IsError(v.Type()) {
			texts = append(texts, nameToProse(v.Name()))
		}
	}
	return boundaries.IsText(k.Encoding) && k.Decoder.StatusIndex() >= 0 && gotype.AnyContains(k.ValueVars(), boundaries.IsText) && emptyInputTopic.matches(texts...)
}

var (
	emptyInputTopic = newTopic(`empty|zero[- ]length`)
)
