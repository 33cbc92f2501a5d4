package samples

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/randgen/randgen/internal/overlay/wire"
)

const source = `package p

var rows = []row{{name: "ignored", in: "a" + "b", n: -1 << 3}}
var loop = again
var again = loop

func TestParse(t *testing.T) {
	for _, r := range rows {
		Parse(r.in, r.n)
	}
	raw, _ := hex.DecodeString("6869")
	p.Parse(raw, 'x', loop)
	t.Errorf("a message")
}

func ExampleSum() { Sum([]float64{1.5, 2}, []byte{0x6f, 'k'}) }
`

func TestSamples(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	set, err := Read(t.TempDir(), []*ast.File{file})
	if err != nil {
		t.Fatal(err)
	}
	spelled := func(name string) (all []string) {
		for _, sample := range set.For([]string{name}) {
			var words []string
			for _, token := range sample {
				words = append(words, map[wire.TokenType]string{
					wire.IntToken: fmt.Sprint(int64(token.N)), wire.FloatToken: fmt.Sprint(math.Float64frombits(token.N)),
					wire.TextToken: string(token.Text), wire.ElementToken: "+", wire.EndToken: ".",
				}[token.Type])
			}
			all = append(all, strings.Join(words, " "))
		}
		return all
	}
	if got := spelled("Parse"); got[0] != "hi 120" || !slices.Contains(got, "ab -8") || slices.Contains(got, "a message") || slices.Contains(got, "1.5") {
		t.Errorf("the samples of Parse are %q", got)
	}
	if got := spelled("Sum"); got[0] != "+ 1.5 + 2 . ok" {
		t.Errorf("the samples of Sum are %q", got)
	}
}
