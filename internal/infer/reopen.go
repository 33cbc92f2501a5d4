package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

var (
	reopenRule     = &Rule{"reopen", "a constructor loads the files that methods write, so closing and opening again keeps what the observers show"}
	volatileRule   = &Rule{"volatile-files", "a type's files may not outlive the value, so it is not reopened"}
	quarantineRule = &Rule{"quarantine", "code renames a file that it takes for corrupt, which none that only it has written may be"}
)

var (
	volatileTopic = newTopic(`(?:is|are) (?:an? )?(?:temporary|ephemeral)|scratch|(?:not|never|n't) (?:be )?(?:persist|surviv|durable)|(?:lost|discarded|removed|deleted) (?:on|at|when|after)`)
	// overwriteFileTopic marks a constructor that does not continue with existing files.
	overwriteFileTopic = newTopic(`truncat\w+ (?:it|the file|any|an existing)|overwrit|must not (?:already )?exist|(?:fails|error) if [^.]*already exists`)
	quarantineSuffix   = regexp.MustCompile(`\.(?:bad|corrupt|corrupted|broken|damaged)$`)
)

// The words in the names of observers: those for the contents, and those for one session or for the storage.
var (
	contentWords = []string{"len", "length", "count", "depth", "empty", "keys", "records", "entries", "items", "values", "lines", "messages", "events", "all", "list",
		"get", "read", "lookup", "find", "has", "contains", "exists", "peek", "first", "last", "index", "at", "is", "num"}
	sessionWords = []string{"stats", "stat", "statistics", "metrics", "dirty", "pending", "buffered", "unsynced", "unflushed", "path", "name", "dir", "file", "files", "size", "bytes",
		"segment", "segments", "open", "opened", "closed", "sync", "since", "session", "cache", "cached", "hits", "misses", "string", "err", "error", "next", "offset", "position", "info"}
)

// A Reopening says how to close a value and open its files again.
type Reopening struct {
	Finding
	// Closers are called first, in order. There may be none.
	Closers     []*Target
	Constructor *Target
	// Observers take no argument or one key, and change nothing that they show.
	Observers []*Target
	// EncodesText is set if the files are in a format such as JSON, which does not keep every value.
	EncodesText bool
	// Excluded are the methods that move or remove the files.
	Excluded []*Target
}

func usesFiles(f *Target) bool { return f.SideEffects.Files != nil && f.Contract.Allow == "" }

// isFileBacked reports whether a constructor of m takes the path of files that m may write.
func (p *Package) isFileBacked(m *Machine) bool { return len(p.listOpeners(m)) > 0 }

// listOpeners returns the constructors that get a new directory or file, and no file with content.
func (p *Package) listOpeners(m *Machine) []*Target {
	return slices.DeleteFunc(slices.Clone(m.Constructors), func(f *Target) bool {
		if f.IsMethod() || !usesFiles(f) && !slices.ContainsFunc(m.Methods, usesFiles) {
			return true
		}
		paths := p.index.FindPathInputs(f)
		return !slices.ContainsFunc(paths, func(path PathInput) bool { return path.Role >= OutputFile }) ||
			slices.ContainsFunc(paths, func(path PathInput) bool { return path.Role == InputFile })
	})
}

