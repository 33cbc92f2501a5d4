package table

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// A scenario turns the statements of a reproducer into the steps of a subtest.
type scenario struct {
	*draft
	source
	body *ast.BlockStmt
	// names are those in use, and writers are the variables that collect output.
	names   map[string]bool
	writers []string
	// receiver is the variable whose state is checked at the end, or "".
	receiver string
	result   []step
}

func (r *run) newScenario(d *draft, parsed source, body *ast.BlockStmt) *scenario {
	sc := &scenario{draft: d, source: parsed, body: body, names: map[string]bool{}}
	for _, id := range findAll[*ast.Ident](body) {
		sc.names[id.Name] = true
	}
	// A reproducer numbers its variables, also the only one of a type and those of constructors that failed.
	for _, statement := range body.List {
		name, value := getDeclaration(statement)
		stem := strings.TrimRight(name, "0123456789")
		if value != nil && isWriterLiteral(parsed.formatNode(value)) {
			stem = "output"
		}
		if stem != name && !sc.isInput(name) && token.IsIdentifier(stem) && r.imports[stem] == "" && types.Universe.Lookup(stem) == nil && r.analysis.Types.Scope().Lookup(stem) == nil {
			delete(sc.names, name)
			renameVariable(body, name, sc.newName(stem))
		}
	}
	return sc
}

func (sc *scenario) isInput(name string) bool {
	return sc.subject.Callee != nil && slices.ContainsFunc(sc.subject.Callee.Inputs, func(v *types.Var) bool { return v.Name() == name })
}

// newName returns stem, with a number if that is in use.
func (sc *scenario) newName(stem string) string {
	name := stem
	for n := 2; sc.names[name]; n++ {
		name = stem + strconv.Itoa(n)
	}
	sc.names[name] = true
	return name
}

// unusedText matches a statement whose result go vet requires to be assigned.
var unusedText = regexp.MustCompile(`(?m)^(\t*)([\w.]+\.(?:String|Error)\(\))$`)

func (sc *scenario) addStatement(format string, args ...any) {
	sc.result = append(sc.result, step{code: unusedText.ReplaceAllString(fmt.Sprintf(format, args...), "${1}_ = $2")})
}

func (sc *scenario) addCheck(code string, resultCount int, isOptional bool) {
	if resultCount > 1 {
		code = resultsHelper + "(" + code + ")"
	}
	sc.result = append(sc.result, step{code, true, isOptional})
}

func (sc *scenario) listSteps() []step {
	if len(sc.body.List) == 0 {
		return nil
	}
	sc.inlineInputs()
	renameVariable(sc.body, "t", sc.newName("value"))
	sc.findReceiver()
	lastLoop := -1
	for i, statement := range sc.body.List {
		if _, isLoop := statement.(*ast.RangeStmt); isLoop {
			lastLoop = i
		}
	}
	for i, statement := range sc.body.List {
		sc.declareWriters(statement)
		if loop, isLoop := statement.(*ast.RangeStmt); isLoop && i == lastLoop {
			statement = sc.peelLoop(loop)
		}
		if call := getCall(statement); call != nil {
			sc.addCall(call, i == len(sc.body.List)-1)
		} else {
			sc.addStatement("%s", sc.formatNode(statement))
		}
		if name, _ := getDeclaration(statement); name != "" && countUses(sc.body.List, name) == 1 && name != sc.receiver && !slices.Contains(sc.writers, name) {
			sc.addStatement("_ = %s", name)
		}
	}
	// The state that a query leaves is that which an earlier call made.
	if sc.receiver != "" && (sc.subject.Callee == nil || sc.subject.canChangeReceiver()) {
		sc.checkValue(sc.receiver, sc.subject.getReceiverType())
	}
	for _, writer := range sc.writers {
		sc.addCheck(writer+".Bytes()", 1, false)
	}
	return sc.result
}

// getCall returns the call that is the whole of a statement, or nil.
func getCall(statement ast.Stmt) *ast.CallExpr {
	if s, ok := statement.(*ast.ExprStmt); ok {
		call, _ := s.X.(*ast.CallExpr)
		return call
	}
	return nil
}

// getCallee returns the name of the function or method of call, and its receiver or nil.
func getCallee(call *ast.CallExpr) (name string, receiver ast.Expr) {
	callee := call.Fun
	switch generic := callee.(type) {
	case *ast.IndexExpr:
		callee = generic.X
	case *ast.IndexListExpr:
		callee = generic.X
	}
	if method, ok := callee.(*ast.SelectorExpr); ok {
		return method.Sel.Name, method.X
	}
	return getName(callee), nil
}

// inlineInputs moves the inputs of a function into its call, unless it writes to them.
func (sc *scenario) inlineInputs() {
	callee := sc.subject.Callee
	if callee == nil {
		return
	}
	for i, input := range slices.Backward(callee.Inputs) {
		at := slices.IndexFunc(sc.body.List, func(statement ast.Stmt) bool {
			name, value := getDeclaration(statement)
			return name == input.Name() && value != nil
		})
		if at < 0 || countUses(sc.body.List[at+1:], input.Name()) != 1 || countUses(sc.body.List[len(sc.body.List)-1:], input.Name()) != 1 {
			continue
		}
		_, value := getDeclaration(sc.body.List[at])
		isReceiver := i == 0 && callee.Object.Signature().Recv() != nil
		isChanged := slices.Contains(sc.Calls[callee.Object.Name()].Changed, i)
		if code := sc.formatNode(value); token.IsIdentifier(code) && code != "nil" || !isReceiver && !isChanged && !isWriter(input.Type()) {
			renameVariable(sc.body.List[len(sc.body.List)-1], input.Name(), code)
			sc.body.List = slices.Delete(sc.body.List, at, at+1)
		}
	}
}

