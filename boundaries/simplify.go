package boundaries

import "slices"

// simplify returns the canonical form of t, whose arguments are canonical.
func simplify(t *Term) *Term {
	var u *Term
	switch {
	case t.Op >= Field && t.Op <= Slice:
		u = simplifyAccess(t)
	case t.Op >= Sum && t.Op <= FloatBits:
		u = simplifyArithmetic(t)
	case t.Op >= Eql:
		u = simplifyCondition(t)
	case t.Op == Choice:
		u = simplifyChoice(t)
	case t.Op == Loop && t.Args[0].Op == Loop && len(t.Args) == 1:
		u = t.Args[0]
	}
	if u != nil {
		return u
	}
	return seal(t)
}

// maxAlternatives bounds a Choice.
const maxAlternatives = 8

func simplifyChoice(t *Term) *Term {
	var list []*Term
	for _, alt := range t.Args {
		value, conditions := alt.Args[0], alt.Args[1:]
		if slices.ContainsFunc(conditions, falseTerm.Is) {
			continue
		}
		if value.Op != Choice {
			list = append(list, alt)
			continue
		}
		for _, inner := range value.Args {
			list = append(list, New(When, t.Type, slices.Concat(inner.Args, conditions)...))
		}
	}
	size := 1
	for _, alt := range list {
		size += int(alt.Size)
	}
	if len(list) > maxAlternatives || size > maxChoiceSize {
		// The values matter more than the conditions under which they arise.
		var values []*Term
		for _, alt := range list {
			if bare := New(When, t.Type, alt.Args[0]); !slices.ContainsFunc(values, bare.Is) {
				values = append(values, bare)
			}
			if len(values) > maxAlternatives {
				break
			}
		}
		list = values
	}
	switch {
	case len(list) == 0 && t.Type == BoolType:
		return falseTerm
	case len(list) == 0 || len(list) > maxAlternatives:
		return Opaque(t.Type, t.Args...)
	case len(list) == 1 && len(list[0].Args) == 1:
		return list[0].Args[0]
	}
	t.Args = list
	return nil
}
