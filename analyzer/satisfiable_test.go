package analyzer

import "testing"

func TestAreCompatible(t *testing.T) {
	for _, test := range []struct {
		x, y     string
		expected bool
	}{
		{"linux", "", true},
		{"linux", "windows", false},
		{"linux", "!unix", false},
		{"android", "linux", true},
		{"unix", "!linux && !darwin", true},
		{"!unix", "!windows", true},
		{"amd64", "arm64", false},
		{"linux && amd64", "!amd64 || purego", true},
		{"purego", "!purego", false},
		{"cgo", "!cgo", false},
		{"cgo", "windows", true},
		{"ignore", "", false},
		{"!go1.18", "", false},
		{"go1.999", "", true},
	} {
		if actual := areCompatible(test.x, test.y); actual != test.expected {
			t.Errorf("areCompatible(%q, %q) = %v, expected %v", test.x, test.y, actual, test.expected)
		}
	}
}
