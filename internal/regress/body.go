package regress

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// statements returns the body of the saved test. It still names package prop,
// in which the methods of T have become functions.
func (c *check) statements(inputs string, generated map[string]string) (string, error) {
	r, err := c.parseReproducer(inputs)
	if err != nil {
		return "", err
	}
	e := &editor{source: c.source}
	body := c.inlineDraws(e, r)
	for _, stmt := range find[*ast.ExprStmt](c.body) {
		if call, ok := stmt.X.(*ast.CallExpr); ok && c.onlySteers(call) {
			e.remove(stmt)
		}
	}
	for _, call := range find[*ast.CallExpr](c.body) {
		if name := selects(call.Fun, c.t); helperNames[name] != "" {
			e.replace(&ast.BadExpr{From: call.Pos(), To: call.Lparen + 1}, fmt.Sprintf("%s.%s(%s, ", c.prop, helperNames[name], c.t))
		}
	}
	if c.calls {
		return c.sequence(e, body, r)
	}
	setup := c.inputs(e, r, generated)
	return setup + textOf(e, body), nil
}

// helperNames maps the methods of prop.T to the helpers that stand for them.
var helperNames = map[string]string{
	"Equal": "Equal", "Close": "Close", "True": "True", "NoError": "NoError", "Assume": "Assume",
	"Consume": "ConsumeAll", "Feedback": "Discard", "CheckIterator": "CheckIterator", "CheckCallback": "CheckCallback", "CheckNumbers": "CheckNumbers",
	"Agree": "Agree", "AgreeUnordered": "AgreeUnordered", "CanObserve": "CanObserve", "FollowClock": "FollowClock", "Similar": "Similar",
}

// onlySteers reports whether call matters only to the search or to its report.
func (c *check) onlySteers(call *ast.CallExpr) bool {
	isTolerance := types.ExprString(call.Fun) == c.t+".Source().MayPanic"
	return isTolerance || slices.Contains([]string{"Note", "NoteResult", "Without", "Drain", "Focus", "Reload", "SpreadKeys", "ExplainRandomness"}, selects(call.Fun, c.t))
}

func textOf(e *editor, body ast.Node) string {
	if body.End() <= body.Pos() {
		return ""
	}
	return strings.TrimSpace(e.text(body)) + "\n"
}

// inlineDraws puts literals in place of the property's draws. It returns the
// part of the body up to the first draw that the case did not get to.
func (c *check) inlineDraws(e *editor, r *reproducer) ast.Node {
	body := &ast.BadStmt{From: c.body.Lbrace + 1, To: c.body.Rbrace}
	for i, call := range c.draws() {
		value := r.notes[drawnPrefix+strconv.Itoa(i)]
		if value == nil {
			holder := slices.IndexFunc(c.body.List, func(stmt ast.Stmt) bool { return call.End() <= stmt.End() })
			body.To = c.body.List[holder].Pos()
			break
		}
		if selects(call.Fun, c.prop) != "NewReader" {
			e.replace(call, r.text(value))
			continue
		}
		// The data may come from the code under test, so only the manner of reading is fixed.
		var manner string
		for _, field := range find[*ast.CompositeLit](value)[0].Elts {
			if text := r.text(field); !strings.HasPrefix(text, "Data:") {
				manner += text + ", "
			}
		}
		e.replace(&ast.BadExpr{From: call.Pos(), To: call.Args[1].Pos()}, fmt.Sprintf("&%s.Reader{%sData: ", c.prop, manner))
		e.replace(&ast.BadExpr{From: call.Rparen, To: call.End()}, "}")
	}
	return body
}

