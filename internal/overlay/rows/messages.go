// Package rows runs the rows of tables for randgen table, inside a test binary.
//
// The command rewrites the tables so that their rows and comparisons go through this package. [Drive] then
// reports what each row gives today, whether that is stable, and which mutants make it give something else.
package rows

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/randgen/randgen/internal/overlay/trace"
)

// Variable names the environment variable that holds the path of a [Request], as JSON.
const Variable = "RANDGEN_ROWS"

// DraftPrefix starts the name of a row that is yet to be selected.
const DraftPrefix = "randgen-draft-"

// A Request is the input of one process.
type Request struct {
	// Output is the path of the file to which each [Record] is appended, as a line of JSON.
	Output string
	// Mutants are empty for a program without probes.
	Mutants []Mutant
	// Skipped are the rows that have ended an earlier process, and Done counts the mutants that earlier ones have started.
	Skipped []Key
	Done    int
	// Active is the mutant under which the user's own tests run, and Ceiling their trace.Ceiling.
	Active  trace.Mutant
	Ceiling uint32
}

// A Mutant is one to run the rows under.
type Mutant struct {
	trace.Mutant
	// Finders are the drafts that the search has seen to kill it.
	Finders []Key `json:",omitempty"`
}

// A Key names a row.
type Key struct{ Test, Name string }

// A Record is one line of the output. One of its fields is set.
type Record struct {
	// Started is the row that is about to run. If no Row follows, it has ended the process.
	Started *Key `json:",omitempty"`
	Row     *Row `json:",omitempty"`
	// Trial is a mutant that is about to run in a row, and Kill one that the row has told from the real code.
	Trial, Kill *Trial `json:",omitempty"`
	IsDone      bool   `json:",omitzero"`
}

// A Trial is a mutant, by index, in a row.
type Trial struct {
	Mutant int
	Row    Key
}

// A Row is what one row did.
type Row struct {
	Key
	Observations []Observation
	// Panic is the message of a panic outside its checks, and HasFailed is set if an assertion of the user's failed.
	Panic     string `json:",omitzero"`
	HasFailed bool   `json:",omitzero"`
}

// An Observation is one comparison in a row.
type Observation struct {
	// Slot is the field of a table that holds the expected value, or the index of a check among those of its row.
	Slot string
	// Literal is the actual value as Go, or a list of them.
	Literal    string
	IsMismatch bool `json:",omitzero"`
	// Panic is the message of a panic in the checked call.
	Panic      string `json:",omitzero"`
	IsUnstable bool   `json:",omitzero"`
}

var request = readRequest()

func readRequest() (r Request) {
	if path, ok := os.LookupEnv(Variable); ok {
		os.Unsetenv(Variable) // a program that the user's tests start has no request
		data, err := os.ReadFile(path)
		exitOnError(err)
		exitOnError(json.Unmarshal(data, &r))
	}
	return r
}

var output *os.File

func write(record Record) {
	var err error
	if output == nil {
		output, err = os.OpenFile(request.Output, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		exitOnError(err)
	}
	exitOnError(json.NewEncoder(output).Encode(record))
}

func exitOnError(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "randgen: running the tables:", err)
		os.Exit(2)
	}
}
