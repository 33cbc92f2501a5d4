package load

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"github.com/randgen/randgen/codegen"
)

// IsUserTestFile reports whether path is a test file that belongs to the user, whatever its header says.
func IsUserTestFile(path string) bool {
	if !strings.HasSuffix(path, "_test.go") {
		return false
	}
	content, err := os.ReadFile(path)
	return err == nil && !isOwned(path, content)
}

// isOwned reports whether the test file at path is randgen's, and so is left out of the analysis.
// A copy of a generated file is the user's, and so is an edited file whose source is gone.
func isOwned(path string, content []byte) bool {
	directory, name := filepath.Split(path)
	source := codegen.SourceName(name)
	if source == "" || !codegen.IsGenerated(content) {
		return false
	}
	hasSource := isFile(directory, source)
	isCopy := codegen.IsCopy(name, content)
	switch {
	case hasSource && !isCopy:
		return true
	case hasSource || !isCopy: // renamed together with its source, or obsolete
		if !codegen.IsEdited(content) {
			return true
		}
	}
	// A syntax error in a generated file, such as a merge conflict, must not stop the run.
	_, err := parser.ParseFile(token.NewFileSet(), path, content, parser.SkipObjectResolution)
	return err != nil
}
