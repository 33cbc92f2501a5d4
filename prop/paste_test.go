package prop_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/randgen/randgen/prop"
)

// crashes is a fixture whose report ends in code that calls crash.
func crashes[A any](code string, crash func(*prop.T, A), recipes ...prop.Recipe) func(*testing.T) {
	return func(t *testing.T) {
		prop.Check(t, func(s *prop.Source) A { return prop.Draw[A](s, recipes...) }, crash, prop.Law("crash", "F", code))
	}
}

func failIf(bad bool) {
	if bad {
		panic("planted")
	}
}

func overread(b []byte) {
	if len(b) > 24 && b[0] != 0 {
		_ = b[:len(b)+1]
	}
}

type assortment struct {
	points []point
	rows   [][]byte
	Spare  map[string]*amount
	f      float32
	when   time.Time
	w      *prop.Writer
	e      expr
}

func assorted(points []point, rows [][]byte, f float32, when time.Time, w *prop.Writer, e expr) {
	failIf(len(points) > 40 && points[7].Y != points[8].Y && len(rows) > 1 && w.Err != nil)
	failIf(math.IsInf(float64(f), -1) && len(rows) > 1 && !when.IsZero() && w.Err != nil && e.depth() > 1)
}

// pastable lists the fixtures whose reports are pasted, with the panic that each must raise.
var pastable = map[string]string{"threshold": "too big", "handle": "lost", "overread": "slice bounds", "assorted": "planted", "counting": "planted"}

func init() {
	fixtures["overread"] = crashes("overread(b)", func(_ *prop.T, in struct{ b []byte }) { overread(in.b) })
	fixtures["assorted"] = crashes("assorted(points, rows, f, when, w, e)", func(t *prop.T, in assortment) {
		t.Note("rows", "a second variable of that name")
		assorted(in.points, in.rows, in.f, in.when, in.w, in.e)
	}, append(exprs, prop.Made("newAmount", newAmount))...)
	fixtures["counting"] = crashes("failIf(len(m) > 29)", func(_ *prop.T, in struct {
		m map[point]string
		i int8
	}) {
		failIf(len(in.m) > 29)
	})
}

func TestReportedCodeReproducesWhenPasted(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	source := `package prop_test
import ("errors"; "fmt"; "math"; "slices"; "strconv"; "strings"; "testing"; "time"; "github.com/randgen/randgen/prop")
var _ = []any{errors.New, math.Inf, slices.Clip[[]int], strconv.Itoa, strings.Repeat, time.Unix, prop.Len}
func Do(n uint16) { if n >= 1000 { panic("too big") } }
func raises(t *testing.T, want string) { if got := fmt.Sprint(recover()); !strings.Contains(got, want) { t.Errorf("panic: %s", got) } }
`
	for name, want := range pastable {
		parts := strings.Split(runFixture(t, name), "\n\n")
		if len(parts) < 3 || strings.Contains(parts[1], "slices.Clip") != (name == "overread") {
			t.Fatalf("%s: no code, or a slices.Clip that is not needed, in %q", name, parts)
		}
		source += fmt.Sprintf("func TestPasted_%s(t *testing.T) {\ndefer raises(t, %q)\n%s\n}\n", name, want, parts[1])
	}
	pasted, overlay := filepath.Join(t.TempDir(), "pasted.go"), filepath.Join(t.TempDir(), "overlay.json")
	replace, _ := json.Marshal(map[string]map[string]string{"Replace": {"pasted_test.go": pasted}})
	for path, content := range map[string][]byte{pasted: []byte(source), overlay: replace} {
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	out, err := exec.Command("go", "test", "-overlay", overlay, "-vet=off", "-v", "-run=^TestPasted_").CombinedOutput()
	if err != nil || strings.Count(string(out), "--- PASS") != len(pastable) {
		t.Errorf("%v\n%s\n%s", err, out, source)
	}
}
