package load

import (
	"strings"
	"testing"
)

func TestCompareReleases(t *testing.T) {
	for _, test := range []struct{ built, running, want string }{
		{"go1.26.8", "go1.27.3\n", "built with go1.26 and cannot read all code for go1.27"},
		{"go1.26.1 X:boringcrypto", "devel go1.28-abcdef Mon", "install it again with go1.28"},
		{"go1.26.0", "go1.26.8\n", ""},
		{"go1.27rc1", "go1.26.8\n", ""},
		{"go1.26.8", "", ""},
		{"devel", "go1.27.3\n", ""},
	} {
		err := compareReleases(test.built, test.running)
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("compareReleases(%q, %q) = %v, want %q", test.built, test.running, err, test.want)
		}
	}
}
