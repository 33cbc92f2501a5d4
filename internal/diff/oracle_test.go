package diff

import (
	"strings"
	"testing"
)

func TestExcerptsShowTheFirstDifference(t *testing.T) {
	common := strings.Repeat("é", 500)
	a, b := excerpts(common+"A"+common, common+"B"+common)
	if !strings.Contains(a, "A") || !strings.Contains(b, "B") || len(a) > 400 {
		t.Errorf("excerpts = %q, %q", a, b)
	}
}
