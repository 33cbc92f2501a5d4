package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/subprocess"
)

// Build compiles the program in a new directory below dir, which the caller is to remove.
// The flags are for the go command.
func (p *Program) Build(ctx context.Context, dir string, flags ...string) (err error) {
	if p.dir, err = os.MkdirTemp(dir, ""); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(p.dir, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	index, err := load.WriteOverlay(scratch, p.Overlay)
	if err != nil {
		return err
	}
	// The race detector would object to the probes, and coverage would bypass the overlay.
	args := []string{"test", "-c", "-o", p.Binary(), "-overlay", index, "-vet=off", "-race=false", "-cover=false", "-ldflags=-s -w"}
	cmd := subprocess.Command(ctx, "go", slices.Concat(args, flags, p.languageFlags(), []string{"."})...)
	cmd.Dir, cmd.Env = p.Package.Dir, append(cmd.Environ(), "GOTMPDIR="+scratch, "PWD="+p.Package.Dir)
	cmd.Env = append(cmd.Env, p.BuildEnv...)
	if out, err := cmd.CombinedOutput(); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fmt.Errorf("building the tests of %s: %w\n%s", p.Package.Path, err, withRealPaths(strings.TrimSpace(string(out)), index))
	}
	return nil
}

// languageFlags returns what the go command needs in order to compile the probes.
func (p *Program) languageFlags() (flags []string) {
	if version.Compare(p.Package.Module.GoVersion, "go1.21") < 0 {
		// Probes are generic. This is the last version in which loops mean what they did.
		for _, path := range p.probed {
			flags = append(flags, "-gcflags="+path+"=-lang=go1.21")
		}
	}
	return flags
}

var errorPath = regexp.MustCompile(`(?m)^\S.*?\.go:`)

// withRealPaths has the compiler's errors name the files that an overlay replaces, and not its copies.
func withRealPaths(output, index string) string {
	var overlay struct{ Replace map[string]string }
	if data, err := os.ReadFile(index); err != nil || json.Unmarshal(data, &overlay) != nil {
		return output
	}
	// The go command may make a path relative, but its end stays.
	end := func(path string) string { return filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path)) }
	originals := map[string]string{}
	for original, replacement := range overlay.Replace {
		originals[end(replacement)+":"] = original + ":"
	}
	return errorPath.ReplaceAllStringFunc(output, func(path string) string { return cmp.Or(originals[end(path)], path) })
}

// Binary returns the path of a program that has been built.
func (p *Program) Binary() string { return filepath.Join(p.dir, "randgen.test.exe") }

// Command returns what runs one test of a program that has been built, as go test would.
func (p *Program) Command(ctx context.Context, test string, flags ...string) *exec.Cmd {
	cmd := subprocess.Command(ctx, p.Binary(), append(flags, "-test.run=^"+regexp.QuoteMeta(test)+"$")...)
	cmd.Dir = p.Package.Dir
	return cmd
}
