package boundaries

import "slices"

// With returns t with other arguments.
//
//randgen:skip each Op needs its own number and types of operands
func (t *Term) With(args ...*Term) *Term {
	if t.Op == Unknown {
		return Opaque(t.Type, args...)
	}
	return simplify(&Term{Op: t.Op, Type: t.Type, Bits: t.Bits, Text: t.Text, Args: args})
}

// Rewrite returns t with each outermost part replaced for which f returns a term.
func (t *Term) Rewrite(f func(*Term) *Term) *Term {
	if u := f(t); u != nil {
		return u
	}
	return t.Map(func(arg *Term) *Term { return arg.Rewrite(f) })
}

// Map returns t with f applied to each of its arguments.
func (t *Term) Map(f func(*Term) *Term) *Term {
	var args []*Term
	for i, arg := range t.Args {
		if u := f(arg); !u.Is(arg) {
			if args == nil {
				args = slices.Clone(t.Args)
			}
			args[i] = u
		}
	}
	if args == nil {
		return t
	}
	return t.With(args...)
}

// Replace returns t with each occurrence of old replaced.
func (t *Term) Replace(old, with *Term) *Term {
	return t.Rewrite(func(u *Term) *Term {
		if u.Is(old) {
			return with
		}
		if u.Size <= old.Size {
			return u
		}
		return nil
	})
}

// Bind returns t with args in the place of its inputs.
func (t *Term) Bind(args []*Term) *Term {
	return t.Rewrite(func(u *Term) *Term {
		switch {
		case !u.Has(HasInput):
			return u
		case u.Op != Input:
			return nil
		case int(u.Bits) < len(args):
			return args[u.Bits]
		}
		return Opaque(u.Type)
	})
}

// Find returns the first part of t, outermost first, that satisfies f.
func (t *Term) Find(f func(*Term) bool) *Term {
	if f(t) {
		return t
	}
	if t.Size > 1 { // a constant table has size one and nothing to find
		for _, arg := range t.Args {
			if u := arg.Find(f); u != nil {
				return u
			}
		}
	}
	return nil
}

// Mentions reports whether part occurs in t.
func (t *Term) Mentions(part *Term) bool { return t.Find(part.Is) != nil }
