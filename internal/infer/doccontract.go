package infer

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

// The rules that read a contract from a doc comment.
var (
	documentedPanic        = &Rule{"documented-panic", "a sentence says that this function panics, and when"}
	documentedPrecondition = &Rule{"documented-precondition", "a sentence says what the caller must pass"}
	documentedValue        = &Rule{"documented-value", "a sentence says that the function accepts a value, which no inferred precondition then removes"}
	documentedCallOrder    = &Rule{"documented-call-order", "a sentence limits when a method may be called"}
)

// A DocContract is what the doc comment of a function says about its inputs.
type DocContract struct {
	Statements []Statement
	// Accepted are the values for which the comment promises a result.
	Accepted []AcceptedValue
	// CallOrder is set if the comment limits when the function may be called.
	CallOrder *Evidence
}

// A Statement is a sentence that says that the function panics, or what its caller must do.
type Statement struct {
	Evidence
	// Panics is set if the sentence says that the function panics.
	Panics bool
	// Required is set if it asks the same of every call, with no "if" before it.
	Required bool
	// Violations are the ways to break the contract.
	Violations []Condition
}

// A docParser reads the doc comment of one function.
type docParser struct {
	fn     *b.Func
	inputs map[string]*b.Term // by name
	// sentence is the sentence being read, and previous the one before it, both without markup.
	sentence, previous string
}

var (
	// contractKeywords spare most sentences the regular expressions.
	contractKeywords = []string{
		"panic", "must", "should", "has to", "have to", "need", "assum", "expect", "require", "undefined", "precondition",
		"caller", "call ", "pass", "not be", "if ", "when ", "may be", "can be", "between", "range", " from ", "called",
	}
	// historyOrBug matches a sentence about what the function once did, or should not do.
	historyOrBug = regexp.MustCompile(`^(?:(?:BUG|TODO|FIXME)\b|Previously|Formerly|Originally|(?:Before|Until|Prior to) (?:Go|v|version) ?\d|In (?:earlier|older|previous) )`)
	docLink      = regexp.MustCompile(`\B\[\*?([\pL_][\w.]*)\]`)
	// clauseSeparator ends a clause that can be read without the rest of its sentence.
	clauseSeparator = regexp.MustCompile(`; |,? but,? |, (?:so|whereas|while|because|since) | (?:--|—|–) `)
)

// ParseDocContract reads the contract in the doc comment of f. It does not use the summary of f.
func ParseDocContract(f *b.Func) DocContract {
	var contract DocContract
	if f.Decl == nil || !hasContractKeyword(f.Doc) {
		return contract
	}
	p := &docParser{fn: f, inputs: nameInputs(f)}
	for _, original := range splitSentences(f.Decl.Doc.Text()) {
		p.previous = p.sentence
		p.sentence = removeMarkup(original)
		p.sentence = strings.TrimSuffix(p.sentence, "!")
		if hasContractKeyword(p.sentence) && !historyOrBug.MatchString(p.sentence) {
			p.parseSentence(&contract, original, f.Decl)
		}
	}
	return contract
}

// nameInputs returns the inputs of f by their names, and by nouns such as "slice" that fit only one of them.
func nameInputs(f *b.Func) map[string]*b.Term {
	terms := f.InputTerms()
	inputs := map[string]*b.Term{}
	addNoun := func(noun string, x *b.Term) {
		if _, isTaken := inputs[noun]; isTaken {
			x = nil
		}
		inputs[noun] = x
	}
	for i, input := range b.Inputs(f.Object) {
		if name := b.NameOf(input.Type()); name != nil {
			addNoun(strings.ToLower(name.Name()), terms[i])
		}
		if b.Is[*types.Slice](input.Type()) {
			addNoun("slice", terms[i])
		}
		if input == f.Object.Signature().Recv() {
			addNoun("receiver", terms[i])
		}
	}
	for i, input := range b.Inputs(f.Object) {
		inputs[input.Name()] = terms[i]
	}
	delete(inputs, "")
	return inputs
}

func hasContractKeyword(text string) bool {
	text = strings.ToLower(text)
	isInText := func(keyword string) bool { return strings.Contains(text, keyword) }
	return slices.ContainsFunc(contractKeywords, isInText) || slices.ContainsFunc(specialValueKeywords, isInText)
}

