package infer

import (
	"go/types"
	"regexp"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

var (
	derivedArgument = &Rule{"derived-argument", "a sentence says that an argument is the result of a function of the other arguments"}
	integerHandle   = &Rule{"integer-handle", "a sentence says that an unchecked integer is one that another method returned"}

	// originPhrase matches "borders is the result of BuildBorders(motif)" and "a handle returned by Push".
	originPhrase = regexp.MustCompile(`(\w+),? (?:(?:is|must be|must have been|was) (?:(?:the|an?) (?:\w+ )?|one )?|as )?(?:previously )?` +
		`(?:result of|(?:returned|computed|built) by|(?:returned|obtained) from) (?:an? (?:earlier |previous )?call to )?(?:\w+\.)?(\w+)(?:\(([\w, ]*)\))?(,? or\b)?`)
	originKeyword = regexp.MustCompile(`result\s+of|(?:ed|built)\s+(?:by|from)`)
)

// A documentedOrigin is a sentence that names the one function from which an input comes.
type documentedOrigin struct {
	input    int
	function string
	// arguments is nil if the sentence gives none.
	arguments []string
	sentence  string
}

func listDocumentedOrigins(c *Callable) []documentedOrigin {
	if !originKeyword.MatchString(c.Doc) {
		return nil
	}
	var origins []documentedOrigin
	for sentence, original := range listSentences(c.Func) {
		for _, m := range originPhrase.FindAllStringSubmatch(sentence, -1) {
			hasAlternative := m[4] != ""
			if input := c.findInput(m[1]); input >= 0 && !hasAlternative {
				origins = append(origins, documentedOrigin{input, m[2], identifier.FindAllString(m[3], -1), original})
			}
		}
	}
	return origins
}

// findInput returns the index of the input with the given name, or -1.
func (c *Callable) findInput(name string) int {
	return slices.IndexFunc(c.Inputs, func(v *types.Var) bool { return v.Name() == name })
}

// A DerivedArgument is an input that a function computes from other inputs.
type DerivedArgument struct {
	Evidence
	Input    int
	Function *b.Func
	// Arguments are the indexes of the inputs to pass to Function.
	Arguments []int
}

// FindDerivedArguments reads "borders is the result of BuildBorders(motif)". A parser must cope with any data, and has none.
func (index *PackageIndex) FindDerivedArguments(c *Callable) []DerivedArgument {
	var derived []DerivedArgument
	for _, origin := range listDocumentedOrigins(c) {
		f := index.funcs[c.Object.Pkg().Path()+"."+origin.function]
		if f == nil || f == c.Func || c.ReturnsError() || !acceptsAnyArguments(f) {
			continue
		}
		signature := f.Object.Signature()
		arguments := c.matchArguments(signature, origin.arguments)
		returnsInput := signature.Results().Len() == 1 && types.Identical(signature.Results().At(0).Type(), c.InputTypes[origin.input])
		if returnsInput && len(arguments) > 0 && !slices.Contains(arguments, origin.input) {
			derived = append(derived, DerivedArgument{derivedArgument.Quote(c.Object.Pos(), origin.sentence), origin.input, f, arguments})
		}
	}
	return derived
}

// acceptsAnyArguments reports whether a generator can call f without keeping a contract.
func acceptsAnyArguments(f *b.Func) bool {
	signature := f.Object.Signature()
	return hasNoEffect(f) && !signature.Variadic() && signature.TypeParams() == nil && len(f.Summary.Mutated) == 0 &&
		len(f.Summary.Panics) == 0 && len(f.Contract.Requires)+len(f.Contract.Values) == 0 && len(ParseDocContract(f).Statements) == 0
}

// matchArguments returns the inputs of c with the given names, or else with those of the parameters. It returns nil unless all fit.
func (c *Callable) matchArguments(signature *types.Signature, names []string) []int {
	params := slices.Collect(signature.Params().Variables())
	if names != nil && len(names) != len(params) {
		return nil
	}
	var arguments []int
	for i, param := range params {
		name := param.Name()
		if names != nil {
			name = names[i]
		}
		input := c.findInput(name)
		if input < 0 || !types.Identical(c.InputTypes[input], param.Type()) {
			return nil
		}
		arguments = append(arguments, input)
	}
	return arguments
}

// An IntegerHandle is an input that another method of the same receiver returned.
type IntegerHandle struct {
	Evidence
	Input  int
	Method string
	// Invalidators are the methods after which earlier handles may be stale.
	Invalidators []string
}

// FindIntegerHandles reads "Get returns the token for a handle returned by Push". A method that checks the integer gets any.
func FindIntegerHandles(c *Callable) []IntegerHandle {
	if c.MethodOf == nil || c.canRejectInput() || !b.IsPointer(c.InputTypes[0]) || !b.IsPointer(c.MethodOf.Type) {
		return nil
	}
	var handles []IntegerHandle
	for _, origin := range listDocumentedOrigins(c) {
		x := c.InputTerms()[origin.input]
		isSource := func(method *Callable) bool {
			return method.Object.Name() == origin.function && method.Object != c.Object &&
				len(method.Results) > 0 && types.Identical(method.Results[0].Type(), c.InputTypes[origin.input])
		}
		if !x.Type.Integer() || c.Summary.HasUse(x, b.Checked) || !c.hasSibling(isSource) {
			continue
		}
		handle := IntegerHandle{Evidence: integerHandle.Quote(c.Object.Pos(), origin.sentence), Input: origin.input, Method: origin.function}
		for _, method := range c.MethodOf.Methods {
			if name := method.Object.Name(); clearName.MatchString(name) || removeName.MatchString(name) {
				handle.Invalidators = append(handle.Invalidators, name)
			}
		}
		handles = append(handles, handle)
	}
	return handles
}
