package engine

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestSystemCallNumbersAgreeWithXSys(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, architecture := range []string{"amd64", "arm64"} {
		source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "src/cmd/vendor/golang.org/x/sys/unix", "zsysnum_linux_"+architecture+".go"))
		if err != nil {
			t.Fatal(err)
		}
		for name, number := range parseSystemCalls(architecture) {
			if !regexp.MustCompile(fmt.Sprintf(`SYS_%s += %d\n`, strings.ToUpper(name), number)).Match(source) {
				t.Errorf("%s is not %d on %s", name, number, architecture)
			}
		}
	}
}
