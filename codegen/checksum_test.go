package codegen

import (
	"bytes"
	"fmt"
	"go/format"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// buildGeneratedFile returns a test file without checksums, with a section for each limit.
func buildGeneratedFile(limits ...int) string {
	text := "// " + Header + "\n// Run randgen in this folder to update it.\n\npackage m\n\nimport (\n\t\"testing\"\n\n\t\"m/prop\"\n)\n"
	for i, limit := range limits {
		text += fmt.Sprintf(`
type f%[1]dArgs struct{ n int }

// genF%[1]d draws arguments for F%[1]d.
func genF%[1]d(s *prop.Source) (in f%[1]dArgs) {
	in.n = prop.Near(s, %[2]d)
	return in
}

// F%[1]d must not crash or hang.
func TestRandgenF%[1]d(t *testing.T) {
	prop.Check(t, genF%[1]d, nil)
}
`, i, limit)
	}
	return text
}

func TestIsEditedDetectsEveryInsertion(t *testing.T) {
	content := AddChecksums("m.go", []byte(buildGeneratedFile(1, 2, 3)))
	if formatted, _ := format.Source(content); IsEdited(content) || !bytes.Equal(formatted, content) {
		t.Fatalf("an unedited file counts as edited, or is not formatted:\n%s", content)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		offset := random.IntN(len(content) + 1)
		if edited := slices.Insert(slices.Clone(content), offset, []byte("/* \"note\" */")...); !IsEdited(edited) {
			t.Fatalf("the insertion at offset %d is not detected:\n%s", offset, edited)
		}
	}
}

func TestChecksumsOfSectionsAreIndependent(t *testing.T) {
	before := strings.Split(string(AddChecksums("m.go", []byte(buildGeneratedFile(1, 2, 3)))), "\n")
	changed := strings.Replace(buildGeneratedFile(1, 2, 30), `"testing"`, `alias "testing"`, 1)
	after := strings.Split(string(AddChecksums("m.go", []byte(changed))), "\n")
	var changedChecksums []int
	for i, line := range before {
		if checksumLine.MatchString(line) && line != after[i] {
			changedChecksums = append(changedChecksums, i)
		}
	}
	if expected := []int{len(before) - 2}; !slices.Equal(changedChecksums, expected) {
		t.Errorf("changed checksum lines = %v, expected %v", changedChecksums, expected)
	}
}

func TestIsEditedWithAndWithoutChecksums(t *testing.T) {
	for _, test := range []struct {
		old, new string
		expected bool
	}{
		{"", "", false},
		{"\n", "\r\n", false},
		{"// " + Header, "\uFEFF// " + Header, false},
		{"TestRandgenF0", "TestMine", true},
		{"package m", "// Mine.\npackage m", true},
		{"type f1Args", "var mine int\n\ntype f1Args", true},
		{"type f1Args", "// Mine.\ntype f1Args", true},
		{"type f1Args", "func generateMine() {}\n\ntype f1Args", true},
		{"prop.Check(t, genF1, nil)", "t.Log(F1(3))", true},
		{"// F1 must", "// Mine.\n// F1 must", true},
		{"return in", "return in)", true},
	} {
		legacy := buildGeneratedFile(1, 2)
		for _, content := range []string{legacy, string(AddChecksums("m.go", []byte(legacy)))} {
			content = strings.ReplaceAll(content, test.old, test.new)
			if IsEdited([]byte(content)) != test.expected {
				t.Errorf("IsEdited is not %t for:\n%s", test.expected, content)
			}
		}
	}
}

func TestChecksumsKeepAFileFormatted(t *testing.T) {
	for _, buildLine := range []string{"", "\n//go:build go1.27\n"} {
		content := AddChecksums("p.go", []byte("// "+Header+"\n"+buildLine+"\npackage p\n\nfunc genF() {}\n"))
		if formatted, err := format.Source(content); err != nil || !bytes.Equal(formatted, content) {
			t.Errorf("gofmt changes this file (%v):\n%s", err, content)
		}
	}
}
