package diff

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/overlay/compare"
)

// rules returns what can be observed of the values of each revision.
func (c *comparison) rules() (base, work compare.Rules) {
	base, baseTypes := c.base.rules()
	work, workTypes := c.work.rules()
	base.Addresses = base.Addresses || work.Addresses
	work.Addresses = base.Addresses
	for key, obj := range workTypes {
		oldKey := c.baseKey(obj, key)
		if baseTypes[oldKey] == nil {
			continue
		}
		shared := slices.DeleteFunc(work.Getters[key], func(name string) bool { return !slices.Contains(base.Getters[oldKey], name) })
		base.Getters[oldKey], work.Getters[key] = shared, shared
		if fields, differ := c.sharedFields(baseTypes[oldKey].Type(), obj.Type()); differ {
			base.Fields[oldKey], work.Fields[key] = fields, fields
		}
	}
	return base, work
}

// sharedFields lists the fields that two structs have alike, unless each field has the same index.
// A private field may have another name there.
func (c *comparison) sharedFields(base, work types.Type) (shared []string, differ bool) {
	before, wasStruct := base.Underlying().(*types.Struct)
	after, isStruct := work.Underlying().(*types.Struct)
	if !wasStruct || !isStruct {
		return nil, false
	}
	differ = before.NumFields() != after.NumFields()
	old := slices.Collect(before.Fields())
	for i, f := range slices.Collect(after.Fields()) {
		alike := func(at int) bool { return c.renderType(old[at].Type(), false) == c.renderType(f.Type(), true) }
		at := slices.IndexFunc(old, func(v *types.Var) bool { return v.Name() == f.Name() })
		if at >= 0 && alike(at) && f.Name() != "_" {
			shared = append(shared, f.Name())
		}
		moved, replaced := at >= 0 && at != i, at < 0 && f.Exported()
		differ = differ || !alike(i) || moved || replaced
	}
	return shared, differ
}

// rules finds the getters of every type that the root's functions can hand out, and returns those types by key.
func (rev *analyzedRevision) rules() (compare.Rules, map[string]*types.TypeName) {
	var declared []types.Type
	formatsAddresses := false
	for _, d := range rev.order {
		if _, isType := d.object.(*types.TypeName); isType || d.pkg == rev.root {
			declared = append(declared, d.object.Type())
		}
		formatsAddresses = formatsAddresses || slices.ContainsFunc(d.words, func(w sourceToken) bool {
			return strings.Contains(w.text, "%p") && strings.ContainsAny(w.text, "\"`")
		})
	}
	rules, found := rev.observed.FindRules(declared, rev.dirs)
	rules.Addresses = formatsAddresses
	return rules, found
}

// sentinels returns the exported error variables that either revision declares or uses, and that both can name.
func (c *comparison) sentinels() []*types.Var {
	found := map[string]*types.Var{}
	for _, rev := range []*analyzedRevision{c.base, c.work} {
		for _, v := range rev.observed.ListSentinels() {
			if path := v.Pkg().Path(); rev.root.Std(v.Pkg()) || c.base.lookUp(path, v.Name()) != nil && c.work.lookUp(path, v.Name()) != nil {
				found[keyOf(v)] = v
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *types.Var) int { return strings.Compare(keyOf(a), keyOf(b)) })
}
