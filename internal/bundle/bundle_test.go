package bundle

import (
	"bytes"
	"go/format"
	"maps"
	"slices"
	"testing"

	"github.com/randgen/randgen"
)

// The script tests compile the files, for other systems too.
func TestFilesAreFormattedAndRelocated(t *testing.T) {
	files := Files("example.com/m/internal/randgen/prop")
	expectedNames := []string{"engine/engine.go", "engine/engine_unix.go", "prop.go"}
	if names := slices.Sorted(maps.Keys(files)); !slices.Equal(names, expectedNames) {
		t.Fatalf("the files are %q, expected %q", names, expectedNames)
	}
	for name, content := range files {
		formatted, err := format.Source(content)
		if err != nil || !bytes.Equal(formatted, content) {
			t.Errorf("%s is not as gofmt leaves it: %v", name, err)
		}
		if bytes.Contains(content, []byte(randgen.Module)) {
			t.Errorf("%s names the module %s", name, randgen.Module)
		}
	}
}
