// Package directives reads and type-checks //randgen: comments.
package directives

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/wording"
)

const prefix = "//randgen:"

// maxWeight keeps a slip of the finger from making a test run for hours.
const maxWeight = 1000

// A subject is a declaration that can carry directives.
type subject struct {
	pkg      *boundaries.Package
	file     *ast.File
	fn       *types.Func // nil for a type
	contract *boundaries.Contract
}

// readers has the reader of each directive, which gets the text after the name.
var readers = map[string]func(subject, span) *mistake{
	"require":     subject.require,
	"ensure":      subject.ensure,
	"reference":   subject.reference,
	"inverse":     subject.inverse,
	"metamorphic": subject.metamorphic,
	"values":      subject.values,
	"weight":      subject.weight,
	"skip":        subject.skip,
	"allow":       subject.allow,
	"ignore":      subject.ignore,
}

// A mistake is what is wrong with one directive.
type mistake struct {
	at      span
	message string
}

func wrong(at span, format string, args ...any) *mistake {
	return &mistake{at, fmt.Sprintf(format, args...)}
}

// Read fills in the contracts of pkg's functions and types, and adds each
// directive that is wrong or misplaced to pkg.Problems.
func Read(pkg *boundaries.Package) {
	subjects, ignored := subjectsOf(pkg), Ignored(pkg, "baddirective")
	for _, file := range pkg.Files {
		for _, group := range file.Syntax.Comments {
			for _, c := range group.List {
				if m := read(subjects[group], span{c.Text, c.Slash}.trim()); m != nil && !ignored(c.Slash) {
					pkg.Problems = append(pkg.Problems, boundaries.Problem{Pos: m.at.pos, End: m.at.end(), Message: m.message})
				}
			}
		}
	}
}

// subjectsOf maps doc comments to what they document.
func subjectsOf(pkg *boundaries.Package) map[*ast.CommentGroup]subject {
	subjects := map[*ast.CommentGroup]subject{}
	for _, f := range pkg.Funcs {
		subjects[f.Decl.Doc] = subject{pkg, f.File.Syntax, f.Object, &f.Contract}
	}
	named := map[token.Pos]*boundaries.Named{}
	for _, n := range pkg.Named {
		named[n.Object.Pos()] = n
	}
	for _, file := range pkg.Files {
		for _, decl := range file.Syntax.Decls {
			gen, ok := decl.(*ast.GenDecl)
			if !ok || gen.Tok != token.TYPE {
				continue
			}
			for _, spec := range gen.Specs {
				spec := spec.(*ast.TypeSpec)
				n := named[spec.Name.Pos()]
				if n == nil {
					continue
				}
				s := subject{pkg, file.Syntax, nil, &n.Contract}
				subjects[spec.Doc] = s
				if len(gen.Specs) == 1 {
					subjects[gen.Doc] = s
				}
			}
		}
	}
	return subjects
}

// read reads one comment, which need not be a directive.
func read(s subject, comment span) *mistake {
	if !strings.HasPrefix(comment.text, prefix) {
		return misspelled(comment)
	}
	name, rest := comment.from(len(prefix)).word()
	reader, ok := readers[name.text]
	switch {
	case !ok:
		names := slices.Sorted(maps.Keys(readers))
		return wrong(name, "unknown directive %q%s", name.text, wording.SuggestOrList(name.text, names))
	case name.pos != comment.from(len(prefix)).pos:
		return wrong(comment, "a directive has no space in its name; did you mean %s%s?", prefix, name.text)
	case name.text == "ignore": // may stand anywhere
	case s.contract == nil:
		return wrong(comment, "%s%s is attached to nothing: put it in the doc comment of a function, method or type, with no blank line below it", prefix, name.text)
	case s.fn == nil && name.text != "skip" && name.text != "allow":
		return wrong(name, "%s%s belongs on a function or method, not on a type", prefix, name.text)
	}
	m := reader(s, rest)
	if m != nil {
		m.message = prefix + name.text + ": " + m.message
	}
	return m
}

// misspelled reports a comment that was meant as a directive but is none.
func misspelled(comment span) *mistake {
	body := strings.TrimSuffix(comment.text[len("//"):], "*/")
	tool, rest, _ := strings.Cut(strings.TrimSpace(body), ":")
	name, _, _ := strings.Cut(rest, " ")
	if readers[name] == nil || strings.ContainsAny(tool, "/ \t") || wording.FindNearest(tool, []string{"randgen"}) == "" {
		return nil
	}
	return wrong(comment, "this comment is not read as a directive; did you mean %s%s?", prefix, name)
}

func (s subject) require(text span) *mistake {
	e, m := s.scope().withInputs().condition(text)
	if m == nil {
		s.contract.Requires = append(s.contract.Requires, e)
	}
	return m
}

func (s subject) ensure(text span) *mistake {
	e, m := s.scope().withResults().withInputs().condition(text)
	if m == nil {
		s.contract.Ensures = append(s.contract.Ensures, e)
	}
	return m
}

func (s subject) values(text span) *mistake {
	name, rest := text.word()
	param, m := s.param(name)
	if m != nil {
		return m
	}
	if slices.ContainsFunc(s.contract.Values, func(v boundaries.Values) bool { return v.Param == param }) {
		return wrong(name, "the values of %s are already listed", name.text)
	}
	values := boundaries.Values{Param: param}
	for _, item := range rest.items() {
		e, m := s.scope().value(item, param.Type())
		if m != nil {
			return m
		}
		values.List = append(values.List, e)
	}
	if len(values.List) == 0 {
		return wrong(name, "want the values that %s may have", name.text)
	}
	s.contract.Values = append(s.contract.Values, values)
	return nil
}

// param finds the parameter or receiver with the given name.
func (s subject) param(name span) (*types.Var, *mistake) {
	if name.text == "" {
		return nil, wrong(name, "want the name of a parameter")
	}
	var names []string
	for _, v := range boundaries.Inputs(s.fn) {
		if v.Name() == "" || v.Name() == "_" {
			continue
		}
		if v.Name() == name.text {
			return v, nil
		}
		names = append(names, v.Name())
	}
	return nil, wrong(name, "%s has no parameter %q%s", s.fn.Name(), name.text, wording.SuggestOrList(name.text, names))
}

func (s subject) weight(text span) *mistake {
	text = text.code()
	n, err := strconv.Atoi(text.text)
	if err != nil || n < 1 || n > maxWeight {
		return wrong(text, "want a whole number from 1 to %d, not %q", maxWeight, text.text)
	}
	if s.contract.Weight != 0 {
		return wrong(text, "the weight is already stated")
	}
	s.contract.Weight = n
	return nil
}

func (s subject) skip(text span) *mistake {
	first, rest := text.word()
	law, reason := "", text
	word := strings.TrimSuffix(first.text, ":")
	if slices.Contains(boundaries.Laws, word) {
		law, reason = word, rest
	} else if near := wording.FindNearest(word, boundaries.Laws); near != "" {
		// Taken as a reason, a misspelled law would silently turn off every test.
		return wrong(first, "unknown law %q; did you mean %s? If not, begin the reason with another word", word, near)
	}
	if reason.text == "" {
		return wrong(text, "want a reason")
	}
	if s.contract.Skips == nil {
		s.contract.Skips = map[string]string{}
	}
	s.contract.Skips[law] = reason.text
	return nil
}

func (s subject) allow(text span) *mistake {
	if text.text == "" {
		return wrong(text, "want a reason")
	}
	s.contract.Allow = text.text
	return nil
}