// findReceiver finds the variable that the last statement calls or assigns. A value that nothing uses gets one.
func (sc *scenario) findReceiver() {
	if sc.subject.getReceiverType() == nil {
		return
	}
	last := len(sc.body.List) - 1
	statement := sc.body.List[last]
	for _, loop := range findAll[*ast.BlockStmt](statement) {
		if _, isLoop := statement.(*ast.RangeStmt); isLoop && len(loop.List) > 0 {
			statement = loop.List[0]
		}
	}
	if assignment, ok := statement.(*ast.AssignStmt); ok && len(findAll[*ast.SelectorExpr](assignment.Lhs[0])) == 0 {
		sc.receiver = getName(assignment.Lhs[0])
	} else if call := getCall(statement); call != nil {
		name, receiver := getCallee(call)
		if sc.receiver = getName(receiver); receiver == nil {
			sc.receiver = sc.newName("got")
			targets := sc.receiver + strings.Repeat(", _", max(sc.Calls[name].ResultCount-1, 0))
			sc.body.List[last] = &ast.AssignStmt{Lhs: []ast.Expr{ast.NewIdent(targets)}, Tok: token.DEFINE, Rhs: []ast.Expr{call}}
		}
	}
}

func isWriterLiteral(code string) bool {
	return code == bufferLiteral || strings.HasPrefix(code, "&"+helperPrefix+"Writer{")
}

// declareWriters gives a variable to each writer that a statement makes, outside a loop or a function.
func (sc *scenario) declareWriters(statement ast.Stmt) {
	if len(findAll[*ast.BlockStmt](statement)) > 0 {
		return
	}
	declared, value := getDeclaration(statement)
	replaceNodes(statement, func(c *astutil.Cursor) string {
		_, isCall := c.Node().(*ast.CallExpr)
		_, isAddress := c.Node().(*ast.UnaryExpr)
		if !isCall && !isAddress {
			return ""
		}
		code := sc.formatNode(c.Node())
		if !isWriterLiteral(code) {
			return ""
		} else if c.Node() == value {
			sc.writers = append(sc.writers, declared)
			return ""
		}
		name := sc.newName("output")
		sc.writers = append(sc.writers, name)
		sc.addStatement("%s := %s", name, code)
		return name
	})
}

// counterConversion matches a call on the variable of a loop, other than that of strconv.Itoa.
var counterConversion = regexp.MustCompile(`[^a]\(i\)`)

// peelLoop adds a loop without its last iteration, whose results are to be checked, and returns that iteration.
// If there is nothing to check, it adds nothing and returns the loop.
func (sc *scenario) peelLoop(loop *ast.RangeStmt) ast.Stmt {
	count, err := strconv.Atoi(sc.formatNode(loop.X))
	call := getCall(loop.Body.List[0])
	if err != nil || call == nil || len(loop.Body.List) > 1 {
		return loop
	}
	if name, _ := getCallee(call); sc.Calls[name].ResultCount+len(sc.Calls[name].Changed) == 0 {
		return loop
	}
	last := strconv.Itoa(count - 1)
	loop.X = ast.NewIdent(last)
	sc.addStatement("%s", sc.formatNode(loop))
	if loop.Key != nil && counterConversion.MatchString(sc.formatNode(call)) { // a constant would not wrap around
		sc.addStatement("i := %s", last)
	} else if loop.Key != nil {
		renameVariable(call, "i", last)
	}
	return loop.Body.List[0]
}

// addCall adds a call with checks of its results, and of the arguments that it writes to.
func (sc *scenario) addCall(call *ast.CallExpr, isLast bool) {
	name, receiver := getCallee(call)
	var buffers []string
	for _, index := range sc.Calls[name].Changed {
		if receiver != nil {
			index--
		}
		if index < 0 || index >= len(call.Args) || slices.Contains(sc.writers, getName(call.Args[index])) {
			continue
		}
		if code := sc.formatNode(call.Args[index]); !token.IsIdentifier(code) {
			call.Args[index] = ast.NewIdent(sc.newName("buffer"))
			sc.addStatement("%s := %s", getName(call.Args[index]), code)
		}
		buffers = append(buffers, getName(call.Args[index]))
	}
	switch code, count := sc.formatNode(call), sc.Calls[name].ResultCount; {
	case count == 0:
		sc.addStatement("%s", code)
	case isLast && sc.subject.hasOpaqueResult():
		sc.checkOpaqueResult(code)
	default:
		sc.addCheck(code, count, false)
	}
	for _, buffer := range buffers {
		sc.addCheck(buffer, 1, false)
	}
}

// checkOpaqueResult keeps the results of a call, so that the getters of the first can be called.
func (sc *scenario) checkOpaqueResult(call string) {
	results := sc.subject.Callee.Results
	names := []string{sc.newName("got")}
	for _, result := range results[1:] {
		names = append(names, sc.newName(nameResult(result)))
	}
	sc.addStatement("%s := %s", strings.Join(names, ", "), call)
	for _, name := range names[1:] {
		sc.addCheck(name, 1, false)
	}
	sc.checkValue(names[0], results[0].Type())
}

// checkValue checks a variable of type t through its exported parts and its getters.
func (sc *scenario) checkValue(name string, t types.Type) {
	getters := sc.subject.listGetters(t)
	if !isOpaque(t) {
		sc.addCheck(name, 1, true)
	}
	for _, getter := range getters {
		sc.addCheck(name+"."+getter.Name()+"()", getter.Signature().Results().Len(), true)
	}
}
