package monitor

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseCommandLine(t *testing.T) {
	for line, expected := range map[string]string{
		"run -race -tags a,b . -race x.go":       "[-race=true -tags=a,b] [.] [-race x.go]",
		"run a.go b.go input.txt c.go":           "[] [a.go b.go] [input.txt c.go]",
		"build -C sub --o out ./cmd/x":           "[-o=out] [./cmd/x] []",
		"test ./a ./b -run X -v":                 "[-run=X -v=true] [./a ./b] []",
		"test -test.count 2 . -golden dir -v":    "[-count=2] [.] [-golden dir -v]",
		"test -args -run x":                      "[] [] [-args -run x]",
		"":                                       "expected run, test or build",
		"run -race":                              "run needs a package or files",
		"test -run":                              "flag needs an argument: -run",
		"build -overlay x.json":                  "-overlay cannot be passed on, because monitor uses its own",
		"build -buildmode=plugin ./some/package": "-buildmode=plugin cannot be monitored, because the checks need an executable",
	} {
		c, err := ParseCommandLine(strings.Fields(line))
		actual := fmt.Sprint(err)
		if err == nil {
			actual = fmt.Sprint(c.flags, c.packages, c.programArguments)
		}
		if actual != expected {
			t.Errorf("%q: got %s, expected %s", line, actual, expected)
		}
	}
}
