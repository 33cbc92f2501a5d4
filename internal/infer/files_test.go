package infer_test

import (
	"testing"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

func TestPathRules(t *testing.T) {
	runRuleTests(t, "files.md", []inputRuleTest{
		{
			"path-flow", `import ("os"; "path/filepath")
func Load(base, key string) ([]byte, error) { target := filepath.Join(base, key); return os.ReadFile(target) }`,
			"Load: base is a new directory; Load: key is part of a path", "(target)", `("fixed" + target[:0])`,
		}, {
			"path-flow", `import "os"
type Options struct{ Target string }
func Save(options Options) error { return write(options.Target + ".tmp") }
func write(to string) error { return os.WriteFile(to, nil, 0) }`,
			"Save: options.Target is a file in the worker's directory", "(to, nil", `("", []byte(to)`,
		}, {
			"path-name", `import "os"
var read = os.ReadFile
func Load(filename string) { read(filename) }`,
			"Load: filename is a file in the worker's directory", "read(filename)", "",
		}, {
			"size-option", `import "os"
type Log struct{ limit int }
func Open(dir string, maxBytes int) *Log { os.Mkdir(dir, 0); return &Log{maxBytes} }
func (l *Log) Use() { l.limit-- }`,
			"Open: maxBytes is often small", "os.Mkdir(dir, 0)", "os.IsExist(nil)",
		},
	})
}

const (
	storeSource = `import ("os"; "strings")
// A Store holds lines.
type Store struct{ path string; lines []string; writeCount int }
func Open(path string) *Store { data, _ := os.ReadFile(path); s := &Store{path: path}; s.lines = strings.Fields(string(data)); return s }
func (s *Store) Add(line string) { s.lines = append(s.lines, line); s.writeCount++ }
func (s *Store) Lines() []string { return s.lines }
func (s *Store) Longest() int { return len(s.lines) }
func (s *Store) Writes() int { return s.writeCount }
func (s *Store) Close() error { return os.WriteFile(s.path, []byte(strings.Join(s.lines, " ")), 0) }`
	channelSource = `import "os"
type Queue struct{ in, out chan string; done chan error }
func New(dir string) *Queue { q := &Queue{}; go func() { for item := range q.in { q.done <- os.WriteFile(dir+"/item", []byte(item), 0) } }(); return q }
func (q *Queue) Put(item string) error { q.in <- item; return <-q.done }
func (q *Queue) Items() <-chan string { return q.out }`
)

func TestFileRules(t *testing.T) {
	inferFileLaws := func(pkg *b.Package) *lawReport {
		env, report := newLawEnv(pkg), &lawReport{}
		p := infer.NewPackage(env)
		for _, m := range env.machines {
			if r := p.FindReopening(m); r != nil {
				report.add("reopen", r.Finding, func() string { return listNames(r.Closers...) + " " + listNames(r.Observers...) })
			}
			if pattern, evidence := p.FindQuarantine(m); pattern != "" {
				report.addMethods(pattern, evidence)
			}
			if c := p.FindContainer(m); c != nil {
				report.add("container", c.Finding, func() string { return describeContainer(c) })
			}
		}
		return report
	}
	const reopens = "reopen Close Lines,Longest"
	runLawRuleTests(t, inferFileLaws, []lawRuleTest{
		{"reopen", storeSource, gives(reopens), gives("", "os.WriteFile(s.path, []byte(strings.Join(s.lines, \" \")), 0)", "nil")},
		{"volatile-files", storeSource, gives("reopen rejected", "holds lines", "is a temporary list"), gives(reopens, "holds lines", "writes a temporary file first")},
		{"volatile-files", storeSource, gives("reopen rejected", "data, _ := os.ReadFile(path)", "os.Remove(path); data := path"), gives(reopens)},
		{"quarantine", storeSource,
			gives(reopens+"; *.bad", "return s }", `os.Rename(path, path+".bad"); return s }`), gives(reopens, "return s }", `os.Rename(path, path+".old"); return s }`)},
		{"channel-queue", channelSource, gives("reopen rejected; container queue"), gives("reopen rejected", "return <-q.done", "return nil")},
	})
}
