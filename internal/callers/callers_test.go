package callers

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/randgen/randgen/internal/infer"
)

// findTestFacts returns the facts of the module "m" that has the given files.
func findTestFacts(t *testing.T, contents map[string]string) map[string]infer.CallerFacts {
	t.Helper()
	module := fstest.MapFS{}
	for name, content := range contents {
		module[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return findFacts("m", readSourceFiles(module))
}

func TestInternalInputs(t *testing.T) {
	const declarations = `package main
import ("flag"; "fmt"; "io"; "m/lib"; "os"; "reflect"; "regexp"; "strconv"; "unicode/utf8")
type Kind int
const (Red Kind = iota; Green; Blue)
type Config struct{ Limits struct{ Size int }; Name string }
type Request struct{ Size int; Name string }
type User interface{ Use(any) }
var pattern = regexp.MustCompile("a")
type Code int
const (Open Code = iota; Close; Data)
type Mode string
const (Fast Mode = "fast"; Slow Mode = "slow")
type Message struct{ Mode Mode "json:\"mode\"" }
type Count int
func (c *Count) Set(text string) { *c = Count(len(text)) }
func validateRange(n int) error { if n < 0 || n > 9 { return os.ErrInvalid }; return nil }
func validateSign(n int) error { if n < 0 { return fmt.Errorf("n is %d", n) }; return nil }
func isValidName(name string) bool { return name != "" && len(name) > 0 }
func forward(v int) { lib.Value.Use(v) }
func useFirst(list []int) { lib.Value.Use(list[0]) }
func run(text string, kind Kind, config *Config, request Request, user User, array *[4]int) { `
	tests := []struct {
		statements string
		isInternal bool
	}{
		{`lib.Value.Use(1); lib.Value.Use("a")`, true},
		{`lib.Value.Use(int(kind) + 1)`, true},
		{`lib.Value.Use(config.Limits.Size)`, true},
		{`size := flag.Int("size", 1, ""); lib.Value.Use(*size)`, true},
		{`lib.Value.Use(array[:])`, true},
		{`for i := 0; i < 8; i++ { lib.Value.Use(i) }`, true},
		{`user.Use(1)`, true},
		{`if !pattern.MatchString(request.Name) { return }; lib.Value.Use(append([]string{}, request.Name))`, true},
		{`forward(1)`, true},
		{`table := []int{1, 2}; lib.Value.Use(table[len(text)%len(table)]); lib.Value.Use(table[0])`, true},
		{`n := len(text); if err := validateRange(n); err != nil { return }; lib.Value.Use(n)`, true},
		{`lib.Value.Use(Code(1)); lib.Value.Use(*new(Code))`, true},

		{``, false},
		{`lib.Value.Use(1); lib.Value.Use(text)`, false},
		{`lib.Value.Use(config.Name)`, false},
		{`lib.Value.Use(request.Size)`, false},
		{`lib.Value.Use(os.Args)`, false},
		{`lib.Value.Use(make([]byte, 8)); buffer := make([]byte, 8); lib.Value.Use(buffer)`, false},
		{`n, _ := strconv.Atoi(text); forward(1); forward(n)`, false},
		{`n := 1; flag.Unknown(&n); lib.Value.Use(n)`, false},
		{`n := 0; for range text { n++ }; lib.Value.Use(n)`, false},
		{`for i := 0; i < len(text); i++ { lib.Value.Use(i) }`, false},
		{`list := []int{1}; list[0] = request.Size; lib.Value.Use(list)`, false},
		{`lib.Value.Use(1); user.Use(text)`, false},
		{`lib.Value.Use(1); os.Unknown().Use(text)`, false},
		{`os.Unknown().Use(1)`, false},
		{`lib.Value.Use(1); _ = lib.Value.Use`, false},
		{`if pattern.MatchString(text) { return }; lib.Value.Use(text)`, false},

		// Writes that are no assignment to the variable.
		{`var header [4]byte; io.ReadFull(os.Stdin, header[:]); lib.Value.Use(int(header[0]))`, false},
		{`list := make([]rune, 4); copy(list, []rune(text)); for _, r := range list { lib.Value.Use(r) }`, false},
		{`n := new(int); fmt.Sscan(text, n); lib.Value.Use(*n)`, false},
		{`var count Count; count.Set(text); lib.Value.Use(count)`, false},
		{`seen := map[string]bool{}; seen[text] = true; for key := range seen { lib.Value.Use(key) }`, false},
		{`queue := make(chan int, 1); queue <- len(text); for n := range queue { lib.Value.Use(n) }`, false},
		{`var list []int; for range text { list = append(list, 1) }; lib.Value.Use(len(list))`, false},
		{`useFirst(array[:])`, false},

		// Enums that hold unchecked values.
		{`code := Code(text[0]); lib.Value.Use(int(code))`, false},
		{`var message Message; fmt.Sscan(text, &message); lib.Value.Use(message.Mode)`, false},

		// Validators that do not restrict the value.
		{`n := len(text); if err := validateSign(n); err != nil { return }; lib.Value.Use(n)`, false},
		{`if !isValidName(text) { return }; lib.Value.Use(text)`, false},
		{`if !utf8.ValidString(text) { return }; lib.Value.Use(text)`, false},
		{`lib.Value.Use(text); if !pattern.MatchString(text) { return }`, false},
		{`if kind == Red { if !pattern.MatchString(text) { return } }; lib.Value.Use(text)`, false},

		// Methods that are called by name.
		{`lib.Value.Use(1); reflect.ValueOf(lib.Value)`, false},
		{`lib.Value.Use(1); os.Unknown().Execute(os.Stdout, &lib.Value)`, false},
	}
	for _, test := range tests {
		source := declarations + test.statements + " }"
		if !strings.Contains(test.statements, "forward") {
			source = strings.Replace(source, "lib.Value.Use(v)", "", 1)
		}
		if !strings.Contains(test.statements, "useFirst") {
			source = strings.Replace(source, "lib.Value.Use(list[0])", "", 1)
		}
		facts := findTestFacts(t, map[string]string{"main.go": source, "lib/lib.go": "package lib; type T struct{}; var Value T; func (T) Use(any) {}"})
		if actual := slices.Contains(facts["m/lib"].InternalInputs["T.Use"], 1); actual != test.isInternal {
			t.Errorf("%s: isInternal = %v, expected %v", test.statements, actual, test.isInternal)
		}
	}
}

func TestAddressOfElement(t *testing.T) {
	const source = `package main
func getFirst(list []int) *int { return &list[0] }
func main() { getFirst([]int{1}) }`
	if actual := findTestFacts(t, map[string]string{"main.go": source})["m"].InternalInputs["getFirst"]; !slices.Equal(actual, []int{0}) {
		t.Errorf("internal inputs are %v, expected [0]", actual)
	}
}

func TestValidatorParameterIsExternal(t *testing.T) {
	const source = `package main
type Request struct{ Name string }
func isValid(name string) bool { return name[0] == 'a' }
func accept(r Request) { if !isValid(r.Name) { return } }
func store(r Request) { use(r.Name) }
func use(string) {}`
	inputs := findTestFacts(t, map[string]string{"main.go": source})["m"].InternalInputs
	if actual := slices.Sorted(maps.Keys(inputs)); !slices.Equal(actual, []string{"use"}) {
		t.Errorf("functions with internal inputs are %q, expected only use", actual)
	}
}

func TestApplicationPackages(t *testing.T) {
	const command = `package main; import "m/lib"; func main() { lib.Use(1) }`
	tests := []struct {
		name     string
		files    map[string]string
		expected []string
	}{
		{"command at the root", map[string]string{"main.go": command}, []string{"m", "m/lib"}},
		{"no package at the root", map[string]string{"cmd/a/main.go": command}, []string{"m/cmd/a", "m/lib"}},
		{"library with a command", map[string]string{"m.go": "package m", "cmd/a/main.go": command}, []string{"m/cmd/a"}},
		{"library with no package at the root", map[string]string{"a/a.go": "package a", "cmd/a/main.go": command}, []string{"m/cmd/a"}},
		{"generator in a library", map[string]string{"gen.go": "//go:build generate\n\n" + command, "m.go": "package m"}, nil},
		{"tools beside a command", map[string]string{"a.go": "//go:build tools\n\npackage tools", "main.go": command}, []string{"m", "m/lib"}},
		{"byte order mark", map[string]string{"main.go": "\uFEFF" + command}, []string{"m", "m/lib"}},
		{"import cycle", map[string]string{"main.go": command, "lib/cycle.go": `package lib; import m "m"; var _ = m.X`}, []string{"m", "m/lib"}},
		{"internal package", map[string]string{"internal/a/a.go": "package a"}, []string{"m/internal/a"}},
		{"example", map[string]string{"examples/a/main.go": command}, nil},
		{"nested module", map[string]string{"a/main.go": command, "a/go.mod": "module a"}, nil},
		{"ignored file", map[string]string{"gen.go": "//go:build ignore\n\n" + command}, nil},
		{"syntax error", map[string]string{"main.go": command + "}"}, nil},
		{"too much source", map[string]string{"main.go": command + strings.Repeat(" ", maxSourceSize)}, nil},
	}
	for _, test := range tests {
		test.files["lib/lib.go"] = "package lib; func Use(int) {}"
		if actual := slices.Sorted(maps.Keys(findTestFacts(t, test.files))); !slices.Equal(actual, test.expected) {
			t.Errorf("%s: application packages are %q, expected %q", test.name, actual, test.expected)
		}
	}
}

// unreadableFS fails to read the file "private.go".
type unreadableFS struct{ fstest.MapFS }

func (module unreadableFS) ReadFile(name string) ([]byte, error) {
	if name == "private.go" {
		return nil, fs.ErrPermission
	}
	return module.MapFS.ReadFile(name)
}

func TestSymlinksAndUnreadableFiles(t *testing.T) {
	module := unreadableFS{fstest.MapFS{
		"dangling.go": {Mode: fs.ModeSymlink, Data: []byte("missing")},
		"link.go":     {Mode: fs.ModeSymlink, Data: []byte("target.txt")},
		"private.go":  {},
		"target.txt":  {Data: []byte("package m")},
	}}
	files := readSourceFiles(module)
	if len(files) != 1 || files[0].path != "link.go" || string(files[0].content) != "package m" {
		t.Errorf("files are %q, expected only link.go with the content of its target", files)
	}
}
