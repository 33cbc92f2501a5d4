package load

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// WriteOverlay writes files to the directory dir, and returns the value of the go
// command's flag -overlay that puts each at its path. A nil file is hidden.
func WriteOverlay(dir string, files map[string][]byte) (string, error) {
	replace := map[string]string{}
	for path, content := range files {
		if replace[path] = ""; content != nil {
			replace[path] = filepath.Join(dir, fmt.Sprintf("%d.go", len(replace)))
			if err := os.WriteFile(replace[path], content, 0o666); err != nil {
				return "", err
			}
		}
	}
	index, _ := json.Marshal(map[string]map[string]string{"Replace": replace}) // strings cannot fail
	path := filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, index, 0o666)
}
