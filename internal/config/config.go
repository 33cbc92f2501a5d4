// Package config reads randgen.toml, the settings of one module.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/randgen/randgen/internal/wording"
)

// FileName is the name of the file, which lies beside go.mod.
const FileName = "randgen.toml"

// A Config holds the settings of a module. The zero Config has the defaults.
type Config struct {
	// OmitStubs is set if no new stubs are to be written.
	OmitStubs bool
	// IncludeTestHelpers is set if mocks and test helpers get tests.
	IncludeTestHelpers bool
	// Source is the text of the file.
	Source []byte

	path, modulePath string
	exclusions       []exclusion
	trusted          []packagePattern
}

// A document is the file as TOML has it.
type document struct {
	Exclude     []string `toml:"exclude"`
	Stubs       bool     `toml:"stubs"`
	TestHelpers bool     `toml:"test_helpers"`
	Trust       []struct {
		Package string `toml:"package"`
		Reason  string `toml:"reason"`
	} `toml:"trust"`
}

// keysByTable lists the keys of a document, and expectedValues what each takes.
var (
	keysByTable    = map[string][]string{"": {"exclude", "stubs", "test_helpers", "trust"}, "trust": {"package", "reason"}}
	expectedValues = map[string]string{
		"exclude":      `a list of strings, such as exclude = ["./legacy/...", "./store:Open"]`,
		"stubs":        "true or false",
		"test_helpers": "true or false",
		"trust":        "a [[trust]] table for each dependency, with the strings package and reason",
	}
)

// Read returns the settings of the module that has the given directory and import path. The file need not exist.
func Read(moduleDirectory, modulePath string) (Config, error) {
	path := filepath.Join(moduleDirectory, FileName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	} else if err != nil {
		return Config{}, err
	}
	return parse(path, modulePath, text)
}

func parse(path, modulePath string, text []byte) (Config, error) {
	doc := document{Stubs: true}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&doc); err != nil {
		return Config{}, explainDecodeError(path, err)
	}
	c := Config{OmitStubs: !doc.Stubs, IncludeTestHelpers: doc.TestHelpers, Source: text, path: path, modulePath: modulePath}
	var errs []error
	for _, pattern := range doc.Exclude {
		exclusion, err := parseExclusion(pattern, modulePath)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: exclude %q: %w", path, pattern, err))
		}
		c.exclusions = append(c.exclusions, exclusion)
	}
	for index, trust := range doc.Trust {
		switch {
		case trust.Package == "":
			errs = append(errs, fmt.Errorf("%s: trust number %d has no package", path, index+1))
		case strings.TrimSpace(trust.Reason) == "":
			errs = append(errs, fmt.Errorf("%s: trust of %q has no reason; say why random arguments are safe to pass to it", path, trust.Package))
		case strings.HasPrefix(trust.Package, "."):
			errs = append(errs, fmt.Errorf("%s: trust of %q: package must be the import path of a dependency", path, trust.Package))
		}
		c.trusted = append(c.trusted, newPackagePattern(trust.Package, trust.Package))
	}
	return c, errors.Join(errs...)
}

// explainDecodeError adds a position to each error of the decoder, and says what was expected there.
func explainDecodeError(path string, err error) error {
	newError := func(at *toml.DecodeError, message string) error {
		line, column := at.Position()
		return fmt.Errorf("%s:%d:%d: %s", path, line, column, message)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var errs []error
		for index := range unknown.Errors {
			errs = append(errs, newError(&unknown.Errors[index], explainUnknownKey(unknown.Errors[index].Key())))
		}
		return errors.Join(errs...)
	}
	at, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	message := strings.TrimPrefix(at.Error(), "toml: ")
	if key := at.Key(); len(key) > 0 && expectedValues[key[0]] != "" && strings.HasPrefix(message, "cannot ") {
		message = key[0] + " must be " + expectedValues[key[0]]
	}
	return newError(at, message)
}

func explainUnknownKey(key toml.Key) string {
	table, name := "", key[0]
	if len(key) > 1 && keysByTable[name] != nil {
		table, name = key[0], key[1]
	}
	if table != "" && slices.Contains(keysByTable[""], name) {
		return fmt.Sprintf("unknown key %q in [[%s]]; move it above the first table", name, table)
	}
	return fmt.Sprintf("unknown key %q%s", name, wording.SuggestOrList(name, keysByTable[table]))
}

// ExcludesPackage reports whether a pattern excludes the whole package with this import path.
func (c Config) ExcludesPackage(importPath string) bool {
	return slices.ContainsFunc(c.exclusions, func(e exclusion) bool { return e.target == "" && e.matches(importPath) })
}

// FindExclusion returns the first pattern that excludes a target, which is F, T or T.M, or "".
func (c Config) FindExclusion(importPath, target string) string {
	for _, e := range c.exclusions {
		if e.matches(importPath) && e.matchesTarget(target) {
			return e.text
		}
	}
	return ""
}

// Trusts reports whether the package with this import path is a trusted dependency.
func (c Config) Trusts(importPath string) bool {
	return !c.isInModule(importPath) && slices.ContainsFunc(c.trusted, func(p packagePattern) bool { return p.matches(importPath) })
}

func (c Config) isInModule(importPath string) bool {
	return strings.HasPrefix(importPath+"/", c.modulePath+"/")
}
