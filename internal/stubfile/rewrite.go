package stubfile

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Request says how to rewrite a File.
type Request struct {
	// Replacements maps the name of an unedited stub to a Go file whose last
	// declaration replaces it, or to nil to remove the stub.
	Replacements map[string][]byte
	// BuildLine, unless it is "", becomes the //go:build line.
	BuildLine string
	// PackageName returns the name of the package with an import path.
	PackageName func(path string) string
}

// A Revision is a rewritten File.
type Revision struct {
	// Content is nil if nothing is left that a user wrote or a build needs.
	Content []byte
	edits   []edit
}

// A span is a half-open range of byte offsets.
type span struct{ start, end int }

// An edit replaces a span of the original content.
type edit struct {
	span
	text string
}

// Rewrite applies request. It adds the imports that replacements need, and
// removes those that only the old stubs used.
func (f *File) Rewrite(request Request) (*Revision, error) {
	var edits []edit
	needed := map[string]*ast.ImportSpec{} // by local name
	for _, name := range f.Stubs {
		content, requested := request.Replacements[name]
		switch {
		case !requested:
		case content == nil:
			edits = append(edits, edit{span: f.includeBlankLine(f.includeLine(f.spanOf(f.decls[name])))})
		default:
			replacement, err := parseSource(content)
			if err != nil {
				return nil, fmt.Errorf("replacement of %s: %w", name, err)
			}
			decls := replacement.syntax.Decls
			edits = append(edits, edit{f.spanOf(f.decls[name]), replacement.textOf(decls[len(decls)-1])})
			for _, spec := range replacement.syntax.Imports {
				needed[request.localName(spec)] = spec
			}
		}
	}
	edits = append(edits, f.editImports(request, needed)...)
	if request.BuildLine != "" {
		edits = append(edits, f.editBuildLine(request.BuildLine))
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })

	var content []byte
	copied := 0
	for i := range edits {
		e := &edits[i]
		e.start = max(e.start, copied) // two removals may claim one blank line
		e.text = string(MatchLineEndings([]byte(e.text), f.content))
		content = append(content, f.content[copied:e.start]...)
		content = append(content, e.text...)
		copied = e.end
	}
	content = append(content, f.content[copied:]...)
	revised, err := parseSource(content)
	if err != nil {
		return nil, fmt.Errorf("rewritten stubs: %w", err)
	}
	if revised.isEmpty() {
		return &Revision{}, nil
	}
	return &Revision{Content: content, edits: edits}, nil
}

// RenamePackage returns content with name in its package clause. It returns nil if there is
// nothing to rename: content is in that package, is an external test, or has code that a user wrote.
func RenamePackage(content []byte, name string) []byte {
	f := Parse(content)
	if f == nil || !f.HasOnlyStubs() || f.syntax.Name.Name == name || strings.HasSuffix(f.syntax.Name.Name, "_test") {
		return nil
	}
	old := f.spanOf(f.syntax.Name)
	return slices.Concat(content[:old.start], []byte(name), content[old.end:])
}

// MapLine returns the line of Content that holds the byte at offset in the original content.
func (r *Revision) MapLine(offset int) int {
	mapped := offset
	for _, e := range r.edits {
		if e.end <= offset {
			mapped += len(e.text) - (e.end - e.start)
		}
	}
	return 1 + bytes.Count(r.Content[:min(mapped, len(r.Content))], []byte("\n"))
}

// MatchLineEndings returns text, whose lines end in LF, with the line ending of the first line of model.
func MatchLineEndings(text, model []byte) []byte {
	firstLine, _, _ := bytes.Cut(model, []byte("\n"))
	if bytes.HasSuffix(firstLine, []byte("\r")) {
		return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text
}

func (r Request) localName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	path, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
	return r.PackageName(path)
}