// FindReopening returns nil unless a constructor of m takes a path, and a method writes files.
func (p *Package) FindReopening(m *Machine) *Reopening {
	openers := p.listOpeners(m)
	if len(openers) == 0 || !p.reachableFromAll(slices.Concat(m.Methods, openers)).writesFiles() {
		return nil
	}
	x := p.newContainerSearch(m, "reopen")
	r := &Reopening{Finding: Finding{Subject: m.Object.Name()}, Constructor: openers[0]}
	for _, f := range openers {
		if hasWord(f.Object.Name(), "open", "load") && !hasWord(f.Object.Name(), "only") {
			r.Constructor = f
			break
		}
	}
	r.Closers = x.findClosers()
	open, pos := r.Constructor, r.Constructor.Object.Pos()
	loads := p.reachableFrom(open.Func).callsStd(stdlib.LoadsFile)
	for _, f := range x.candidates {
		if x.isPersistentObserver(f, open, loads) {
			r.Observers = append(r.Observers, f)
		} else if x.movesFiles(f) && !slices.Contains(r.Closers, f) {
			r.Excluded = append(r.Excluded, f)
		}
	}
	isOverwriteOption := func(v *types.Var) bool {
		return gotype.IsBool(v.Type()) && hasWord(v.Name(), "truncate", "trunc", "overwrite", "reset", "clear", "temp", "temporary", "append", "exclusive")
	}
	docs := []string{p.typeDoc(m.Type), open.Doc}
	for _, f := range r.Closers {
		docs = append(docs, f.Doc)
	}
	switch keyword := volatileTopic.find(docs...) + overwriteFileTopic.findAffirmed(open.Doc); {
	case keyword != "":
		r.reject(volatileRule.explainKeyword(m.Object, keyword))
	case !loads && len(r.Observers) == 0:
		r.reject(volatileRule.Explainf(pos, "%s reads no file", open.Name()))
	case slices.ContainsFunc(open.Inputs, func(v *types.Var) bool {
		return isOverwriteOption(v) || slices.ContainsFunc(gotype.Fields(v.Type()), isOverwriteOption)
	}):
		r.reject(volatileRule.Explainf(pos, "an option of %s may discard the files", open.Name()))
	case slices.ContainsFunc(r.Closers, func(f *Target) bool { return p.bodyOf(f.Func).removesFiles() }):
		r.reject(volatileRule.Explainf(pos, "closing removes files"))
	case len(r.Closers) == 0 && open.SideEffects.Spawns:
		r.reject(volatileRule.Explainf(pos, "a goroutine may write later, and no method waits for it"))
	default:
		r.cite(reopenRule.Explainf(pos, "%s continues with the files at its path", open.Name()))
		r.EncodesText = p.reachableFromAll(slices.Concat(m.Methods, openers)).calls("json.", "xml.", "csv.", "yaml.", "toml.", "gob.")
	}
	return r
}

// findClosers returns the method that saves, unless closing does so, and the one that closes.
func (x *containerSearch) findClosers() (closers []*Target) {
	takesNothing := func(f *Target) bool { return len(f.Params()) == 0 && len(f.Outputs()) == 0 }
	closes := x.findMethods(takesNothing, "close", "shutdown", "stop")
	saves := x.findMethods(takesNothing, "save", "commit", "persist")
	if len(closes) == 0 {
		saves = append(saves, x.findMethods(takesNothing, "flush", "sync")...)
	}
	if len(saves) > 0 && (len(closes) == 0 || !slices.Contains(x.reachableFrom(closes[0].Func).funcs, saves[0].Func)) {
		closers = saves[:1:1]
	}
	return append(closers, closes[:min(len(closes), 1)]...)
}

// movesFiles reports whether the method f may leave the files where a constructor with the same arguments does not look.
func (x *containerSearch) movesFiles(f *Target) bool {
	return len(x.index.FindPathInputs(f)) > 0 && hasWord(f.Object.Name(), "rename", "move", "switch", "reopen", "open", "load", "import") ||
		startsWithWord(f.Object.Name(), "set", "with", "enable", "disable") && len(f.Params()) < 2 && !usesFiles(f)
}

// isPersistentObserver reports whether the results of f follow from the files. loads says whether the constructor open reads those.
func (x *containerSearch) isPersistentObserver(f, open *Target, loads bool) bool {
	name, src, isKeyed := f.Object.Name(), x.reachableFrom(f.Func), len(f.Params()) == 1
	isData := func(v *types.Var) bool {
		return !gotype.Contains(v.Type(), hasBehavior) && !gotype.Contains(v.Type(), b.Is[*types.Chan]) && !gotype.SameBase(v.Type(), x.Machine.Type) &&
			!mayBeHandle(v.Type())
	}
	switch {
	case len(f.Params()) > 1 || f.IsVariadic() || len(f.Outputs()) != 1 || !isData(f.Results[0]) || f.SideEffects.Stateful:
		return false
	case isKeyed && (x.MayPanic(f) || gotype.IsInteger(f.Params()[0].Type()) && f.StatusIndex() < 0 || isOneOf(name, "Read", "ReadAt") && gotype.IsBytes(f.Params()[0].Type())):
		return false
	case x.dependsOnClock(src) || x.isNondeterministic(f) && !isKeyed || consumptionTopic.matchesAffirmed(f.Doc) || hasWord(name, sessionWords...) && name != "ReadString":
		return false
	}
	namesContents := !slices.ContainsFunc(splitWords(name), func(word string) bool { return !slices.Contains(contentWords, word) })
	// A lookup may fill a cache.
	if x.changesState(f) && !(namesContents && (isKeyed || f.ReturnsOnly(gotype.IsInteger))) {
		return false
	}
	if loads && namesContents {
		return true
	}
	methods, constructor := x.reachableFromAll(x.Machine.Methods), x.reachableFrom(open.Func)
	return (loads || usesFiles(f)) && !slices.ContainsFunc(src.fieldsUsed(), func(field *types.Var) bool {
		return methods.changesField(field) && !(loads && constructor.changesField(field)) && !hasWord(field.Name(), "cache", "closed")
	})
}

