package table

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/codegen"
)

// renderFiles returns the text of each file that drafts or edits change, by path. The edits are of the existing files.
func (r *run) renderFiles(drafts []*draft, edits map[string][]edit) (map[string]string, error) {
	bySubject := map[*subject][]*draft{}
	for _, d := range drafts {
		bySubject[d.subject] = append(bySubject[d.subject], d)
	}
	edits = maps.Clone(edits)
	newTests, constraints := map[string]string{}, map[string]string{}
	for _, s := range slices.SortedStableFunc(slices.Values(r.subjects), compareSourceOrder) {
		if test := r.findTest(s); bySubject[s] != nil && test != nil {
			edits[s.path] = slices.Concat(edits[s.path], r.extendTest(r.files[s.path], test, bySubject[s]))
		} else if bySubject[s] != nil {
			newTests[s.path] += "\n" + r.formatTest(s, bySubject[s])
			constraints[s.path] = s.source.Constraint
		}
	}
	texts := map[string]string{}
	for _, path := range slices.Concat(sortKeys(edits), sortKeys(newTests)) {
		if f := r.files[path]; f != nil {
			texts[path] = appendDeclarations(f.applyEdits(edits[path]), newTests[path])
		} else {
			texts[path] = r.formatPreamble(header, constraints[path]) + newTests[path]
		}
	}
	return texts, r.completeFiles(texts)
}

// compareSourceOrder orders subjects as their declarations are.
func compareSourceOrder(a, b *subject) int {
	position := func(s *subject) token.Pos {
		if s.Callee == nil {
			return s.Type.Pos()
		}
		return s.Callee.Object.Pos()
	}
	return int(position(a) - position(b))
}

func (r *run) formatPreamble(comment, constraint string) string {
	if line := codegen.BuildLine(constraint, r.pkg.Module.OldGo); line != "" {
		comment += "\n" + line + "\n"
	}
	return comment + "\npackage " + r.analysis.Types.Name() + "\n"
}

// appendDeclarations adds declarations to the text of a file, before its checksums if it ends with them.
func appendDeclarations(text, declarations string) string {
	end := len(text)
	if at := trailer.FindStringIndex(text); at != nil && strings.TrimSpace(text[at[1]:]) == "" {
		end = at[0]
	}
	return text[:end] + declarations + text[end:]
}

func splitDrafts(drafts []*draft) (elements, subtests []*draft) {
	for _, d := range drafts {
		if d.steps == nil {
			elements = append(elements, d)
		} else {
			subtests = append(subtests, d)
		}
	}
	return elements, subtests
}

func (r *run) formatTest(s *subject, drafts []*draft) string {
	elements, subtests := splitDrafts(drafts)
	var parts []string
	if len(elements) > 0 {
		parts = append(parts, r.formatTable(s, elements))
	}
	for _, d := range subtests {
		parts = append(parts, d.formatSubtest()+"\n")
	}
	return formatFragment(fmt.Sprintf("func %s(t *testing.T) {\n%s}\n", s.testName, strings.Join(parts, "\n")))
}

// formatFragment formats declarations or statements, with the indentation of their first line. The compiler reports any error.
func formatFragment(code string) string {
	if formatted, err := format.Source([]byte(code)); err == nil {
		return string(formatted)
	}
	return code
}