// editImports makes the file import needed, and drops the imports that become unused.
func (f *File) editImports(request Request, needed map[string]*ast.ImportSpec) (edits []edit) {
	before, after := f.findQualifiers(nil), f.findQualifiers(request.Replacements)
	missing := maps.Clone(needed)
	isObsolete := func(spec ast.Spec) bool {
		imported := spec.(*ast.ImportSpec)
		name := request.localName(imported)
		if needed[name] != nil && needed[name].Path.Value == imported.Path.Value {
			delete(missing, name)
			return false
		}
		return before[name] && !after[name]
	}
	insertion := f.skipLine(f.offset(f.syntax.Name.End()))
	for _, decl := range f.syntax.Decls {
		if !isImport(decl) {
			break
		}
		specs := decl.(*ast.GenDecl).Specs
		var removals []edit
		for _, spec := range specs {
			if isObsolete(spec) {
				removals = append(removals, edit{span: f.includeLine(f.spanOf(spec))})
			}
		}
		if len(removals) > 0 && len(removals) == len(specs) && !f.hasCommentIn(decl) {
			removals = []edit{{span: f.includeBlankLine(f.includeLine(f.spanOf(decl)))}}
		}
		edits = append(edits, removals...)
		insertion = f.skipLine(f.offset(decl.End()))
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		text := missing[name].Path.Value
		if missing[name].Name != nil {
			text = name + " " + text
		}
		edits = append(edits, edit{span{insertion, insertion}, "\nimport " + text + "\n"})
	}
	return edits
}

// findQualifiers returns each x of a selector x.y, outside the stubs that are keys of excluded.
func (f *File) findQualifiers(excluded map[string][]byte) map[string]bool {
	qualifiers := map[string]bool{}
	ast.Inspect(f.syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			_, isExcluded := excluded[node.Name.Name]
			return !isExcluded || f.decls[node.Name.Name] != node
		case *ast.SelectorExpr:
			if id, ok := node.X.(*ast.Ident); ok {
				qualifiers[id.Name] = true
			}
		}
		return true
	})
	return qualifiers
}

// editBuildLine replaces the //go:build line, or inserts one below the header.
func (f *File) editBuildLine(line string) edit {
	insertion := f.offset(f.syntax.Package)
	for _, group := range slices.Backward(f.syntax.Comments) {
		if group.Pos() > f.syntax.Package {
			continue
		}
		for _, comment := range group.List {
			if constraint.IsGoBuild(comment.Text) {
				return edit{f.spanOf(comment), line}
			}
		}
		if !isHeader(group.List[0]) || group == f.syntax.Doc {
			insertion = f.offset(group.Pos())
		}
	}
	return edit{span{insertion, insertion}, line + "\n\n"}
}

func isHeader(comment *ast.Comment) bool {
	return slices.Contains(headers, strings.TrimPrefix(comment.Text, "// "))
}

// isEmpty reports whether s has randgen's header, and otherwise only a package clause and a build line.
func (s *source) isEmpty() bool {
	hasHeader := false
	for _, group := range s.syntax.Comments {
		for _, comment := range group.List {
			if isHeader(comment) {
				hasHeader = true
			} else if !constraint.IsGoBuild(comment.Text) {
				return false
			}
		}
	}
	return hasHeader && len(s.syntax.Decls) == 0
}

func (s *source) hasCommentIn(node ast.Node) bool {
	return slices.ContainsFunc(s.syntax.Comments, func(group *ast.CommentGroup) bool {
		return node.Pos() < group.Pos() && group.Pos() < node.End()
	})
}

// skipLine returns the offset at which the line after offset starts.
func (s *source) skipLine(offset int) int {
	rest, _, _ := bytes.Cut(s.content[offset:], []byte("\n"))
	return min(offset+len(rest)+1, len(s.content))
}

// lineStart returns the offset at which the line that holds offset starts.
func (s *source) lineStart(offset int) int { return bytes.LastIndexByte(s.content[:offset], '\n') + 1 }

func (s *source) isBlank(start, end int) bool { return len(bytes.TrimSpace(s.content[start:end])) == 0 }

// includeLine extends r to whole lines, if nothing else is on them.
func (s *source) includeLine(r span) span {
	whole := span{s.lineStart(r.start), s.skipLine(r.end)}
	if s.isBlank(whole.start, r.start) && s.isBlank(r.end, whole.end) {
		return whole
	}
	return r
}

// includeBlankLine extends r, if it is whole lines, to the blank line before it.
func (s *source) includeBlankLine(r span) span {
	if r.start == 0 || r.start != s.lineStart(r.start) || r.end != s.lineStart(r.end) {
		return r
	}
	if previous := s.lineStart(r.start - 1); s.isBlank(previous, r.start) {
		r.start = previous
	}
	return r
}
