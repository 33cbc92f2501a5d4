package monitor

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The flags of go build, go run and go test, other than those that take no value.
var valueFlags = strings.Fields(`C o p exec asmflags buildmode compiler covermode coverpkg gccgoflags gcflags installsuffix ldflags mod modfile
	overlay pgo pkgdir tags toolexec bench benchtime blockprofile blockprofilerate count coverprofile cpu cpuprofile fuzz fuzzminimizetime
	fuzztime list memprofile memprofilerate mutexprofile mutexprofilefraction outputdir parallel run shuffle skip timeout trace vet`)

var booleanFlags = strings.Fields(`a n race msan asan cover v work x buildvcs json linkshared modcacherw trimpath
	c artifacts benchmem failfast fullpath short`)

// compileFlags are those that decide which files a package has, or how they are compiled.
var compileFlags = strings.Fields("asan asmflags gcflags mod modfile msan p pgo race tags trimpath")

// A goFlag is a flag of the go command. Its value is "true" if it was given without one.
type goFlag struct{ name, value string }

func (f goFlag) String() string { return "-" + f.name + "=" + f.value }

// A CommandLine is what follows "go" in a command.
type CommandLine struct {
	// Verb is run, test or build.
	Verb string
	// Directory is the value of -C, or "".
	Directory string

	flags    []goFlag
	packages []string
	// programArguments are for the program, or for the test binary.
	programArguments []string
}

// ParseCommandLine parses the arguments of a go command, starting with its verb.
func ParseCommandLine(args []string) (*CommandLine, error) {
	if len(args) == 0 {
		return nil, errors.New("expected run, test or build")
	}
	c := &CommandLine{Verb: args[0]}
	if !slices.Contains([]string{"run", "test", "build"}, c.Verb) {
		return nil, fmt.Errorf("expected run, test or build, not %q", c.Verb)
	}
	for args = args[1:]; len(args) > 0; args = args[1:] {
		argument := args[0]
		name, value, hasValue := strings.Cut(strings.TrimLeft(argument, "-"), "=")
		isFlag := strings.HasPrefix(argument, "-")
		if c.Verb == "test" && isFlag {
			name = strings.TrimPrefix(name, "test.")
		}
		takesValue := slices.Contains(valueFlags, name)
		isGoFile := strings.HasSuffix(argument, ".go") && !isFlag
		switch {
		case c.Verb == "run" && len(c.packages) > 0 && !(isGoFile && strings.HasSuffix(c.packages[0], ".go")),
			c.Verb == "test" && isFlag && !takesValue && !slices.Contains(booleanFlags, name):
			// A flag of the test binary ends the list of packages. The go command finds its own flags after it.
			c.programArguments = args
			return c, c.check()
		case !isFlag:
			c.packages = append(c.packages, argument)
			continue
		case takesValue && !hasValue && len(args) == 1:
			return nil, fmt.Errorf("flag needs an argument: %s", argument)
		case takesValue && !hasValue:
			args = args[1:]
			value = args[0]
		case !hasValue:
			value = "true"
		}
		if name == "C" {
			c.Directory = value
		} else {
			c.flags = append(c.flags, goFlag{name, value})
		}
	}
	return c, c.check()
}

func (c *CommandLine) check() error {
	switch mode := c.getFlag("buildmode"); {
	case c.Verb == "run" && len(c.packages) == 0:
		return errors.New("run needs a package or files")
	case c.getFlag("overlay") != "":
		return errors.New("-overlay cannot be passed on, because monitor uses its own")
	case c.Verb == "test" && c.getFlag("c") == "true":
		return errors.New("test -c runs nothing that could be monitored")
	case !slices.Contains([]string{"", "default", "exe", "pie"}, mode):
		return fmt.Errorf("-buildmode=%s cannot be monitored, because the checks need an executable", mode)
	}
	return nil
}

// getFlag returns the last value of a flag, or "".
func (c *CommandLine) getFlag(name string) (value string) {
	for _, f := range c.flags {
		if f.name == name {
			value = f.value
		}
	}
	return value
}

// formatFlags returns the flags for whose names isIncluded returns true.
func (c *CommandLine) formatFlags(isIncluded func(name string) bool) (args []string) {
	for _, f := range c.flags {
		if isIncluded(f.name) {
			args = append(args, f.String())
		}
	}
	return args
}

func isCompileFlag(name string) bool { return slices.Contains(compileFlags, name) }

func (c *CommandLine) listsFiles() bool {
	return len(c.packages) > 0 && strings.HasSuffix(c.packages[0], ".go")
}
