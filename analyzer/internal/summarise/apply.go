package summarise

import b "github.com/randgen/randgen/boundaries"

// apply substitutes a call's arguments into the summary of its callee.
func (f *frame) apply(s *b.Summary, site callSite) []*b.Term {
	if s == nil {
		for _, arg := range site.args {
			if arg.Op == b.Addr && f.read(arg.Args[0]).Op != b.Struct {
				f.forget(arg)
			}
		}
		return nil
	}
	if site.later {
		for _, w := range s.Writes {
			place := f.bindPlace(w.Place, site.args)
			f.write(place, b.Numbered(b.Loop, place.Type, place.Hash, f.read(place)))
		}
	}
	f.inherit(s, site.args)
	f.forgetDecoded(s, site.args)
	for _, changed := range s.Changed {
		place := f.bindPlace(changed, site.args)
		if f.change(place); changed.Op != b.Field && changed.Op != b.Deref {
			f.forget(place)
		}
	}
	if site.later {
		return nil
	}
	f.dead = s.Diverges
	bind := f.binder(site.args)
	var results []*b.Term
	for i, r := range s.Results {
		r = bind(r)
		if i < site.results.Len() {
			// A generic callee does not know what its results are made of.
			if want := f.kind(site.results.At(i).Type()); r.Type != want && (r.Type.Number() || want.Number()) {
				r = b.Opaque(want, r)
			}
		}
		results = append(results, r)
	}
	writes := make([]b.Write, len(s.Writes))
	for i, w := range s.Writes {
		writes[i] = b.Write{Place: f.bindPlace(w.Place, site.args), Value: bind(w.Value)}
	}
	for _, w := range writes {
		f.write(w.Place, w.Value)
	}
	for i, r := range results {
		results[i] = f.adopt(r)
	}
	return results
}

// binder returns a function that rewrites a callee's terms in terms of the
// caller's inputs. It holds only as long as memory does not change.
func (f *frame) binder(args []*b.Term) func(*b.Term) *b.Term {
	done := map[uint64]*b.Term{} // a summary mentions the same few subjects over and over
	var rewrite func(*b.Term) *b.Term
	rewrite = func(u *b.Term) *b.Term {
		if !u.Has(b.HasInput) {
			return u
		}
		bound := done[u.Hash]
		switch {
		case bound != nil:
			return bound
		case u.Op == b.Input:
			bound = u.Bind(args)
		case u.Op == b.Deref:
			bound = f.read(u.With(rewrite(u.Args[0])))
		case u.Op == b.Addr && u.Args[0].Root() != nil:
			bound = addressOf(f.bindPlace(u.Args[0], args))
		default:
			bound = u.Map(rewrite)
		}
		done[u.Hash] = bound
		return bound
	}
	return func(t *b.Term) *b.Term { return f.resolve(rewrite(t), 2, false) }
}

// bindPlace binds something that is written to or pointed at.
func (f *frame) bindPlace(place *b.Term, args []*b.Term) *b.Term {
	switch {
	case place.Op == b.Field, place.Op == b.Elem && place.Args[0].Type.Kind == b.ArrayKind:
		parts := []*b.Term{f.bindPlace(place.Args[0], args)}
		for _, index := range place.Args[1:] {
			parts = append(parts, f.binder(args)(index))
		}
		return place.With(parts...)
	case place.Op == b.Deref:
		return place.With(f.binder(args)(place.Args[0]))
	case place.Op == b.Elem:
		return place.With(f.binder(args)(place.Args[0]), f.binder(args)(place.Args[1]))
	}
	return f.binder(args)(place)
}
