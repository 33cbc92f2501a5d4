package load

import "testing"

func TestFilterGoFlags(t *testing.T) {
	for flags, expected := range map[string]string{
		"":                                       "",
		"-cover -json -coverpkg=./... -trimpath": "",
		"-tags=a,b -race --mod=vendor -p=2":      " -tags=a,b --mod=vendor -p=2",
		`'-tags=a b' "-ldflags=-X -mod=x" -test`: " '-tags=a b'",
		"-modfile=x.mod\t-modcacherw -m -pgo=x":  " -modfile=x.mod -modcacherw",
		"junk-tags=a -buildvcs=true":             "",
	} {
		if got := filterGoFlags(flags); got != "-buildvcs=false"+expected {
			t.Errorf("filterGoFlags(%q) = %q, expected -buildvcs=false%s", flags, got, expected)
		}
	}
}
