package infer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	parsedNumberRule  = &Rule{"parsed-number", "a parser that can return an error accumulates digits, or narrows or scales a number that it has read"}
	modularNumberRule = &Rule{"modular-number", "the name, the documentation or the code shows that numbers wrap around by design, or that overflow is not checked"}

	modularTopic = newTopic(`wraps? around|wraparound|modulo|(?:not|n't|no|without) (?:\w+ ){0,3}overflow|overflow[^.]*(?:undefined|unspecified|unchecked|not (?:checked|detected)|ignored)|` +
		`(?:low|least.significant|truncat)\w* (?:\w+ ){0,2}(?:bit|byte)|two.s.complement|reinterpret|unsigned [^.]*\bsigned|hashes|checksum`)

	integerParsers = []string{"strconv.Atoi", "strconv.ParseInt", "strconv.ParseUint"}
)

// A NumberParser is a function in whose text a decimal number must not wrap around.
type NumberParser struct {
	Finding
	// Index is that of the input with the text. Its type may be any.
	Index int
	// FillsReceiver is set if the value goes to the receiver, and not to the results.
	FillsReceiver bool
}

// FindNumberParser returns the text input of f if its code can overflow on a number in that, or else nil.
func (p *Package) FindNumberParser(f *Target) *NumberParser {
	parser := matchParserSignature(f)
	if parser == nil {
		return nil
	}
	// The code of another parser is left to that one's test, so that one fault fails few tests.
	src := p.reachableFrom(f.Func)
	for _, callee := range slices.Clone(src.funcs[1:]) {
		g, shared := p.targetOf[callee.Object], p.reachableFrom(callee).funcs
		if g != nil && matchParserSignature(g) != nil && !slices.Contains(shared, f.Func) {
			src.funcs = slices.DeleteFunc(src.funcs, func(other *boundaries.Func) bool { return slices.Contains(shared, other) })
		}
	}
	reason := src.explainOverflow(p.reachableFrom(f.Func))
	if reason == "" {
		return nil
	}
	parser.cite(parsedNumberRule.Explainf(f.Object.Pos(), "%s %s", f.Name(), reason))
	if p.isNondeterministic(f) || f.SideEffects.Spawns {
		parser.reject(explainNondeterminism(f))
	} else if words := modularTopic.find(f.Doc); words != "" {
		parser.reject(modularNumberRule.explainKeyword(f.Object, words))
	} else if src.reducesParsedNumber() {
		parser.reject(modularNumberRule.Explainf(f.Object.Pos(), "%s masks, shifts, hashes or takes a remainder of the number", f.Name()))
	}
	return parser
}

// matchParserSignature returns a NumberParser without evidence if f turns a text into a value that can be compared or an error, or else nil.
func matchParserSignature(f *Target) *NumberParser {
	if !f.Object.Exported() || !f.ReturnsError() {
		return nil
	}
	index := findParsedText(f)
	if index < 0 {
		return nil
	}
	parser := &NumberParser{Finding: Finding{Subject: f.Name()}, Index: index}
	parser.FillsReceiver = f.IsMethod() && len(f.Inputs) == 2 && boundaries.IsPointer(f.Inputs[0].Type()) && len(f.Outputs()) == 0 && OverwritesReceiver(f.Func)
	values := f.Outputs()
	if parser.FillsReceiver {
		values = f.Inputs[:1]
	}
	for i, v := range f.Inputs {
		if i != index && !parser.FillsReceiver && (f.Mutates(i) || holdsStream(v.Type())) {
			return nil
		}
	}
	isVerdict := !slices.ContainsFunc(values, func(v *types.Var) bool { return !gotype.IsBool(v.Type()) })
	if isVerdict || gotype.AnyContains(values, isStream) || slices.ContainsFunc(values, func(v *types.Var) bool { return boundaries.HoldsLock(v.Type()) }) {
		return nil
	}
	return parser
}

// findParsedText returns the index of the input from which f reads a value, or -1.
func findParsedText(f *Target) int {
	if params := f.Params(); len(params) == 1 && isEmptyInterface(params[0].Type()) && (!f.IsMethod() || f.Object.Name() == "Scan") {
		return len(f.Inputs) - 1
	}
	for _, input := range FindParsedInputs(f, nil) {
		if v := f.Inputs[input.Index]; boundaries.IsText(v.Type()) && !hasWord(v.Name(), "layout", "format") {
			return input.Index
		}
	}
	return -1
}

const (
	// minHashMultiplier is the least odd constant that counts as the multiplier of a hash. Units of measurement that large are even.
	minHashMultiplier = 1 << 20
	// minWrappingDivisor is the least power of two whose remainders the runtime does not recognise as periodic.
	minWrappingDivisor = 128
)

// reducesParsedNumber reports whether src deliberately discards bits of a variable that it has from package strconv.
func (src funcSet) reducesParsedNumber() bool {
	var numbers []*types.Var
	for s := range nodesOf[*ast.AssignStmt](src) {
		call, isCall := s.Rhs[0].(*ast.CallExpr)
		id, _ := s.Lhs[0].(*ast.Ident)
		if v, isVariable := src.info.ObjectOf(id).(*types.Var); isVariable && isCall && isOneOf(src.calleeName(call), integerParsers...) {
			numbers = append(numbers, v)
		}
	}
	return slices.ContainsFunc(src.operations(token.AND, token.SHR, token.XOR, token.REM, token.MUL), func(o operation) bool {
		if !src.refersTo(o.x, numbers...) {
			return false
		}
		operand := uint64(0) // for a variable
		if v := src.constantValue(o.y); v != nil {
			operand, _ = constant.Uint64Val(constant.ToInt(v))
		}
		switch o.op {
		case token.REM: // Other divisors, as in the test for a leap year, cannot look like an overflow.
			return operand%minWrappingDivisor == 0
		case token.MUL:
			return operand >= minHashMultiplier && operand%2 == 1
		}
		return true
	})
}

// explainOverflow says how src can overflow on a decimal number that it or the rest of all reads, or returns "".
func (src funcSet) explainOverflow(all funcSet) string {
	isInteger := func(e ast.Expr) bool { return gotype.IsInteger(src.info.TypeOf(e)) }
	isTimesTen := func(x, y ast.Expr) bool {
		factor := src.constantValue(y)
		return factor != nil && factor.ExactString() == "10" && isInteger(x)
	}
	losesValues := func(from, to types.Type) bool {
		return gotype.IsInteger(from) && (gotype.IsTypeParam(to) || gotype.IsInteger(to) && gotype.BitSize(to) < gotype.BitSize(from))
	}
	switch {
	case src.hasOperation(isTimesTen, token.MUL):
		return "multiplies integers by 10"
	case all.calls("strconv.ParseFloat") && src.converts(func(from, to types.Type) bool { return gotype.IsFloat(from) && gotype.IsSigned(to) }):
		return "reads floats, and converts some to integers"
	case !all.calls(integerParsers...):
		return ""
	case src.converts(losesValues):
		return "reads integers, and converts some to a narrower type"
	case src.hasOperation(func(x, _ ast.Expr) bool { return isInteger(x) }, token.MUL, token.SHL):
		return "reads integers, and multiplies some"
	}
	return ""
}
