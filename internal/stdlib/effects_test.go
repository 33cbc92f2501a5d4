package stdlib

import (
	"go/build"
	"slices"
	"strings"
	"testing"
)

// These import such a package only for the console, for its types or for work on names.
var consoleOnly = strings.Fields("archive/tar encoding/gob go/ast go/printer go/scanner go/types net/mail text/scanner")

// A release may give a package its first effect outside the process. The table must then list its names.
func TestHarmlessPackagesImportNoSystemPackage(t *testing.T) {
	systemPackages := strings.Fields("C io/ioutil net net/http os os/exec path/filepath plugin syscall")
	found := 0
	for _, path := range harmlessPackages {
		pkg, err := build.Import(path, "", build.IgnoreVendor)
		if err != nil || !pkg.Goroot {
			continue // it is of a later release
		}
		found++
		if !slices.Contains(consoleOnly, path) && slices.ContainsFunc(pkg.Imports, func(path string) bool { return slices.Contains(systemPackages, path) }) {
			t.Errorf("%s counts as harmless, but imports %v", path, pkg.Imports)
		}
	}
	if found < len(harmlessPackages)-10 {
		t.Errorf("only %d of %d packages exist", found, len(harmlessPackages))
	}
}

func TestLookupEffect(t *testing.T) {
	for qualified, expected := range map[string]EffectFlags{
		"uuid.Parse": 0, "uuid.UUID.Compare": 0, "crypto/mldsa.Verify": 0, "strings.CutLast": 0, "database/sql.ConvertAssign": 0,
		"encoding/json/v2.Marshal": 0, "encoding/json/v2.UnmarshalRead": 0, "encoding/json/jsontext.NewDecoder": 0,
		"encoding/json/v2.MarshalToFunc": Asserts | Reflects, "errors.AsType": Asserts,
		"uuid.New": Varies, "uuid.NewV7": Varies, "crypto/mldsa.GenerateKey": Varies,
		"os.Exit": Internal, "os.Setenv": Internal | WritesState, "os.Getenv": ReadsState, "os.Open": Files | External, "os.Create": Files | External | Modifies,
		"net/http/httptest.NewTestServer": External | Modifies, "testing/synctest.Sleep": External, "reflect.Type.Methods": External,
		// Names that a later release may add.
		"future.F": External, "encoding/future.F": External, "archive/future.F": External,
		"os.Future": Files | External, "time.Future": External, "fmt.Future": External, "log.Future": External, "log/slog.Future": External,
		"text/template.Future": External, "archive/zip.Future": External, "crypto/x509.Future": External, "go/parser.Future": External,
	} {
		path, name, _ := strings.Cut(qualified, ".")
		if actual, _ := LookupEffect(path, name); actual.Flags != expected {
			t.Errorf("LookupEffect(%q, %q) = %+v, expected flags %b", path, name, actual, expected)
		}
	}
}
