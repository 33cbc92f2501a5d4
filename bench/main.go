//go:build linux

// Bench measures randgen. Run it from the root of the checkout, on Linux:
//
//	go run ./bench [flags] [peers] [commands] [application] [std]
//
// The parts, of which the default is all:
//
//	peers        races randgen's tests against uniform draws, rapid, go test -fuzz and libFuzzer on the planted bugs
//	commands     times every command and the vet pass on inputs of several sizes
//	application  compares generation and the vet pass with staticcheck and go vet, on this module or that of -module
//	std          generates tests for a copy of the standard library, and vets them
//
// Each prints Markdown tables. libFuzzer needs g++ and libFuzzer.a, which
// Debian has in libfuzzer-14-dev.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"time"
)

// A bench holds the settings and the scratch directory of one run.
type bench struct {
	root    string // the checkout
	scratch string
	randgen string // the binary
	out     io.Writer

	cases, tools     *regexp.Regexp // select the rows and columns of peers
	inputs, commands *regexp.Regexp // and those of commands
	seeds            int
	fixed            bool          // race on the versions without a bug
	trialTimeout     time.Duration // of one tool with one bug
	limit            time.Duration // of one command
	libFuzzer        string
	module           string // the directory of the application
}

var parts = map[string]func(*bench, context.Context) error{
	"peers":       (*bench).racePeers,
	"commands":    (*bench).timeCommands,
	"application": (*bench).compareOnApplication,
	"std":         (*bench).vetStd,
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	b := &bench{out: os.Stdout}
	pattern := func(target **regexp.Regexp, name, initial, usage string) {
		*target = regexp.MustCompile(initial)
		flag.TextVar(*target, name, regexp.MustCompile(initial), usage)
	}
	pattern(&b.cases, "case", "^(cases|field)/", "race on the bugs whose directory/name matches; only randgen needs no harness for others")
	pattern(&b.tools, "tool", ".", "race the tools whose name matches")
	pattern(&b.inputs, "input", ".", "time commands on the inputs whose name matches")
	pattern(&b.commands, "command", ".", "time the commands whose name matches")
	flag.IntVar(&b.seeds, "seeds", 3, "trials of each tool on each bug")
	flag.BoolVar(&b.fixed, "fixed", false, "race on the fixed versions, where any failure is a false alarm")
	flag.DurationVar(&b.trialTimeout, "timeout", 5*time.Second, "time after which a trial is a miss")
	flag.DurationVar(&b.limit, "limit", 5*time.Minute, "time after which a command is stopped")
	flag.StringVar(&b.libFuzzer, "libfuzzer", "/usr/lib/llvm-14/lib/libFuzzer.a", "path of libFuzzer's library")
	flag.StringVar(&b.module, "module", ".", "`directory` of the module that the part application copies")
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"peers", "commands", "application", "std"}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := b.run(ctx, ".", names); err != nil {
		log.Fatal(err)
	}
}

// run builds randgen from the checkout at root, and runs the named parts.
func (b *bench) run(ctx context.Context, root string, names []string) (err error) {
	for _, name := range names {
		if parts[name] == nil {
			return fmt.Errorf("no part is named %q: use peers, commands, application or std", name)
		}
	}
	if b.seeds < 1 {
		return fmt.Errorf("-seeds must be at least 1")
	}
	if b.root, err = filepath.Abs(root); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "randgen-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.randgen = filepath.Join(b.scratch, "randgen")
	if _, err := output(ctx, b.root, "go", "build", "-o", b.randgen, "./cmd/randgen"); err != nil {
		return fmt.Errorf("run this from the root of the checkout: %w", err)
	}
	for _, name := range names {
		if err := parts[name](b, ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
