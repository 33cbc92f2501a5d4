package infer

import (
	"fmt"
	"go/types"
	"strings"
)

// A Finding is the part that the results of all law rules share. A rule returns
// no result where its law is not considered, and a rejected one where it is considered and dropped.
type Finding struct {
	// Subject names the function or the type that the law is about.
	Subject string
	// Evidence supports the law, or weakens it, or tells why it was dropped.
	Evidence []Evidence
	// Rejection says why the law gets no test. It is "" if it gets one.
	Rejection string
}

var (
	directiveRule  = &Rule{"directive", "a //randgen: comment states the law"}
	uncallableRule = &Rule{"uncallable-function", "a function that the law needs has an effect, or another build constraint"}
)

// NewStatedFinding returns the finding for a law that a directive of f states.
func NewStatedFinding(f *Target, directive string) Finding {
	return Finding{Subject: f.Name(), Evidence: []Evidence{directiveRule.Explainf(f.Object.Pos(), "%s has //randgen:%s", f.Name(), directive)}}
}

func (f *Finding) cite(evidence Evidence) { f.Evidence = append(f.Evidence, evidence) }

// reject drops the law because of evidence.
func (f *Finding) reject(evidence Evidence) {
	f.Rejection = "the evidence is against it"
	f.cite(evidence)
}

// FindPartner prepares fn to be called in a test of f. If it cannot be, it rejects finding and returns nil.
func (p *Package) FindPartner(finding *Finding, f *Target, fn *types.Func) *Target {
	g, err := p.env.Partner(f, fn)
	if err != nil {
		finding.Rejection = fmt.Sprintf("cannot call %s: %v", fn.Name(), err)
		finding.cite(uncallableRule.Explainf(fn.Pos(), "the test would call %s", fn.Name()))
		return nil
	}
	return g
}

// explainKeyword returns evidence that consists of words from the documentation or the name of obj.
func (r *Rule) explainKeyword(obj types.Object, words string) Evidence {
	return r.Explainf(obj.Pos(), "%q describes %s", strings.TrimSpace(words), obj.Name())
}