func (p *docParser) parseSentence(contract *DocContract, original string, decl *ast.FuncDecl) {
	pos := decl.Name.Pos()
	clauses := clauseSeparator.Split(p.sentence, -1)
	for i, clause := range clauses {
		if p.restrictsCallOrder(clause) {
			contract.CallOrder = new(documentedCallOrder.Quote(pos, original))
		}
		requirements := p.parseObligations(clause, strings.Join(clauses[i+1:], " "))
		if requirements.Violations != nil {
			requirements.Evidence = documentedPrecondition.Quote(pos, original)
			contract.Statements = append(contract.Statements, requirements)
		}
		violations, panics := p.parsePanics(clause)
		if panics && violations == nil {
			// In "n must be positive; otherwise F panics" the condition came before.
			if n := len(contract.Statements); n > 0 && p.refersBack(clause, contract.Statements[n-1], original) {
				contract.Statements[n-1].Panics = true
				continue
			}
			violations = []Condition{{}}
		}
		if panics {
			contract.Statements = append(contract.Statements, Statement{Evidence: documentedPanic.Quote(pos, original), Panics: true, Violations: violations})
		} else if requirements.Violations == nil {
			contract.Accepted = append(contract.Accepted, p.parseAcceptedValues(clause, documentedValue.Quote(pos, original))...)
		}
	}
}

// refersBack reports whether a clause that gives no condition for its panic means that of the statement last.
func (p *docParser) refersBack(clause string, last Statement, original string) bool {
	return !last.Panics && (last.Text == original || backReference.MatchString(clause))
}

// isSelf reports whether word names the function.
func (p *docParser) isSelf(word string) bool {
	word = strings.TrimSuffix(word, "()")
	return strings.EqualFold(word[strings.LastIndex(word, ".")+1:], p.fn.Object.Name())
}

var (
	callOrderPhrase = regexp.MustCompile(`(?i)(\S+) (?:(?:must|should|may|can) (?:only be called|be called (?:only|at most|exactly))|must not be called)(.*)`)
	concurrentCalls = regexp.MustCompile(`(?i)concurren|goroutine|parallel|simultaneous`)
	selfReference   = regexp.MustCompile(`^(?i:it|this|method|function|and|which)$`)
)

// restrictsCallOrder reports whether clause says when the function may be called. Tests make no concurrent calls.
func (p *docParser) restrictsCallOrder(clause string) bool {
	if !strings.Contains(clause, "be called") {
		return false
	}
	m := callOrderPhrase.FindStringSubmatch(clause)
	return m != nil && (p.isSelf(m[1]) || selfReference.MatchString(m[1])) && !concurrentCalls.MatchString(m[2])
}

var (
	permittedValue = regexp.MustCompile(`(\w+) (?:(?:may|can) be|is|ranges|goes) (.*)`)
	permission     = regexp.MustCompile(`\b(?:may|can) be\b|\b(?:is|ranges|goes) (?:between|from|in the range)\b`)
	promisedResult = regexp.MustCompile(`(?i)\b(?:returns?|returned|reports?|does nothing|no-op|ignored|no effect)\b`)
	conditionStart = regexp.MustCompile(`(?i)\b(?:if|when)\b`)
)

// parseAcceptedValues reads "n may be zero", "month is between 1 and 12" and "returns 0 if xs is empty".
func (p *docParser) parseAcceptedValues(clause string, evidence Evidence) []AcceptedValue {
	var conditions []Condition
	if start := conditionStart.FindStringIndex(clause); start != nil {
		if promisedResult.MatchString(clause) || specialMeaning.MatchString(clause) && !invalidMeaning.MatchString(p.sentence) {
			conditions = p.parseAlternatives(clause[start[0]:])
		}
	} else if permission.MatchString(clause) {
		for _, m := range permittedValue.FindAllStringSubmatch(clause, -1) {
			if x := p.inputs[m[1]]; x != nil {
				conditions = negateConditions(p.parseRequirements([]*b.Term{x}, m[2]))
			}
		}
	}
	conditions = append(conditions, p.parseSpecialValues(clause)...)
	var values []AcceptedValue
	for _, condition := range conditions {
		if c := condition.Comparison; c != nil && c.findLastValue() != nil {
			values = append(values, AcceptedValue{c.X, c.findLastValue(), evidence})
		} else if c == nil && condition.Subject != nil && outOfRangePhrase.MatchString(condition.Text) {
			values = append(values, AcceptedValue{condition.Subject, nil, evidence})
		}
	}
	return values
}

// negateConditions returns the opposites of the conditions that are comparisons.
func negateConditions(conditions []Condition) []Condition {
	var negated []Condition
	for _, condition := range conditions {
		if condition.Comparison != nil {
			condition.Comparison = new(condition.Comparison.Negate())
			negated = append(negated, condition)
		}
	}
	return negated
}