// extendTest returns the edits that add drafts to an existing test.
func (r *run) extendTest(f *file, t *test, drafts []*draft) (edits []edit) {
	// insert adds lines before a closing brace, which may not have a line of its own.
	insert := func(brace token.Pos, separator, lines string) {
		before := f.text[:f.getOffset(brace)]
		indentation := len(before) - len(strings.TrimRight(before, " \t"))
		if at := brace - token.Pos(indentation); strings.HasSuffix(before[:len(before)-indentation], "\n") {
			edits = append(edits, edit{at, at, lines})
		} else {
			edits = append(edits, edit{brace, brace, separator + "\n" + lines})
		}
	}
	elements, subtests := splitDrafts(drafts)
	if len(elements) > 0 {
		lines, separator := "", ""
		for _, d := range elements {
			lines += r.formatRow(d) + ",\n"
		}
		if n := len(t.table.Elts); n > 0 && !strings.Contains(f.text[f.getOffset(t.table.Elts[n-1].End()):f.getOffset(t.table.Rbrace)], ",") {
			separator = ","
		}
		_, lines, _ = strings.Cut(formatFragment("\t_ = T{\n"+lines+"}"), "\n")
		insert(t.table.Rbrace, separator, strings.TrimSuffix(lines, "\t}"))
	}
	for _, d := range subtests {
		insert(t.decl.Body.Rbrace, "", "\n"+formatFragment("\t"+d.formatSubtest())+"\n")
	}
	return edits
}

// completeFiles adds the helpers and the imports that texts need, and formats the files that were formatted before.
func (r *run) completeFiles(texts map[string]string, extraHelpers ...string) error {
	if err := r.addHelpers(texts, extraHelpers); err != nil {
		return err
	}
	for path, text := range texts {
		parsed, err := parseSource(path, text)
		if err != nil {
			return fmt.Errorf("a bug in randgen: the table would not parse: %w", err)
		}
		texts[path] = parsed.applyEdits(r.fixImports(parsed))
		if old := r.files[path]; old == nil || formatFragment(old.text) == old.text {
			texts[path] = formatFragment(texts[path])
		}
	}
	return nil
}

// fixImports returns the edits that import what a file uses, and no longer import what only a rewritten result used.
func (r *run) fixImports(parsed source) (edits []edit) {
	qualifiers := map[string]bool{}
	for _, selector := range findAll[*ast.SelectorExpr](parsed.syntax) {
		qualifiers[getName(selector.X)] = true
	}
	var lists []*ast.GenDecl
	for _, decl := range findAll[*ast.GenDecl](parsed.syntax) {
		if decl.Tok == token.IMPORT && decl.Lparen.IsValid() {
			lists = append(lists, decl)
		}
	}
	for _, spec := range parsed.syntax.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		line := "\t" + spec.Path.Value + "\n"
		start := parsed.getOffset(spec.Pos()) - 1
		if name := path.Base(imported); r.imports[name] == imported && !qualifiers[name] && strings.HasPrefix(parsed.text[start:], line) {
			edits = append(edits, edit{spec.Pos() - 1, spec.End() + 1, ""})
		}
	}
	var standard, others string
	missing := r.imports.ListUsed(parsed.syntax)
	for _, name := range sortKeys(missing) {
		line := "\t" + strconv.Quote(missing[name]) + "\n"
		if path.Base(missing[name]) != name {
			line = "\t" + name + " " + line[1:]
		}
		if first, _, _ := strings.Cut(missing[name], "/"); strings.Contains(first, ".") || strings.HasPrefix(missing[name]+"/", r.pkg.Module.Path+"/") {
			others += line
		} else {
			standard += line
		}
	}
	switch end := parsed.syntax.Name.End(); {
	case len(missing) == 0:
	case len(lists) > 0:
		edits = append(edits, edit{lists[0].Lparen + 1, lists[0].Lparen + 1, strings.TrimSuffix("\n"+standard, "\n")}, edit{lists[0].Rparen, lists[0].Rparen, others})
	default:
		edits = append(edits, edit{end, end, "\n\nimport (\n" + strings.TrimSuffix(standard+"\n"+others, "\n\n") + "\n)"})
	}
	return edits
}

// formatTrailer returns the comment that holds sums.
func formatTrailer(sums []string) string {
	const sumsPerLine = 16
	slices.Sort(sums)
	text := "\n" + trailerTitle + "\n"
	for line := range slices.Chunk(slices.Compact(sums), sumsPerLine) {
		text += "// " + strings.Join(line, " ") + "\n"
	}
	return text
}
