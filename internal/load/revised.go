package load

// Revised is [Packages] for another revision of the code, without its tests.
// Files holds what differs from the disk, by path; a nil file does not exist.
// A pattern that matches nothing is no error. Temporary files go in scratch.
func Revised(dir, scratch string, files map[string][]byte, patterns ...string) ([]*Package, error) {
	index, err := WriteOverlay(scratch, files)
	if err != nil {
		return nil, err
	}
	l := newLoader(dir)
	l.revised, l.flags = files, []string{"-overlay=" + index}
	roots, err := l.list(nil, patterns)
	if err != nil {
		return nil, err
	}
	var pkgs []*Package
	for _, root := range roots {
		if m := mainModule(root); m != nil && !m.HasRuntimeCopyAt(root.PkgPath) && len(root.GoFiles) > 0 {
			pkgs = append(pkgs, &Package{Path: root.PkgPath, Dir: root.Dir, Module: m, node: l.add(root)})
		}
	}
	l.flags = nil // the standard library is the same in every revision
	l.roots = pkgs
	return pkgs, nil
}
