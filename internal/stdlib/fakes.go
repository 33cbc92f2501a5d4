package stdlib

import (
	"go/types"
	"strings"
)

// ExitMethods are the names under which loggers have methods that do not return.
var ExitMethods = strings.Fields("Fatal Fatalf Fatalln Fatalw FatalContext Panic Panicf Panicln Panicw PanicContext Exit Exitf FailNow")

// fakeableInterfaces are the interfaces whose contracts allow any results, by package.
var fakeableInterfaces = map[string]Patterns{
	"database/sql":        "Result Scanner",
	"database/sql/driver": "Result Valuer",
	"encoding":            "*",
	"encoding/json":       "Unmarshaler",
	"fmt":                 "Stringer GoStringer",
	"io":                  "Reader ReaderAt Seeker Writer WriterAt StringWriter Closer",
	"net":                 "Conn Error Listener PacketConn",
	"sync":                "Locker",
}

// CanFake reports whether a fake may implement the methods of the interface obj, which the package at path declares. obj may be nil.
func CanFake(path string, obj *types.TypeName) bool {
	return obj != nil && fakeableInterfaces[path].Match(obj.Name())
}

// An Expression is Go source, with the paths of the packages that it names.
type Expression struct {
	Code    string
	Imports []string
}

// Values lists harmless values of the std types for which one is as good as another.
var Values = map[string][]Expression{
	"log.Logger":       {{`log.New(io.Discard, "", 0)`, []string{"log", "io"}}},
	"log/slog.Logger":  {{"slog.New(slog.DiscardHandler)", []string{"log/slog"}}},
	"log/slog.Handler": {{"slog.NewTextHandler(io.Discard, nil)", []string{"log/slog", "io"}}},
	"log/slog.Leveler": {{"slog.LevelDebug", []string{"log/slog"}}, {"slog.LevelError", []string{"log/slog"}}},
	"net.Addr": {
		{"&net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 80}", []string{"net"}},
		{`&net.TCPAddr{IP: net.ParseIP("2001:db8::1"), Port: 443}`, []string{"net"}},
	},
}

// A Coder is a std type that decodes from an io.Reader or encodes to an io.Writer.
type Coder struct {
	// Constructor is in the type's package.
	Constructor string
	// Samples are valid texts for a decoder, and nil for an encoder.
	Samples []string
}

var jsonValues = append([]string{`"a"`, "-1.5", "null", "true", "{}", "[1, 2]"}, FormatSamples["json"]...)

// Coders is keyed by the qualified name of the type.
var Coders = map[string]Coder{
	"encoding/json/jsontext.Decoder": {"NewDecoder", jsonValues},
	"encoding/json/jsontext.Encoder": {"NewEncoder", nil},
	"encoding/json.Decoder":          {"NewDecoder", jsonValues},
	"encoding/json.Encoder":          {"NewEncoder", nil},
	"encoding/csv.Reader":            {"NewReader", FormatSamples["csv"]},
	"encoding/csv.Writer":            {"NewWriter", nil},
}

// PathArguments gives the role of the string arguments with which a function reads a file tree.
var PathArguments = map[string]PathRole{
	"fs.ReadDir": DirectoryPath, "fs.WalkDir": DirectoryPath, "fs.Sub": DirectoryPath,
	"fs.ReadFile": FilePath, "fs.Open": FilePath, "fs.Stat": FilePath, "fs.Glob": FilePath, "template.ParseFS": FilePath,
	"path.Match": FileName, "filepath.Match": FileName,
	"strings.HasSuffix": NameSuffix, "strings.CutSuffix": NameSuffix, "strings.TrimSuffix": NameSuffix,
	"strings.HasPrefix": NamePrefix, "strings.CutPrefix": NamePrefix, "strings.TrimPrefix": NamePrefix,
}

// A PathRole says which part of a path an argument is.
type PathRole int

// The roles.
const (
	DirectoryPath PathRole = iota + 1
	FilePath
	FileName
	NameSuffix
	NamePrefix
)
