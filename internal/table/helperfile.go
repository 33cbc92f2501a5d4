package table

import (
	"fmt"
	"maps"
	"path/filepath"
)

// addHelpers adds to texts the file of helpers, if they use some that the package does not declare.
func (r *run) addHelpers(texts map[string]string, extra []string) error {
	path := filepath.Join(r.pkg.Dir, helpersName)
	used, declared := map[string]bool{}, map[string]bool{}
	for _, name := range extra {
		used[name] = true
	}
	for _, name := range r.analysis.Types.Scope().Names() {
		declared[name] = true
	}
	tables := map[string]string{}
	for path, f := range r.files { // the user may have deleted the helpers that these use
		tables[path] = f.text
	}
	maps.Copy(tables, texts)
	for path, text := range tables {
		parsed, err := parseSource(path, text)
		if err != nil {
			return fmt.Errorf("a bug in randgen: the table would not parse: %w", err)
		}
		for _, id := range parsed.syntax.Unresolved {
			used[id.Name] = true
		}
		for name := range parsed.syntax.Scope.Objects {
			declared[name] = true
		}
	}
	if err := r.checkHelperNames(used); err != nil {
		return err
	}
	declarations := r.copier.Copy(used, declared)
	switch {
	case declarations == "":
		return nil
	case texts[path] != "":
	case r.files[path] != nil:
		texts[path] = r.files[path].text
	default:
		texts[path] = r.formatPreamble(helpersHeader, "")
	}
	texts[path] += formatFragment(declarations)
	return r.checkOwnership(path)
}

// checkHelperNames returns an error if the code under test declares the name of one of the used helpers, or of one that those need.
func (r *run) checkHelperNames(used map[string]bool) error {
	helpers, err := parseSource("", "package p\n"+r.copier.Copy(used, nil))
	if err != nil {
		return err
	}
	for _, name := range sortKeys(helpers.syntax.Scope.Objects) {
		if obj := r.analysis.Types.Scope().Lookup(name); obj != nil && !r.analysis.FileAt(obj.Pos()).Test {
			return fmt.Errorf("%s: randgen table needs the name %s for a helper; rename this declaration", r.analysis.Fset.Position(obj.Pos()), name)
		}
	}
	return nil
}
