package table

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/overlay/mutation"
	"github.com/randgen/randgen/internal/overlay/rows"
)

// A draft is a case that may become a row: an element of a table, or else a subtest with steps of its own.
type draft struct {
	subject *subject
	*mutation.Candidate
	name string
	// goal is what it is named for, once it has been selected.
	goal *goal

	// inputs are the values of a row of a table, by index. An empty one is zero. Steps are nil then.
	inputs []string
	steps  []step

	// observations are nil until it has run.
	observations []rows.Observation
	kills        []int
}

// A step is a statement of a subtest, or a call or a variable that it checks.
type step struct {
	code    string
	isCheck bool
	// isOptional is set for a getter, which is left out if it panics or varies.
	isOptional bool
}

func (d *draft) getKey() rows.Key { return rows.Key{Test: d.subject.testName, Name: d.name} }

// addCandidate makes a draft of a case, unless it needs something of the runtime that cannot be copied.
func (r *run) addCandidate(s *subject, candidate *mutation.Candidate) {
	for _, id := range candidate.Goals {
		r.goals[id].finders = append(r.goals[id].finders, s)
	}
	// A reproducer prints an error with private fields as errors.New, whose methods are not those under test.
	if receiver := s.getReceiverType(); receiver != nil && findMethod(receiver, "Error") != nil && strings.Contains(candidate.Inputs, ":= errors.New(") {
		return
	}
	code, err := r.copier.Detach("package p\nfunc _() {\n" + s.useStandardLibrary(candidate.Source()) + "\n}")
	if err != nil {
		return
	}
	parsed, err := parseSource("", code)
	if err != nil {
		return
	}
	body := parsed.syntax.Decls[0].(*ast.FuncDecl).Body
	r.nameConstants(parsed, body)
	body.List = r.inlineImportedValues(slices.DeleteFunc(body.List, isBlankAssignment))
	d := &draft{subject: s, Candidate: candidate, name: rows.DraftPrefix + strconv.Itoa(len(r.drafts))}
	if d.inputs = r.findRowInputs(d, parsed, body.List); d.inputs != nil {
		s.changedInputs = append(s.changedInputs, d.Calls[s.Callee.Object.Name()].Changed...)
	} else if !r.callsFormatter(d) {
		d.steps = r.newScenario(d, parsed, body).listSteps()
	}
	if d.inputs != nil || slices.ContainsFunc(d.steps, func(s step) bool { return s.isCheck }) {
		r.drafts = append(r.drafts, d)
	}
}

// callsFormatter reports whether d calls a function like Printf. The vet checks of go test would reject its drawn format as a constant.
func (r *run) callsFormatter(d *draft) bool {
	return slices.ContainsFunc(r.analysis.Funcs, func(f *boundaries.Func) bool {
		_, isCalled := d.Calls[f.Object.Name()]
		params := f.Object.Signature().Params()
		last := params.Len() - 1
		return isCalled && f.Object.Signature().Variadic() && last > 0 && getBasicInfo(params.At(last-1).Type())&types.IsString != 0 &&
			types.IsInterface(params.At(last).Type().(*types.Slice).Elem())
	})
}

// isBlankAssignment reports whether a statement only uses variables, as "_, _ = a, b" does.
func isBlankAssignment(statement ast.Stmt) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	return ok && !slices.ContainsFunc(assignment.Lhs, func(e ast.Expr) bool { return getName(e) != "_" }) && len(findAll[*ast.CallExpr](assignment)) == 0
}

// inlineImportedValues rewrites "int1 := big.NewInt(7); x := int1" as "x := big.NewInt(7)", which fits into a table.
// A constructor of the package itself stays a statement, which runs under the mutants.
func (r *run) inlineImportedValues(statements []ast.Stmt) []ast.Stmt {
	for i := len(statements) - 2; i >= 0; i-- {
		name, value := getDeclaration(statements[i])
		call, isCall := value.(*ast.CallExpr)
		if !isCall || countUses(statements, name) != 2 {
			continue
		}
		_, qualifier := getCallee(call)
		use := slices.IndexFunc(statements, func(statement ast.Stmt) bool {
			_, copied := getDeclaration(statement)
			return getName(copied) == name
		})
		isLiteral := !slices.ContainsFunc(findAll[*ast.Ident](call), func(id *ast.Ident) bool { return id.Obj != nil })
		if use > i && isLiteral && r.imports[getName(qualifier)] != "" {
			statements[use].(*ast.AssignStmt).Rhs[0] = call
			statements = slices.Delete(statements, i, i+1)
		}
	}
	return statements
}

