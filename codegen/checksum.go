package codegen

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
)

// A generated test file has one checksum for each section, a generator with its
// tests. A checksum of the whole file would conflict in every merge of two
// branches that change different functions of one source file. It follows the last
// closing brace of the section that has a line to itself.

var (
	checksumLine = regexp.MustCompile(`(?m)(?:^| )// checksum ([0-9a-f]{8})\r?$`)
	// importBlock matches an import declaration without comments.
	importBlock = regexp.MustCompile(`(?m)^import \((\s*(\S+ )?"[^"\n]*")*\s*\)`)
)

// AddChecksums returns the content of the generated test file for source, with what [IsCopy] and [IsEdited] read.
func AddChecksums(source string, content []byte) []byte {
	header, _, _ := bytes.Cut(content, []byte("\n\n"))
	content = slices.Insert(slices.Clone(content), min(len(header)+1, len(content)), []byte(formatSourceLine(source))...)
	var result []byte
	start := 0
	for _, end := range findSectionEnds(content) {
		section := content[start:end]
		result = fmt.Appendf(result, "%s // checksum %s\n", bytes.TrimSuffix(section, []byte("\n")), computeChecksum(section))
		start = end
	}
	return result
}

// findSectionEnds returns the offset after each section, of which the last is the length of content.
func findSectionEnds(content []byte) []int {
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, "", content, parser.SkipObjectResolution) // formatting has parsed it
	var ends []int
	pendingEnd := 0
	for _, decl := range file.Decls {
		fn, isFunc := decl.(*ast.FuncDecl)
		if isFunc && fn.Recv != nil {
			continue // the methods of a fake are in the section of the generator that follows
		}
		if pendingEnd > 0 && !isGeneratedTest(decl) {
			ends, pendingEnd = append(ends, pendingEnd), 0
		}
		if isFunc && fset.Position(decl.End()).Column == len("}")+1 {
			pendingEnd = fset.Position(decl.End()).Offset + len("\n")
		}
	}
	return append(ends, len(content))
}

// computeChecksum ignores white space and a byte order mark, which editors
// change, and the imports, which depend on all sections.
func computeChecksum(section []byte) string {
	section = bytes.TrimPrefix(section, []byte("\uFEFF"))
	section = importBlock.ReplaceAll(section, nil)
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(bytes.Join(bytes.Fields(section), nil)))
}

// IsEdited reports whether a generated test file contains text that randgen did not write.
func IsEdited(content []byte) bool {
	matches := checksumLine.FindAllSubmatchIndex(content, -1)
	if len(matches) == 0 {
		return !hasOnlyGeneratedDeclarations(content)
	}
	start := 0
	for _, match := range matches {
		if computeChecksum(content[start:match[0]]) != string(content[match[2]:match[3]]) {
			return true
		}
		start = match[1]
	}
	return len(bytes.TrimSpace(content[start:])) > 0
}

// legacyPreambleLine matches the comments that precede the package clause in a file without checksums.
var legacyPreambleLine = regexp.MustCompile(`^// ` + regexp.QuoteMeta(Header) + `$|^// Run randgen (-fuzz )?in this folder to update it\.$|^//go:build `)

// hasOnlyGeneratedDeclarations reports whether all declarations and top-level comments have the form that
// randgen writes. It serves for the files of releases without checksums, and cannot detect every edit of a function body.
func hasOnlyGeneratedDeclarations(content []byte) bool {
	file, err := parser.ParseFile(token.NewFileSet(), "", content, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil || slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool { return !isGeneratedDeclaration(decl) }) {
		return false
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			inPreamble := comment.Pos() < file.Package && legacyPreambleLine.MatchString(comment.Text)
			if !inPreamble && !slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool { return isFunctionComment(decl, comment) }) {
				return false
			}
		}
	}
	return true
}

// isFunctionComment reports whether decl is a function, and comment is its one-line doc comment or lies in its body.
func isFunctionComment(decl ast.Decl, comment *ast.Comment) bool {
	fn, ok := decl.(*ast.FuncDecl)
	if !ok {
		return false
	}
	isDoc := fn.Doc != nil && slices.Equal(fn.Doc.List, []*ast.Comment{comment})
	return isDoc || fn.Pos() < comment.Pos() && comment.Pos() < fn.End()
}

var argumentStructName = regexp.MustCompile(`Args[_\d]*$`)

func isGeneratedDeclaration(decl ast.Decl) bool {
	switch decl := decl.(type) {
	case *ast.GenDecl:
		if decl.Tok == token.TYPE && len(decl.Specs) == 1 {
			return argumentStructName.MatchString(decl.Specs[0].(*ast.TypeSpec).Name.Name)
		}
		return decl.Tok == token.IMPORT
	case *ast.FuncDecl:
		isGenerator := strings.HasPrefix(decl.Name.Name, "gen") && strings.HasPrefix(decl.Doc.Text(), decl.Name.Name+" ")
		return isGenerator || isGeneratedTest(decl) && hasOnlyPropertyCalls(decl.Body)
	}
	return false
}

// isGeneratedTest reports whether decl has the name of a generated test or fuzz target.
func isGeneratedTest(decl ast.Decl) bool {
	fn, ok := decl.(*ast.FuncDecl)
	if !ok {
		return false
	}
	name := fn.Name.Name
	return strings.HasPrefix(name, "TestRandgen") || strings.HasPrefix(name, "FuzzRandgen")
}

// hasOnlyPropertyCalls reports whether body only declares types and generators, and calls a Check function or Fuzz.
func hasOnlyPropertyCalls(body *ast.BlockStmt) bool {
	return body != nil && !slices.ContainsFunc(body.List, func(stmt ast.Stmt) bool {
		switch stmt := stmt.(type) {
		case *ast.ExprStmt:
			return !propertyCall.MatchString(types.ExprString(stmt.X))
		case *ast.AssignStmt:
			return !strings.HasPrefix(types.ExprString(stmt.Lhs[0]), "gen")
		case *ast.DeclStmt:
			return stmt.Decl.(*ast.GenDecl).Tok != token.TYPE
		}
		return true
	})
}

var propertyCall = regexp.MustCompile(`^\w+\.(Check\w*|Fuzz)\(`)
