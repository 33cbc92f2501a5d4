package diff

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
)

// changes say how the declarations of two revisions differ.
type changes struct {
	// changed holds the work tree's declarations that are new or differ, and removed the base's that are gone.
	changed, removed []*decl
	// edited holds the words that the base does not have, and beside those next to where it had more.
	edited, beside map[*decl][]sourceToken
	// distance says how many steps lead from a declaration to a change. Direct takes only uses and
	// calls of interface methods, and named only uses.
	distance, direct, named map[string]int
	// renamed maps the keys of private types to those that they had in the base.
	renamed map[string]string
	// steps are the uses by name, in either revision.
	steps []step
}

func findChanges(base, work *analyzedRevision) *changes {
	c := &changes{edited: map[*decl][]sourceToken{}, beside: map[*decl][]sourceToken{}, renamed: renamedTypes(base, work)}
	origins := map[string]bool{}
	reordered := findReorderedVariables(base, work)
	for _, d := range work.order {
		var before []sourceToken
		if old := base.decls[c.baseKey(d.object, d.key)]; old != nil && !reordered[d.key] {
			before = old.words
		}
		c.edited[d], c.beside[d] = align(before, d.words)
		if len(c.edited[d])+len(c.beside[d]) > 0 {
			c.changed = append(c.changed, d)
			origins[d.key] = true
		}
	}
	kept := map[string]bool{}
	for _, d := range work.order {
		kept[c.baseKey(d.object, d.key)] = true
	}
	for _, d := range base.order {
		if !kept[d.key] {
			c.removed = append(c.removed, d)
			origins[d.key] = true
		}
	}
	steps := slices.Concat(stepsOf(base), stepsOf(work))
	c.distance = distances(origins, steps)
	c.steps = slices.DeleteFunc(steps, func(s step) bool { return s.length == indirect })
	c.direct = distances(origins, c.steps)
	c.named = distances(origins, slices.DeleteFunc(slices.Clone(c.steps), func(s step) bool { return s.to[0] == '.' }))
	return c
}

// baseKey returns the key that obj, whose key is given, has in the base.
func (c *changes) baseKey(obj types.Object, key string) string {
	if fn, ok := obj.(*types.Func); ok && boundaries.Receiver(fn) != nil {
		if old := c.renamed[keyOf(boundaries.Receiver(fn))]; old != "" {
			return old + "." + fn.Name()
		}
	} else if old := c.renamed[key]; old != "" {
		return old
	}
	return key
}

// renamedTypes pairs the private types that only one revision has, by their exported methods.
func renamedTypes(base, work *analyzedRevision) map[string]string {
	lone := func(rev, other *analyzedRevision) map[string][]string {
		byMethods := map[string][]string{}
		for _, n := range rev.root.Named {
			if n.File.Test || !isPlainPrivate(n.Object) || other.decls[keyOf(n.Object)] != nil {
				continue
			}
			methods := ""
			for m := range types.NewMethodSet(types.NewPointer(n.Object.Type())).Methods() {
				if m.Obj().Exported() {
					methods += m.Obj().Name() + " "
				}
			}
			if methods != "" {
				byMethods[methods] = append(byMethods[methods], keyOf(n.Object))
			}
		}
		return byMethods
	}
	renamed, before := map[string]string{}, lone(base, work)
	for methods, keys := range lone(work, base) {
		for i := 0; i < len(keys) && len(before[methods]) == len(keys); i++ {
			renamed[keys[i]] = before[methods][i]
		}
	}
	return renamed
}

// isPlainPrivate reports whether a type is unexported, and neither an alias nor generic.
func isPlainPrivate(obj *types.TypeName) bool {
	named, ok := obj.Type().(*types.Named)
	return ok && !obj.Exported() && !obj.IsAlias() && named.TypeParams() == nil
}