// getDeclaration returns the first variable that a statement declares, or "". The value is nil unless it declares only that one, with a value.
func getDeclaration(statement ast.Stmt) (name string, value ast.Expr) {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE && len(s.Lhs) == 1 {
			return getName(s.Lhs[0]), s.Rhs[0]
		} else if s.Tok == token.DEFINE {
			return getName(s.Lhs[0]), nil
		}
	case *ast.DeclStmt:
		return findAll[*ast.Ident](s)[0].Name, nil
	}
	return "", nil
}

// findRowInputs returns the values of the inputs of a case that fits into the table of its function, or nil.
func (r *run) findRowInputs(d *draft, parsed source, statements []ast.Stmt) []string {
	s := d.subject
	if s.Callee == nil || d.HasLongText || !r.canAddToTable(s) || len(statements) != len(s.Callee.Inputs)+1 || len(s.Callee.Inputs) == 0 {
		return nil
	}
	if s.needsGetters() || len(s.Callee.Results)+len(d.Calls[s.Callee.Object.Name()].Changed) == 0 && !s.hasWriter() {
		return nil
	}
	inputs := make([]string, len(s.Callee.Inputs))
	for i, input := range s.Callee.Inputs {
		name, value := getDeclaration(statements[i])
		if name != input.Name() || value != nil && countUses(statements[i+1:len(inputs)], name) > 0 {
			return nil
		}
		if value != nil {
			inputs[i] = r.formatLiteral(input.Type(), parsed.formatNode(value))
		}
		if isWriter(input.Type()) && inputs[i] != bufferLiteral || strings.Contains(inputs[i], "\n") {
			return nil
		}
	}
	return inputs
}

// checksMethod reports whether the draft checks the result of a call of a method.
func (d *draft) checksMethod(name string) bool {
	return slices.ContainsFunc(d.steps, func(s step) bool { return s.isCheck && strings.Contains(s.code, "."+name+"(") })
}

// hasStableResults reports whether the draft has run, and each result that it needs can be recorded.
func (d *draft) hasStableResults() bool {
	checks := slices.DeleteFunc(slices.Clone(d.steps), func(s step) bool { return !s.isCheck })
	if d.steps != nil && len(checks) != len(d.observations) {
		return false
	}
	recordedCount := 0
	for i, o := range d.observations {
		if isRecordable(o) {
			recordedCount++
		} else if d.steps == nil || !checks[i].isOptional {
			return false
		}
	}
	return recordedCount > 0
}

// isInformative reports whether the draft expects more than the absence of an error, or a value that shows nothing.
func (d *draft) isInformative() bool {
	return slices.ContainsFunc(d.observations, func(o rows.Observation) bool {
		return isRecordable(o) && !slices.Contains([]string{"nil", "0, nil", `""`, `"{}"`, `"func"`, `"chan"`, `"{}", nil`}, o.Literal)
	})
}

func isRecordable(o rows.Observation) bool { return !o.IsUnstable && o.Panic == "" }

// formatSubtest returns a draft with steps as a call of t.Run.
func (d *draft) formatSubtest() string {
	var lines []string
	observations := d.observations
	for _, s := range d.steps {
		switch {
		case !s.isCheck:
			lines = append(lines, s.code)
		case d.observations == nil:
			lines = append(lines, fmt.Sprintf("%s(t, %s)", checkHelper, s.code))
		case isRecordable(observations[0]) && !(s.isOptional && observations[0].Literal == `"{}"`):
			lines = append(lines, fmt.Sprintf("%s(t, %s, %s)", checkHelper, s.code, observations[0].Literal))
			fallthrough
		default:
			observations = observations[1:]
		}
	}
	return fmt.Sprintf("t.Run(%s, func(t *testing.T) {\n%s\n})", quoteName(d.name), strings.Join(lines, "\n"))
}

// quoteName returns the literal of a row's name, without escapes if it can.
func quoteName(name string) string {
	if strings.ContainsAny(name, `"\`) && strconv.CanBackquote(name) {
		return "`" + name + "`"
	}
	return strconv.Quote(name)
}