// mayBeHandle reports whether a value of t may be a handle, which means something only to the receiver that returned it.
func mayBeHandle(t types.Type) bool {
	return gotype.Contains(t, func(part types.Type) bool { return gotype.IsOpaque(part) && !gotype.IsTime(b.Pointee(part)) })
}

// changesState reports whether f, or a function that it calls, assigns to a field or uses a channel.
func (x *containerSearch) changesState(f *Target) bool {
	src := x.reachableFrom(f.Func)
	return src.usesChannels() || src.writesFiles() || slices.ContainsFunc(gotype.Fields(x.Machine.Type), src.changesField)
}

// changesField reports whether src assigns to field, or to a part of it.
func (src funcSet) changesField(field *types.Var) bool {
	isPart := func(e ast.Expr) bool { return src.refersTo(e, field.Origin()) }
	return hasNode(src, func(s *ast.AssignStmt) bool { return slices.ContainsFunc(s.Lhs, isPart) }) ||
		hasNode(src, func(s *ast.IncDecStmt) bool { return isPart(s.X) }) ||
		hasNode(src, func(e *ast.UnaryExpr) bool { return e.Op == token.AND && isPart(e.X) }) ||
		hasNode(src, func(call *ast.CallExpr) bool {
			name := src.calleeName(call)
			return isOneOf(name, "delete", "clear") && isPart(call.Args[0]) || isOneOf(name, "atomic.Add", "atomic.Store") && isPart(call.Fun)
		})
}

// callsStd reports whether src calls one of names.
func (src funcSet) callsStd(names stdlib.Names) bool {
	return hasNode(src, func(call *ast.CallExpr) bool {
		callee := typeutil.StaticCallee(src.info, call)
		if callee == nil || callee.Pkg() == nil {
			return false
		}
		if receiver := b.Receiver(callee); receiver != nil {
			return names.Contains(callee.Pkg().Path(), receiver.Name()+"."+callee.Name())
		}
		return names.Contains(callee.Pkg().Path(), callee.Name())
	})
}

func (src funcSet) writesFiles() bool {
	return src.calls("os.Create", "os.OpenFile", "os.Write", "os.Rename", "ioutil.WriteFile", "ioutil.TempFile")
}

func (src funcSet) removesFiles() bool {
	return src.calls("os.RemoveAll") || src.calls("os.Remove") && !slices.ContainsFunc(src.fieldsUsed(), func(v *types.Var) bool { return hasWord(v.Name(), "lock", "pid") })
}

// FindQuarantine returns the pattern of the names that the code of m gives to files that it takes for corrupt, or "".
func (p *Package) FindQuarantine(m *Machine) (pattern string, evidence Evidence) {
	if !p.isFileBacked(m) {
		return "", Evidence{}
	}
	for _, f := range p.reachableFromAll(slices.Concat(m.Constructors, m.Methods)).funcs {
		for _, text := range p.bodyOf(f).literals() {
			if suffix := quarantineSuffix.FindString(text); suffix != "" && p.bodyOf(f).calls("os.Rename") {
				return "*" + suffix, quarantineRule.Explainf(f.Object.Pos(), "%s renames a file to *%s", f.Name(), suffix)
			}
		}
	}
	return "", Evidence{}
}
