package system

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// applyFirstChange returns the first follow-up of a relation on a file, or the error.
func applyFirstChange(t *testing.T, name, content, relationText string, opts Options) string {
	t.Helper()
	opts.Input = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(opts.Input, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	input, err := readTable(opts)
	if err != nil {
		return "error: " + err.Error()
	}
	r, err := parseRelation(relationText, input, opts)
	if err != nil {
		return "error: " + err.Error()
	}
	rows, ok := r.drawChange(0, rand.New(rand.NewPCG(1, 2))).apply(input.listIndexes())
	if !ok {
		return "no change"
	}
	return input.formatFile(rows)
}

func TestFollowUpInput(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("é\tx\r\na\t1\r\n")
	for _, test := range []struct{ name, content, relation, expected string }{
		{"a.csv", "n,x\na,1.50\nb,\nc,-2\n", "multiply x by 3", "n,x\na,4.50\nb,\nc,-6\n"},
		{"a.csv", "\ufeffx,n\r\n0.1,a\r\n,\r\n\r\n2e3,b", "add x by 0.2", "x,n\n0.3,a\n2000.2,b\n"},
		{"a.csv", "n;unit price\n\"a;\nb\";\"1,25\"\nc;1,500\n", "add unit price by 1 shifts", "n;unit price\n\"a;\nb\";\"2,25\"\nc;2,500\n"},
		{"a.csv", "n,x\na,\"1,5\"\nb,3\n", "multiply x by 0.5", "n,x\na,\"0,75\"\nb,\"1,5\"\n"},
		{"a.csv", "sep=|\nn|x\na|1\n", "invert x", "sep=|\nn|x\na|-1\n"},
		{"a.csv", "a, b, c\n1, 2, 3\n4, 5, 6\n", "permute c a", "a, b, c\n4, 2, 6\n1, 5, 3\n"},
		{"a.csv", "ok,n\nTRUE,a\nFALSE,b\n", "invert ok flips", "ok,n\nFALSE,a\nTRUE,b\n"},
		{"a.csv", "n,x\na,1\nb,2\n", "invert n", "n,x\nb,1\na,2\n"},
		{"a.csv", "n,x\na,1\nb,2\n", "invert rows", "n,x\nb,2\na,1\n"},
		{"a.csv", "n,x\na,1\nb,2\n", "include x by 0", "n,x\na,1\nb,2\na,0\n"},
		{"a.csv", "n,x\na,1\nb,2\n", "exclude rows shrinks", "n,x\nb,2\n"},
		{"a.csv", "n,grows\na,1\n", "add grows by 1 grows within 0.1", "n,grows\na,2\n"},
		{"a.tsv", utf16, "add x by 1", "é\tx\na\t2\n"},
		{"a.tsv", "n\tx\n5\" nail\t1\n", "add x by 1", "n\tx\n5\" nail\t2\n"},
		{"a.jsonl", "{\"o\": {\"x\": 1}, \"x\": 5}\n\n{\"o\": {\"x\": null}}\n{}", "add o.x by 1", "{\"o\": {\"x\": 2}, \"x\": 5}\n{\"o\": {\"x\": null}}\n{}\n"},
		{"a.jsonl", "{\"a\":1,\"b\":2}\n{\"b\":30,\"a\":40}\n", "permute a b", "{\"a\":40,\"b\":30}\n{\"b\":2,\"a\":1}\n"},
		{"a.txt", "1\n-9007199254740993\n", "invert rows", "-1\n9007199254740993\n"},
		{"a.txt", "-.05\n+7.\n1.5E-3\n-0.5\n", "add rows by 0.50", "0.45\n7.5\n0.5015\n0.0\n"},
		{"a.txt", "a  1 x\nb  2 y\n", "multiply 2 by 2", "a  2 x\nb  4 y\n"},

		{"a.txt", "a\na\n", "permute rows", "no change"},
		{"a.txt", "0\n0.0\n", "multiply rows scales", "no change"},
		{"a.txt", "1\n", "exclude rows shrinks", "no change"},
	} {
		if actual := applyFirstChange(t, test.name, test.content, test.relation, Options{HeaderLine: -1}); actual != test.expected {
			t.Errorf("%s of %q = %q, expected %q", test.relation, test.content, actual, test.expected)
		}
	}
}

func TestInputErrors(t *testing.T) {
	for _, test := range []struct{ name, content, relation, expected string }{
		{"a.csv", "n,price\na,1\n", "add prise", `no column "prise"; did you mean price?`},
		{"a.csv", "n,price\na,1\n", "add price shift", "did you mean shifts?"},
		{"a.csv", "n,price\na,1\n", "permut rows", "did you mean permute?"},
		{"a.csv", "n,price\na,1\n", "permute rows scales", "has no amount"},
		{"a.csv", "n,price\na,1\n", "add price statistically", "needs -runs"},
		{"a.csv", "n,x\n\"a\nb\",1\n\nc\n", "permute rows", "a.csv:5: malformed row"},
		{"a.csv", "n,x\na,1\n\"b,2\n", "permute rows", "a.csv:3: malformed row"},
		{"a.tsv", "x\tn\n1\t\"a\n2\tb\n", "permute rows", "a.tsv:2: malformed row"},
		{"a.csv", "n,x\na,1\nb,$2\n", "add x", `a.csv:3: "$2" in column "x" is not a number`},
		{"a.csv", "n,x\na,\"1,234\"\n", "add x", "state the mark with -decimal"},
		{"a.csv", "n;x\na;1,5\nb;1.234\n", "add x", `a.csv:3: "1.234"`},
		{"a.csv", "x,x\n1,2\n", "add x", "several columns"},
		{"a.csv", "Report,,\nn,x,y\na,1,2\n", "permute rows", "-header"},
		{"a.csv", "Author,Ann,\nn,x,y\na,1,2\n", "permute rows", "-header"},
		{"a.csv", "a,1\nb,2\n", "add 2", "-header 0"},
		{"a.csv", "a,b;c\n1,2;3\n", "permute rows", "-delimiter"},
		{"a.csv", "Report\nBy Ann\nn,x\na,1\n", "permute rows", "-header"},
		{"a.csv", "x\n1,5\n", "add x", "-delimiter ';'"},
		{"a.txt", strings.Repeat("1", 801), "add rows", "is not a number"},
		{"a.csv", "n,x\n", "permute rows", "no rows"},
		{"a.csv", "n\x00,\x00", "permute rows", "NUL"},
		{"a.jsonl", "{}\n{\"a\":}\n", "permute rows", "a.jsonl:2: malformed row"},
		{"a.jsonl", "{} {}\n", "permute rows", "a.jsonl:1: malformed row"},
		{"a.jsonl", "{\"price\":1}\n", "add prices", "did you mean price?"},
		{"a.txt", "a 1\nb\n", "add 2", "a.txt:2: malformed row"},
		{"a.txt", strings.Repeat("\n", MaxRows+2), "permute rows", "limit of 2000000 rows"},
	} {
		actual := applyFirstChange(t, test.name, test.content, test.relation, Options{HeaderLine: -1})
		if !strings.HasPrefix(actual, "error: ") || !strings.Contains(actual, test.expected) {
			t.Errorf("%s of %.40q = %q, expected an error with %q", test.relation, test.content, actual, test.expected)
		}
	}
}

// A follow-up of any file that is accepted is accepted too, with as many rows.
func TestFollowUpIsWellFormed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cells := []string{"", " ", "1", " 2.5 ", `"3"`, `"a,b"`, "\"a\nb\"", `""""`, "\u00a0", "é", `a"b`, "true"}
	acceptedCount := 0
	for range 3000 {
		text := "a,c,b\n"
		for range 3 {
			text += cells[random.IntN(len(cells))] + ",c," + cells[random.IntN(5)] + "\n"
		}
		input := &table{format: formatCSV}
		if input.parseDelimited(text, Options{HeaderLine: 1}) != nil || len(input.rows) == 0 {
			continue
		}
		for _, relationText := range []string{"add b", "invert a", "permute b a", "include b by 7"} {
			r, err := parseRelation(relationText, input, Options{})
			if err != nil {
				continue
			}
			rows, _ := r.drawChange(2, random).apply(input.listIndexes())
			followUp := &table{format: formatCSV}
			if err := followUp.parseDelimited(input.formatFile(rows), Options{HeaderLine: 1}); err != nil || len(followUp.rows) != len(rows) {
				t.Fatalf("%s of %q = %q, error %v", relationText, text, rows, err)
			}
			acceptedCount++
		}
	}
	if acceptedCount < 1000 {
		t.Errorf("only %d follow-ups were checked", acceptedCount)
	}
}