// inputs returns what declares the case. The fields of an argument struct become
// variables, unless the property needs the whole case or copies of it.
func (c *check) inputs(e *editor, r *reproducer, generated map[string]string) string {
	setup := r.join(r.statements, "")
	uses := 0
	for _, id := range find[*ast.Ident](c.body) {
		if id.Name == c.in {
			uses++
		}
	}
	fields := slices.DeleteFunc(find[*ast.SelectorExpr](c.body), func(x *ast.SelectorExpr) bool { return selects(x, c.in) == "" })
	// The report has one variable, in, for a case that it does not take apart.
	whole := slices.ContainsFunc(r.statements, func(stmt ast.Stmt) bool { return slices.Contains(declared(stmt), "in") }) && generated[c.caseType] == ""
	if !whole && uses == len(fields) {
		for _, x := range fields {
			e.replace(x, x.Sel.Name)
		}
		return setup
	}
	for _, call := range find[*ast.CallExpr](c.body) {
		if selects(call.Fun, c.prop) == "Again" {
			e.replace(call, "newCase()")
		}
	}
	typ, declaration, value := c.caseType, "", "in"
	if definition := generated[c.caseType]; definition != "" {
		typ, declaration = "args", "type args "+definition+"\n"
	}
	if !whole {
		var names []string
		for _, stmt := range r.statements {
			names = append(names, declared(stmt)...)
		}
		value = typ + "{"
		for _, name := range c.fieldsOf(generated[c.caseType]) {
			if slices.Contains(names, name) {
				value += name + ": " + name + ", "
			}
		}
		value += "}"
	}
	return fmt.Sprintf("%snewCase := func() %s {\n%sreturn %s\n}\n%s := newCase()\n", declaration, typ, setup, value, c.in)
}

// fieldsOf returns the fields of the case's type: from its definition if that is
// generated, and otherwise from the property's file.
func (c *check) fieldsOf(definition string) (names []string) {
	var root ast.Node = &ast.BadExpr{}
	if x, err := parser.ParseExpr(definition); err == nil {
		root = x
	}
	for _, spec := range find[*ast.TypeSpec](c.file) {
		if spec.Name.Name == c.caseType {
			root = spec.Type
		}
	}
	if fields, ok := root.(*ast.StructType); ok {
		for _, field := range fields.Fields.List {
			for _, name := range field.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// sequence returns the calls of the reproducer, made through the hooks that the property attaches.
func (c *check) sequence(e *editor, body ast.Node, r *reproducer) (string, error) {
	if len(c.body.List) == 0 {
		return r.join(r.statements, ""), nil
	}
	receiver, made := r.receiver()
	if made < 0 {
		return "", errors.New("its calls have no receiver")
	}
	hooks, after := map[string]*ast.FuncType{}, ""
	for _, stmt := range find[*ast.ExprStmt](c.body) {
		call, ok := stmt.X.(*ast.CallExpr)
		if !ok || !slices.Contains([]string{"On", "After", "Observe"}, selects(call.Fun, c.t)) {
			continue
		}
		hook, name := call.Args[len(call.Args)-1], "check"+strings.Repeat("_", strings.Count(after, "\n"))
		if len(call.Args) == 1 {
			after += name + "()\n"
		} else {
			method, _ := strconv.Unquote(e.text(call.Args[0]))
			if !slices.ContainsFunc(r.statements[made+1:], func(stmt ast.Stmt) bool { return strings.Contains(r.text(stmt), receiver+"."+method+"(") }) {
				e.remove(stmt)
				continue
			}
			name, hooks[method] = "on"+method, nil
			if literal, ok := hook.(*ast.FuncLit); ok {
				hooks[method] = literal.Type
			}
		}
		e.replace(&ast.BadExpr{From: call.Pos(), To: hook.Pos()}, name+" := ")
		e.replace(&ast.BadExpr{From: hook.End(), To: call.End()}, "")
	}
	for _, stmt := range r.statements[made+1:] {
		for _, call := range find[*ast.CallExpr](stmt) {
			method := selects(call.Fun, receiver)
			hook, ok := hooks[method]
			if ok && hook != nil && hook.Params.NumFields() == 0 {
				r.replace(call, "on"+method+"()")
			} else if ok {
				r.replace(call.Fun, "on"+method)
				if call.Ellipsis.IsValid() {
					r.replace(&ast.BadExpr{From: call.Ellipsis, To: call.Ellipsis + token.Pos(len("..."))}, "")
				}
			}
		}
	}
	// The property's name for the receiver becomes the only one, so that its hooks follow an immutable value.
	for _, stmt := range r.statements {
		for _, id := range find[*ast.Ident](stmt) {
			if id.Name == receiver && c.in != "_" {
				r.replace(id, c.in)
			}
		}
	}
	return r.join(r.statements[:made+1], "") + textOf(e, body) + "\n" + after + r.join(r.statements[made+1:], after), nil
}
