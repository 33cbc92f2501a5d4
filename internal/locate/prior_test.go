package locate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/load"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/probe"
	"github.com/randgen/randgen/prop/engine"
)

// Each comment gives the prior of its line when the traceback ends in Get.
const boxSource = `package box

type Box struct {
	items     []int
	at, moves int
}

func (b *Box) Move(by int) {
	b.moves++        // proximity 0
	b.at += step(by) // proximity 0.5
}

func step(by int) int {
	return by * 2 // proximity 0.25, aimed at by * 2
}

func (b *Box) Get(ok bool) int {
	if !ok { // proximity 0.5
		return 0 // proximity 0, pass-through
	}
	return b.items[b.at] // proximity 1
}

func (b *Box) Validate() bool {
	return b.moves >= 0 // proximity 0, in oracle
}
`

func TestPriors(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module box\n\ngo 1.27\n", "box.go": boxSource} {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	result := &guided.Result{Program: &harness.Program{Package: must(load.Packages(dir))[0]}}
	must(result.Program.Probes.Add(must(result.Program.Package.Analyze()), probe.Options{}))
	file := result.Program.Probes.Statements[0].File
	result.Reach = []guided.Reach{
		{Position: probe.Position{File: file, Line: 14}, Condition: "by * 2", Func: "step"},
		{Position: probe.Position{File: file, Line: 9}, Condition: "b.moves++", Func: "Box.Move"},
	}
	o := must(readOutline(result))

	f := guided.Failure{
		Test:       engine.TestInfo{Target: "Box"},
		Reproducer: &engine.Reproducer{Inputs: "b.Move(1)\nb.Get(true)", Boundaries: []string{"by > 0, by * 2 in step, and 1 more"}},
		At:         probe.Position{File: file, Line: 21},
	}
	var ran []int
	for n := range o.Lines {
		ran = append(ran, n)
	}
	source := strings.Split(boxSource, "\n")
	if want := strings.Count(boxSource, "// proximity"); len(ran) != want {
		t.Fatalf("got %d lines, want %d", len(ran), want)
	}
	for n, p := range o.priors(f, wire.Trace{Status: engine.Failed}, ran) {
		got := fmt.Sprint("proximity ", p.proximity)
		if p.aimedAt != "" {
			got += ", aimed at " + p.aimedAt
		}
		if p.passThrough {
			got += ", pass-through"
		}
		if p.inOracle {
			got += ", in oracle"
		}
		if text := source[o.Lines[n].Number-1]; !strings.HasSuffix(text, "// "+got) {
			t.Errorf("got %q for %s", got, strings.TrimSpace(text))
		}
	}
}
