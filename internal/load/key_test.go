package load

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestHashFileSeesEdits(t *testing.T) {
	created := time.Unix(1_700_000_000, 0)
	for _, test := range []struct {
		name, directory string
		mode            os.FileMode
		isThirdParty    bool
		editTime        time.Time
	}{
		{"main module", "m@v1.0.0", 0o444, false, created},
		{"vendored or replaced module", "vendor", 0o444, true, created},
		{"writable module cache", "m@v1.0.0", 0o644, true, created},
		{"module cache", "m@v1.0.0", 0o444, true, created.Add(time.Second)},
	} {
		t.Run(test.name, func(t *testing.T) {
			directory := filepath.Join(t.TempDir(), test.directory)
			hashVersion := func(content string, modified time.Time) [32]byte {
				os.RemoveAll(directory)
				os.Mkdir(directory, 0o755)
				path := filepath.Join(directory, "a.go")
				os.WriteFile(path, []byte(content), test.mode)
				os.Chtimes(path, modified, modified)
				hash, err := hashFile(source{path: path}, test.isThirdParty)
				if err != nil {
					t.Fatal(err)
				}
				return hash
			}
			original := hashVersion("package a", created)
			if hashVersion("package a", created) != original {
				t.Error("the hash of an unchanged file has changed")
			}
			if hashVersion("package b", test.editTime) == original {
				t.Error("the hash of an edited file has not changed")
			}
		})
	}
}
