package monitor

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// addImplicitReads adds the fields and methods that node uses without naming them: by a comparison, a conversion or a map lookup.
func (f *footprint) addImplicitReads(s scope, node ast.Node) {
	assign := func(values []ast.Expr, getTargetType func(index int) types.Type) {
		var valueTypes []types.Type
		for _, value := range values {
			if tuple, ok := s.info.TypeOf(value).(*types.Tuple); ok {
				for v := range tuple.Variables() {
					valueTypes = append(valueTypes, v.Type())
				}
			} else {
				valueTypes = append(valueTypes, s.info.TypeOf(value))
			}
		}
		for i, t := range valueTypes {
			f.addConversion(t, getTargetType(i))
		}
	}
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if node.Op == token.EQL || node.Op == token.NEQ {
			f.readWholeValue(s.info.TypeOf(node.X), false)
		}
	case *ast.SwitchStmt:
		if node.Tag != nil {
			f.readWholeValue(s.info.TypeOf(node.Tag), false)
		}
	case *ast.IndexExpr:
		f.readWholeValue(s.info.TypeOf(node.Index), false)
	case *ast.AssignStmt:
		assign(node.Rhs, func(i int) types.Type { return s.info.TypeOf(node.Lhs[min(i, len(node.Lhs)-1)]) })
	case *ast.ValueSpec:
		assign(node.Values, func(i int) types.Type { return s.info.TypeOf(node.Names[min(i, len(node.Names)-1)]) })
	case *ast.ReturnStmt:
		if s.signature != nil && s.signature.Results().Len() > 0 {
			results := s.signature.Results()
			assign(node.Results, func(i int) types.Type { return results.At(min(i, results.Len()-1)).Type() })
		}
	case *ast.CallExpr:
		assign(node.Args, func(i int) types.Type { return getParameterType(s.info, node, i) })
	case *ast.CompositeLit:
		for i, element := range node.Elts {
			target := getElementType(s.info.TypeOf(node), i)
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				element = pair.Value
				if key, ok := pair.Key.(*ast.Ident); ok && isField(s.info.Uses[key]) {
					target = s.info.Uses[key].Type()
				}
			}
			f.addConversion(s.info.TypeOf(element), target)
		}
	}
}

func isField(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.IsField()
}

// getParameterType returns the type to which a call or a conversion converts an argument, or nil.
func getParameterType(info *types.Info, call *ast.CallExpr, index int) types.Type {
	callee := info.Types[call.Fun]
	if callee.IsType() || callee.Type == nil {
		return callee.Type
	}
	signature, ok := boundaries.Core(callee.Type).(*types.Signature)
	if !ok || signature.Params().Len() == 0 {
		return nil
	}
	last := signature.Params().Len() - 1
	t := signature.Params().At(min(index, last)).Type()
	if signature.Variadic() && index >= last && !call.Ellipsis.IsValid() {
		return gotype.Scalar(t)
	}
	return t
}

// getElementType returns the type of an element of a composite literal of type t, or nil.
func getElementType(t types.Type, index int) types.Type {
	if t == nil {
		return nil
	}
	switch t := boundaries.Core(dereference(t)).(type) {
	case *types.Struct:
		if index < t.NumFields() {
			return t.Field(index).Type()
		}
	case interface{ Elem() types.Type }:
		return t.Elem()
	}
	return nil
}

func (f *footprint) addConversion(from, to types.Type) {
	if from == nil || to == nil || types.Identical(from, to) {
		return
	}
	target, isInterface := to.Underlying().(*types.Interface)
	switch {
	case isInterface && target.NumMethods() == 0: // for reflection
		f.readWholeValue(from, true)
	case isInterface:
		f.addDynamicType(from)
	default: // a field may be read under the name of the other type
		f.readWholeValue(dereference(from), false)
	}
}

// addTypeArguments adds what generic code can do with its type arguments: compare them, and call their methods.
func (f *footprint) addTypeArguments(arguments *types.TypeList) {
	for argument := range arguments.Types() {
		f.addDynamicType(argument)
		f.readWholeValue(argument, false)
	}
}

func (f *footprint) addDynamicType(t types.Type) {
	if name := boundaries.NameOf(t); f.isOwnType(name) {
		f.dynamicTypes[qualifyName(name)] = name
	}
}

// readWholeValue adds every field of a t. If isReflected is set, that includes what it refers to, and their methods may be called.
func (f *footprint) readWholeValue(t types.Type, isReflected bool) {
	if t == nil {
		return
	}
	readFields := func(t types.Type) {
		if fields, ok := t.Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				f.readFields[formatFieldKey(t, field)] = true
			}
		}
		if isReflected {
			f.addDynamicType(t)
		}
	}
	if isReflected {
		for part := range gotype.Parts(t) {
			readFields(part)
		}
		return
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		f.readWholeValue(u.Elem(), false)
	case *types.Struct:
		readFields(t)
		for field := range u.Fields() {
			f.readWholeValue(field.Type(), false)
		}
	}
}

func isCapacityBuiltin(info *types.Info, x ast.Expr) bool {
	id, _ := x.(*ast.Ident)
	return info.Uses[id] == types.Universe.Lookup("cap")
}
