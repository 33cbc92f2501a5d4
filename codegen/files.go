package codegen

import (
	"bytes"
	"fmt"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stubfile"
)

// A File is a test file. It and its source are named without their directory.
type File struct {
	Name string
	// Source is set for a generated file.
	Source string
	// Content is nil for a file of stubs that is to be removed.
	Content []byte
	// Stubs marks a file that belongs to the user once it is written.
	Stubs bool
	// Previous is the content of the user's file that this one replaces, or nil.
	Previous []byte
}

// Files returns the files of a suite that [Generate] returned.
func (s *Suite) Files() []File { return s.files }

// A declaration is top-level code, with the part that each name in it belongs to.
type declaration struct {
	code  jen.Code
	part  part // of the code as a whole
	names map[string]part
}

func newDeclaration(code jen.Code, name string, p part) declaration {
	return declaration{code, p, map[string]part{name: p}}
}

// renderFiles returns the generated files, the user's files whose stubs are refreshed, and the new files of stubs.
func (s *Suite) renderFiles() (files []File, err error) {
	command := "randgen"
	if s.opts.Fuzz {
		command += " -fuzz"
	}
	s.shareCode()
	exists := map[string]bool{}
	for _, file := range s.pkg.Files {
		if decls := s.declarations(file); len(decls) > 0 {
			name := strings.TrimSuffix(file.Name, ".go") + "_randgen_test.go"
			content, err := s.renderParts(name, file, []string{Header, "Run " + command + " in this directory to update it."}, decls)
			if err != nil {
				return nil, err
			}
			files = append(files, File{Name: name, Source: file.Name, Content: content})
		}
		revision, err := s.refreshStubs(file)
		if err != nil {
			return nil, fmt.Errorf("refreshing %s: %w", file.Name, err)
		}
		exists[file.Name] = revision == nil || revision.Content != nil
		if revision == nil {
			continue
		}
		files = append(files, File{Name: file.Name, Content: revision.Content, Stubs: true, Previous: s.opts.StubFiles[file.Name].Content()})
		if revision.Content != nil {
			s.revisions[file.Name] = revision
		}
	}
	for _, source := range s.pkg.Files {
		name := strings.TrimSuffix(source.Name, ".go") + "_props_test.go"
		if !s.opts.Stubs || exists[name] {
			continue
		}
		decls := s.stubs(source)
		if len(decls) == 0 {
			continue
		}
		content, err := s.renderParts(name, source, []string{stubfile.Header}, decls)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(files, func(f File) bool { return f.Name == name }); i >= 0 {
			files[i].Content = stubfile.MatchLineEndings(content, files[i].Previous) // all of its old stubs are removed
		} else {
			files = append(files, File{Name: name, Content: content, Stubs: true})
		}
	}
	return files, nil
}

// declarations returns what is generated for one source file, in the order of the source.
func (s *Suite) declarations(source *boundaries.File) (decls []declaration) {
	var testNames []jen.Code
	addTests := func(tests []*test) {
		var names []jen.Code
		for _, t := range tests {
			names = append(names, jen.Id(t.name))
			p := s.partOfTest(t.Test)
			decls = append(decls, newDeclaration(s.renderTest(t), t.name, p))
			if t.fuzzName != "" {
				decls = append(decls, newDeclaration(s.fuzzFunc(t), t.fuzzName, p))
			}
		}
		if len(names) > 0 {
			testNames = append(testNames, jen.List(breakLines(names)...))
		}
	}
	for _, f := range s.listNeededFakes() {
		if f.file == source {
			decls = append(decls, s.renderFake(f))
		}
	}
	for _, m := range s.machines {
		if m.file == source && s.neededMachines()[m] {
			decls = append(decls, newDeclaration(s.machineGenerator(m), m.Generator, m.part()))
			addTests(m.tests)
		}
	}
	for _, t := range s.targets {
		if t.file != source {
			continue
		}
		if s.isNeeded(t) {
			decls = append(append(decls, t.declarations...), s.declareGenerator(t))
		}
		addTests(t.tests)
	}
	for _, f := range s.fallbacks {
		if f.file == source {
			decls = append(decls, newDeclaration(s.fallbackGenerator(f), f.name, part{fallbackPart, f.name}))
		}
	}
	if len(testNames) > 0 {
		decls = append(decls, declaration{code: s.registerFunc(testNames)})
	}
	return decls
}

