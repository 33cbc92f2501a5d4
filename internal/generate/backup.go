package generate

import (
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/randgen/randgen/codegen"
)

var conflictMarker = regexp.MustCompile(`(?m)^<{7} `)

// PlanBackups returns a change that saves a copy of each edited test file that changes overwrite.
// A file with a merge conflict needs none, since git has both of its versions.
func PlanBackups(changes []Change) []Change {
	var backups []Change
	for _, change := range changes {
		overwritesTest := change.Old != nil && codegen.SourceName(filepath.Base(change.Path)) != ""
		if overwritesTest && codegen.IsEdited(change.Old) && !conflictMarker.Match(change.Old) {
			backups = append(backups, Change{File: File{Path: findBackupPath(change.Path), Content: change.Old}})
		}
	}
	return backups
}

// findBackupPath returns an unused path that the go command ignores.
func findBackupPath(path string) string {
	backup := path + ".orig"
	for number := 2; exists(backup); number++ {
		backup = fmt.Sprintf("%s.%d.orig", path, number)
	}
	return backup
}
