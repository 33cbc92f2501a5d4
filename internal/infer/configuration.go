package infer

import (
	"go/types"
	"regexp"
	"time"

	b "github.com/randgen/randgen/boundaries"
)

// The rules for numbers that come from a program's configuration, and not from the data that it handles.
var (
	tickerInterval = &Rule{"ticker-interval", "a number from which the period of a ticker is computed is positive, unless its sign is tested"}
	configuredSize = &Rule{"configured-size", "a field of a configuration that is named and used as a size is not negative"}

	configurationName = regexp.MustCompile(`(?i)(config|configuration|conf|cfg|options|opts|settings)$`)
)

// maxIntervalUnits is a number of days that a time.Duration can hold.
const maxIntervalUnits = 1 << 16

// IsTickerInterval reports whether use is that of the period of a ticker.
func IsTickerInterval(use b.Use) bool { return use.Kind == b.Vetted && use.Text == "time.NewTicker" }

// constrainInterval keeps the subjects of period, the period of a ticker, positive.
func (p *preconditionFinder) constrainInterval(period *b.Term) {
	isInUnits := period.Find(func(t *b.Term) bool {
		return t.Op == b.Mul && t.Args[1].Op == b.Const && t.Args[1].Magnitude() >= float64(time.Microsecond)
	}) != nil
	for _, x := range period.Subjects() {
		if x.Op == b.Len || !x.Type.Integer() || !p.scope.CanSet(x) || p.isSignTested(x) {
			continue
		}
		evidence := p.explain(tickerInterval, "it decides the period of a ticker, and its sign is never tested")
		if isInUnits {
			p.addRange(evidence, x, b.Int(1), b.Int(maxIntervalUnits))
		} else if b.TypeName(p.callable.findSubjectType(x)) == "time.Duration" {
			p.addRange(evidence, x, b.Int(int64(time.Minute)), nil)
		}
	}
}

// constrainConfiguredSize keeps x from being negative if it is a field of a configuration, and its name matches.
func (p *preconditionFinder) constrainConfiguredSize(x *b.Term, names *regexp.Regexp) {
	if x.Op != b.Field || x.Type.Kind != b.SignedKind || !names.MatchString(x.Text) || !p.scope.CanSet(x) || p.isSignTested(x) {
		return
	}
	if owner := b.NameOf(p.callable.InputTypes[x.Root().Bits]); owner != nil && configurationName.MatchString(owner.Name()) {
		p.addRange(p.explain(configuredSize, "it is a field of "+owner.Name()+" that is used as a size, and its sign is never tested"), x, b.Int(0), nil)
	}
}

// findSubjectType returns the type of x if that is an input of c or a field of one, and otherwise the invalid type.
func (c *Callable) findSubjectType(x *b.Term) types.Type {
	switch x.Op {
	case b.Input:
		return c.InputTypes[x.Bits]
	case b.Deref:
		return b.Pointee(c.findSubjectType(x.Args[0]))
	case b.Field:
		if field := c.findField(x); field != nil {
			return field.Type()
		}
	}
	return types.Typ[types.Invalid]
}

// findField returns the field that the subject x of c selects, or nil.
func (c *Callable) findField(x *b.Term) *types.Var {
	obj, _, _ := types.LookupFieldOrMethod(c.findSubjectType(x.Args[0]), true, c.Object.Pkg(), x.Text)
	field, _ := obj.(*types.Var)
	return field
}
