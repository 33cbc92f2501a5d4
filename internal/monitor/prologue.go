package monitor

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"

	"github.com/randgen/randgen/codegen"
	"github.com/randgen/randgen/templates"
)

// A rewriter inserts text within the lines of a file, so that line numbers stay.
type rewriter struct {
	file       *token.File
	insertions []insertion
}

type insertion struct {
	offset int
	text   string
}

func (r *rewriter) insert(pos token.Pos, text string) {
	if added := (insertion{r.file.Offset(pos), text}); !slices.Contains(r.insertions, added) { // a function may have two sites
		r.insertions = append(r.insertions, added)
	}
}

// A replacement is the edit of a package clause, or of a function up to its opening brace.
type replacement struct{ Old, New string }

// addPrologues adds the file that declares sites to o, with a prologue in each.
func (o *overlay) addPrologues(sites []*site, agentPath string) error {
	first := sites[0]
	r := &rewriter{file: first.pkg.Fset.File(first.Decl.Pos())}
	source, err := os.ReadFile(r.file.Name())
	if err != nil {
		return err
	}
	if len(source) != r.file.Size() {
		return fmt.Errorf("%s changed while randgen was reading it", r.file.Name())
	}
	r.insert(first.File.Syntax.Name.End(), fmt.Sprintf("; import _randgenAgent %q", agentPath))
	for _, s := range sites {
		r.addPrologue(s)
	}
	slices.SortStableFunc(r.insertions, func(a, b insertion) int { return cmp.Compare(a.offset, b.offset) })
	path := r.file.Name()
	o.files[path] = []byte(r.apply(source, 0, len(source)))
	addReplacement := func(from, to token.Pos) {
		start, end := r.file.Offset(from), r.file.Offset(to)
		if start > 0 {
			start-- // with the line break, so that a mention in a comment does not match
		}
		o.replacements[path] = append(o.replacements[path], replacement{string(source[start:end]), r.apply(source, start, end)})
	}
	addReplacement(first.File.Syntax.Package, first.File.Syntax.Name.End())
	for _, s := range sites {
		addReplacement(s.Decl.Pos(), s.Decl.Body.Lbrace+1)
	}
	o.replacements[path] = slices.Compact(o.replacements[path])
	return nil
}

// apply returns source[start:end] with the insertions in it and at its end.
func (r *rewriter) apply(source []byte, start, end int) string {
	var edited strings.Builder
	for _, added := range r.insertions {
		if start <= added.offset && added.offset <= end {
			edited.Write(source[start:added.offset])
			edited.WriteString(added.text)
			start = added.offset
		}
	}
	return edited.String() + string(source[start:end])
}

// addPrologue leaves the body where it is, so that recover and runtime.Caller work as before.
// Its deferred call comes first, and therefore sees the results as the function's own deferred calls leave them.
func (r *rewriter) addPrologue(s *site) {
	r.nameTypeParams(s)
	inputs := slices.Concat(r.nameFields(s.Decl.Recv, "Receiver"), r.nameFields(s.Decl.Type.Params, "Argument"))
	var inputFields, outputFields []string
	for _, i := range s.copiedInputs {
		inputFields = append(inputFields, s.env.Target.Inputs[i].Name()+": "+inputs[i])
	}
	var outputs string
	results := r.nameFields(s.Decl.Type.Results, "Result")
	if s.isRecorded {
		for _, i := range s.copiedOutputs {
			outputFields = append(outputFields, fmt.Sprintf("%s: _randgenInputs.%[1]s", s.env.Target.Inputs[i].Name()))
		}
		for _, i := range s.copiedResults {
			outputFields = append(outputFields, templates.ResultField(i)+": "+results[i])
		}
		outputs = fmt.Sprintf("&%s%s{%s}", s.getOutputsType(), s.formatTypeArguments(), strings.Join(outputFields, ", "))
	} else {
		outputs = s.formatDigestOutputs(results)
	}
	r.insert(s.Decl.Body.Lbrace+1, fmt.Sprintf(
		" if _randgenCall := _randgenAgent.SampleCall(%d); _randgenCall != nil { _randgenInputs := &%s%s{%s}; _randgenCall.CopyInputs(_randgenInputs); defer func() { _randgenCall.Submit(%s) }() };",
		s.index, s.getInputsType(), s.formatTypeArguments(), strings.Join(inputFields, ", "), outputs))
}

// formatDigestOutputs returns a slice of results, which are variables, and of the fields of _randgenInputs that the function mutates.
func (s *site) formatDigestOutputs(results []string) string {
	outputs := slices.Clone(results)
	for _, i := range s.Summary.Mutated {
		outputs = append(outputs, "_randgenInputs."+s.env.Target.Inputs[i].Name())
	}
	return "[]interface{}{" + strings.Join(outputs, ", ") + "}"
}

// nameFields gives a name to each field that is blank or has none, and returns all the names.
func (r *rewriter) nameFields(fields *ast.FieldList, kind string) (names []string) {
	if fields == nil {
		return nil
	}
	if !fields.Opening.IsValid() { // a single result
		r.insert(fields.Pos(), "(")
		r.insert(fields.End(), ")")
	}
	for _, field := range fields.List {
		if len(field.Names) == 0 {
			name := fmt.Sprint("_randgen", kind, len(names))
			r.insert(field.Pos(), name+" ")
			names = append(names, name)
		}
		for _, id := range field.Names {
			name := id.Name
			if name == "_" {
				name = fmt.Sprint("_randgen", kind, len(names))
				r.insert(id.End(), name[1:])
			}
			names = append(names, name)
		}
	}
	return names
}

// nameTypeParams gives each blank type parameter the name of its placeholder.
func (r *rewriter) nameTypeParams(s *site) {
	for i, param := range codegen.ListTypeParams(s.Object) {
		if param.Obj().Name() == "_" {
			r.insert(param.Obj().Pos()+1, s.env.Target.TypeArgs[i].(*types.Named).Obj().Name()[1:])
		}
	}
}
