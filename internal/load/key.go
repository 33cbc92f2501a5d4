package load

import (
	"crypto/sha256"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/cache"
)

// Key returns the hash of all that the analysis and the plan of the package depend on. It analyses those of
// its dependencies that the cache lacks, so that a change which they do not pass on leaves the key as it is.
func (p *Package) Key() (cache.Key, error) {
	isInput := func(name string) bool { return p.Generated[name] == nil }
	key, err := p.node.computeKey(p.tests, isInput)
	if err != nil {
		return key, err
	}
	excluded := slices.DeleteFunc(slices.Clone(p.Excluded), func(name string) bool { return !isInput(name) })
	callers, err := p.CallerFacts()
	return cache.NewKey(key, excluded, callers), err
}

// computeExportKey returns the hash of all that the export of the package depends on.
func (n *node) computeExportKey() (cache.Key, error) {
	return n.computeKey(nil, func(name string) bool { return !strings.HasSuffix(name, "_test.go") })
}

// computeDigest returns the hash of the exports of the package and of all that it imports.
func (n *node) computeDigest() (cache.Key, error) {
	return cache.Default().Memoize(n.computeExportKey, func() (cache.Key, error) {
		e, err := n.export()
		if err != nil {
			return cache.Key{}, err
		}
		imports, err := n.listDigests(nil)
		return cache.NewKey(e.hash(), imports), err
	})
}

// computeKey hashes the package with tests, and the files in its directory for whose names isInput holds.
func (n *node) computeKey(tests []source, isInput func(name string) bool) (cache.Key, error) {
	imports, err := n.listDigests(tests)
	if err != nil {
		return cache.Key{}, err
	}
	files, err := n.hashFiles(tests, isInput)
	if err != nil {
		return cache.Key{}, err
	}
	var settings []any
	if module, err := readMainModule(n.meta); err != nil {
		return cache.Key{}, err
	} else if module != nil {
		settings = []any{module.Path, string(module.Config.Source)}
	}
	var compiled []string
	for _, file := range slices.Concat(n.files, tests) {
		compiled = append(compiled, file.path)
	}
	return cache.NewKey(n.toolchain().settings, n.meta.PkgPath, goVersion(n.meta.Module), n.isThirdParty(), settings, compiled, files, imports), nil
}

// listDigests returns, by import path, those of what the package imports together with tests.
// A package that only tests import may have errors, and is then left out.
func (n *node) listDigests(tests []source) (map[string]cache.Key, error) {
	imports := n.imports(tests)
	forEachDependency(imports, func(imported *node) { imported.digest() })
	digests := map[string]cache.Key{}
	var errs errorList
	errs.add(n.listError())
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		if imports[path].std {
			continue
		}
		digest, err := imports[path].digest()
		if n.meta.Imports[path] != nil {
			errs.add(err)
		}
		if err == nil {
			digests[path] = digest
		}
	}
	return digests, errs.err()
}

// hashFiles returns, by path, the hashes of the source files. Those that this build
// excludes count too, since the analysis of effects reads them, as it does assembly.
func (n *node) hashFiles(tests []source, isInput func(name string) bool) (map[string]cache.Key, error) {
	files := slices.Concat(n.files, tests)
	entries, _ := os.ReadDir(n.meta.Dir) // an embedded or revised package may have no directory
	for _, entry := range entries {
		name := entry.Name()
		if slices.Contains([]string{".go", ".s", ".S", ".sx", ".h", ".syso"}, filepath.Ext(name)) && isInput(name) && isFile(n.meta.Dir, name) {
			files = append(files, source{path: filepath.Join(n.meta.Dir, name)})
		}
	}
	hashes := map[string]cache.Key{}
	for _, file := range files {
		if _, isHashed := hashes[file.path]; isHashed {
			continue
		}
		hash, err := hashFile(file, n.isThirdParty())
		if err != nil {
			return nil, err
		}
		hashes[file.path] = hash
	}
	return hashes, nil
}

// hashFile returns a hash that changes with the content of file. A read-only file of another module is in the
// module cache, which the go command's own index takes to be immutable, so its size and time stand for its content.
func hashFile(file source, isThirdParty bool) (cache.Key, error) {
	if isThirdParty && file.content == nil {
		if info, err := os.Stat(file.path); err == nil && info.Mode().Perm()&0o222 == 0 && strings.Contains(file.path, "@v") {
			return cache.NewKey(info.Size(), info.ModTime().UnixNano()), nil
		}
	}
	content, err := file.read()
	return sha256.Sum256(content), err
}
