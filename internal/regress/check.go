package regress

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/harness"
)

// A check is the source of one call of prop.Check or prop.CheckCalls.
type check struct {
	source []byte
	file   *ast.File
	prop   string // the name of the package

	calls     bool           // it is CheckCalls
	onlyCalls bool           // it is NoCrash
	body      *ast.BlockStmt // of the property; empty if there is none
	t, in     string         // its parameters
	caseType  string
}

func findCheck(source []byte, function string, index int, propPath string) (*check, error) {
	file, err := parse(source)
	if err != nil {
		return nil, err
	}
	c := &check{source: source, file: file, prop: harness.ImportName(file, propPath), t: "t", in: "_", body: &ast.BlockStmt{}}
	functions := map[string]*ast.FuncDecl{}
	for _, fn := range find[*ast.FuncDecl](file) {
		if fn.Recv == nil {
			functions[fn.Name.Name] = fn
		}
	}
	calls := slices.DeleteFunc(find[*ast.CallExpr](functions[function]), func(call *ast.CallExpr) bool {
		name := selects(call.Fun, c.prop)
		return !strings.HasPrefix(name, "Check") && name != "NoCrash" || len(call.Args) < 3
	})
	if len(calls) == 0 {
		return nil, fmt.Errorf("%s does not call prop.Check itself", function)
	}
	call := calls[min(index, len(calls)-1)]
	if c.onlyCalls = selects(call.Fun, c.prop) == "NoCrash"; c.onlyCalls {
		return c, nil
	}
	c.calls = selects(call.Fun, c.prop) == "CheckCalls"
	property, _ := call.Args[2].(*ast.FuncLit)
	if id, ok := call.Args[2].(*ast.Ident); ok && id.Name == "nil" {
		return c, nil
	} else if ok && functions[id.Name] != nil {
		property = &ast.FuncLit{Type: functions[id.Name].Type, Body: functions[id.Name].Body}
	}
	if property == nil || len(property.Type.Params.List) != 2 {
		return nil, errors.New("its property is not a function in the same file")
	}
	c.body, c.caseType = property.Body, types.ExprString(property.Type.Params.List[1].Type)
	for i, name := range []*string{&c.t, &c.in} {
		if names := property.Type.Params.List[i].Names; len(names) > 0 && names[0].Name != "_" {
			*name = names[0].Name
		}
	}
	return c, nil
}

// draws returns the calls by which the property draws more values.
func (c *check) draws() (calls []*ast.CallExpr) {
	ast.Inspect(c.body, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		first, ok := call.Args[0].(*ast.CallExpr)
		if ok = ok && selects(first.Fun, c.t) == "Source"; ok {
			calls = append(calls, call)
		}
		return !ok
	})
	return calls
}