func (s *Suite) declareGenerator(t *target) declaration {
	// The generator of a skipped target can fail only by the types of its inputs.
	generator := t.part(generatorPart)
	if t.skip != "" {
		generator = t.part(argumentsPart)
	}
	return declaration{s.generator(t), generator, map[string]part{t.Generator: generator, t.Args: t.part(argumentsPart)}}
}

func (s *Suite) renderTest(t *test) jen.Code {
	if t.Call != nil {
		return s.renderCrashTest(t)
	}
	return s.testFunc(t.name, t.Why, t.Body)
}

// registerFunc returns the init function that makes tests run in a worker. Each
// element of testNames lists those of one target, and has a line of its own, so that changes merge.
func (s *Suite) registerFunc(testNames []jen.Code) jen.Code {
	register := s.prop("Register")
	if len(testNames) == 1 {
		return jen.Func().Id("init").Params().Add(shortBlock(register.Call(testNames...)))
	}
	return jen.Func().Id("init").Params().Block(register.Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, testNames...))
}

// A partError is a syntax error in the code of a part.
type partError struct {
	part    part
	message string
}

func (e *partError) Error() string { return e.part.name + ": " + e.message }

// renderParts renders decls, and records their parts as those of the file fileName. A syntax error is a *partError.
func (s *Suite) renderParts(fileName string, source *boundaries.File, header []string, decls []declaration) ([]byte, error) {
	var codes []jen.Code
	for _, decl := range decls {
		codes = append(codes, decl.code)
		for name, p := range decl.names {
			s.recordPart(fileName, name, p)
		}
	}
	content, err := s.render(source, header, codes)
	if err == nil {
		return content, nil
	}
	for _, decl := range decls {
		if _, err := s.render(source, nil, []jen.Code{decl.code}); err != nil {
			return nil, &partError{decl.part, "syntax error"} // err quotes the whole file
		}
	}
	return nil, fmt.Errorf("rendering %s: %w", fileName, err)
}

func (s *Suite) recordPart(fileName, declName string, p part) {
	if s.parts[fileName] == nil {
		s.parts[fileName] = map[string]part{}
	}
	s.parts[fileName][declName] = p
}

func (s *Suite) testFunc(name, why string, body []jen.Code) *jen.Statement {
	code := jen.Null()
	if why != "" {
		code.Comment(strings.Join(strings.Fields(why), " ")).Line()
	}
	return code.Func().Id(name).Params(jen.Id(s.local("t")).Op("*").Qual("testing", "T")).Block(body...)
}

func (s *Suite) render(source *boundaries.File, header []string, decls []jen.Code) ([]byte, error) {
	file := jen.NewFilePathName(s.pkg.Types.Path(), s.pkg.Types.Name())
	for imported, name := range s.imports {
		if name.used == name.own {
			file.ImportName(imported, name.own)
		} else {
			file.ImportAlias(imported, name.used)
		}
	}
	for _, line := range header {
		file.HeaderComment(line)
	}
	buildLine := BuildLine(source.Constraint, s.opts.OldGo)
	if buildLine != "" {
		file.HeaderComment(buildLine)
	}
	for _, decl := range decls {
		file.Add(decl).Line()
	}
	var out bytes.Buffer
	if err := file.Render(&out); err != nil {
		return nil, err
	}
	head, err := parser.ParseFile(token.NewFileSet(), "", out.Bytes(), parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	// Only now is it known what the templates import, whose names may be taken.
	if s.renameImports(head.Imports) {
		return s.render(source, header, decls)
	}
	content := s.groupImports(out.Bytes(), head.Imports)
	if buildLine != "" { // jennifer writes no blank line in a header
		content = bytes.Replace(content, []byte(buildLine), []byte("\n"+buildLine), 1)
	}
	return content, nil
}
