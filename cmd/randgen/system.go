package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/randgen/randgen/internal/system"
)

// The default of -cases, without -runs and with it.
const (
	defaultSystemCases      = 10
	defaultStatisticalCases = 2
)

// systemFlags are those of "randgen system".
type systemFlags struct {
	system.Options
	asJSON        bool
	saveDirectory string
	// replayFlags are the flags that were given, other than -relation and those that only say how to report.
	replayFlags []string
}

func systemCommand() command {
	return command{
		name:    "system",
		args:    "-input FILE -relation R... [-runs N] [-output FILE]... [-json] [flags] -- COMMAND...",
		summary: "check metamorphic relations of a whole program, in any language",
		detail: `It changes the rows of a CSV, TSV, JSON Lines or plain text file, runs COMMAND on the
original and on each follow-up, and compares the outputs. {} in COMMAND is the input
file; without it, the input is standard input. There is no shell. A relation is

  permute|add|multiply|invert|include|exclude  rows|COLUMN...  [by NUMBER]
      [unchanged|shifts|scales|flips|grows|shrinks]  [within TOLERANCE]

as in

  randgen system -input sales.csv -relation "multiply price scales" -- ./total {}

It exits 1 if a relation is broken, and prints the fewest rows that break it.`,
		takesCommandLine: true,
		setup: func(flags *flag.FlagSet) func([]string) error {
			f := new(systemFlags)
			f.declare(flags)
			return func(commandLine []string) error {
				f.Command = commandLine
				if problem := f.validate(); problem != "" {
					return systemCommand().usageError(problem)
				}
				f.recordReplayFlags(flags)
				return checkSystem(f)
			}
		},
	}
}

func (f *systemFlags) declare(flags *flag.FlagSet) {
	appendTo := func(list *[]string) func(string) error {
		return func(value string) error {
			*list = append(*list, value)
			return nil
		}
	}
	flags.StringVar(&f.Input, "input", "", "the input `file`, which is never changed")
	flags.Func("relation", "a `relation` to check; may be repeated", appendTo(&f.Relations))
	flags.IntVar(&f.Runs, "runs", 1, "for a random program: run each input `N` times, and compare distributions")
	flags.Func("output", "compare this `file` that the command writes, and not standard output; may be repeated", appendTo(&f.Outputs))
	flags.StringVar(&f.Match, "match", "", "compare only what this `regexp` matches in the output, or its groups")
	flags.StringVar(&f.Reject, "reject", "", "skip a follow-up if the command exits with an error, and this `regexp` matches \"exit status N\" or the end of standard error")
	flags.IntVar(&f.Cases, "cases", 0, fmt.Sprintf("try up to `N` follow-ups of each relation (default %d, or %d with -runs)", defaultSystemCases, defaultStatisticalCases))
	flags.Uint64Var(&f.Seed, "seed", 0, "pick other follow-ups")
	flags.DurationVar(&f.Timeout, "timeout", 10*time.Second, "kill a run, and all that it started, after this long")
	flags.IntVar(&f.Parallelism, "p", 0, "run `N` commands at once (default: the number of processors)")
	flags.BoolVar(&f.Unconfined, "allow", false, "let the command write outside its own directory, and use TCP")
	flags.StringVar(&f.Format, "format", "", "the `format` of the input: csv, tsv, jsonl or lines (default: by its extension)")
	flags.StringVar(&f.Delimiter, "delimiter", "", "the `character` between the fields of CSV (default: by its first lines)")
	flags.StringVar(&f.Decimal, "decimal", "", "the decimal `mark` of the input, . or , (default: by the values of each column)")
	flags.IntVar(&f.HeaderLine, "header", -1, "the `number` of the line that names the columns, or 0 for none; -1 is the first line of CSV and TSV")
	flags.StringVar(&f.saveDirectory, "save", "", "write both inputs of each violation to a new subdirectory of this `directory`")
	flags.BoolVar(&f.asJSON, "json", false, "print one JSON object a line, for each relation")
}

// validate fills in the defaults that depend on other flags, and returns what is wrong, or "".
func (f *systemFlags) validate() string {
	switch {
	case f.Input == "":
		return "-input is missing"
	case len(f.Relations) == 0:
		return `-relation is missing, such as -relation "permute rows"`
	case len(f.Command) == 0:
		return "the command is missing after --"
	case f.Runs < 1 || f.Runs > system.MaxRuns:
		return fmt.Sprintf("-runs must be from 1 to %d", system.MaxRuns)
	case f.Cases < 0 || f.Cases > system.MaxRuns:
		return fmt.Sprintf("-cases must be from 1 to %d", system.MaxRuns)
	case f.Parallelism < 0 || f.Timeout <= 0:
		return "-p and -timeout must be positive"
	case !slices.Contains([]string{"", ".", ","}, f.Decimal):
		return "-decimal must be . or ,"
	}
	if f.Parallelism == 0 {
		f.Parallelism = runtime.GOMAXPROCS(0)
	}
	if f.Cases == 0 && f.Runs > 1 {
		f.Cases = defaultStatisticalCases
	} else if f.Cases == 0 {
		f.Cases = defaultSystemCases
	}
	return ""
}

func (f *systemFlags) recordReplayFlags(flags *flag.FlagSet) {
	flags.Visit(func(given *flag.Flag) {
		switch given.Name {
		case "relation", "json", "save":
		case "output":
			for _, name := range f.Outputs {
				f.replayFlags = append(f.replayFlags, "-output", name)
			}
		case "allow":
			f.replayFlags = append(f.replayFlags, "-allow="+given.Value.String())
		default:
			f.replayFlags = append(f.replayFlags, "-"+given.Name, given.Value.String())
		}
	})
}

func checkSystem(f *systemFlags) error {
	var isBroken bool
	var unchecked []string
	err := withScratch(func(ctx context.Context, temporary string) error {
		return system.Check(ctx, temporary, f.Options, func(r system.Result) error {
			isBroken = isBroken || r.Verdict == system.Failed || r.Verdict == system.Nondeterministic
			if r.Verdict == system.Inconclusive {
				unchecked = append(unchecked, fmt.Sprintf("-relation %q is inconclusive: %s", r.Relation, r.Message))
			}
			line, err := newRelationLine(r, f)
			if err != nil {
				return err
			}
			if f.asJSON {
				return printJSON([]relationLine{line})
			}
			_, err = os.Stdout.WriteString(line.formatText())
			return err
		})
	})
	switch {
	case err != nil:
		return errors.New(printable(err.Error())) // it may quote the command's standard error
	case isBroken:
		return errFindings
	case len(unchecked) > 0:
		return errors.New(strings.Join(unchecked, "\n"))
	}
	return nil
}
