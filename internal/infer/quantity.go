package infer

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

var quantityField = &Rule{"quantity-field", "an exported field that is named as a cost, a precision or a size is not negative, unless the code or its documentation handles negative values"}

var (
	// sizeWords end the name of a field for which math.MaxInt may mean "no limit".
	sizeWords = []string{"size", "length", "count", "capacity", "depth", "width", "height"}
	// settingWords end the name of a field that callers set to a small constant.
	settingWords = []string{"cost", "precision", "fraction", "decimals", "digits", "places", "context", "indent", "padding", "margin", "spacing"}

	negativeValuePhrase = regexp.MustCompile(`(?i)\bnegative\b|(?:^|[\s(])-1\b|< ?0\b|(?:less than|below) (?:0|zero)\b`)
	negativeValueDenial = regexp.MustCompile(`(?i)(?:\bnon-? ?|(?:not|never|n't) (?:be )?)(?:negative|less than|below)`)
)

// constrainQuantityFields keeps the quantities in the struct arguments within the range that callers use.
// Summaries do not show these uses, since they are mostly in loops.
func (p *preconditionFinder) constrainQuantityFields(index *PackageIndex) {
	c := p.callable
	for i, x := range c.InputTerms() {
		owner, isStruct := b.Pointee(c.InputTypes[i]).Underlying().(*types.Struct)
		if !isStruct {
			continue
		}
		if b.IsPointer(c.InputTypes[i]) {
			x = b.New(b.Deref, b.Type{}, x)
		}
		for j, field := range slices.Collect(owner.Fields()) {
			// A field with a tag is decoded from untrusted data.
			if field.Exported() && owner.Tag(j) == "" && types.Identical(field.Type(), types.Typ[types.Int]) {
				p.constrainQuantityField(index, field.Origin(), b.Labelled(b.Field, b.IntType, field.Name(), x))
			}
		}
	}
}

// constrainQuantityField limits the subject x, which selects field, if its name is that of a quantity.
func (p *preconditionFinder) constrainQuantityField(index *PackageIndex, field *types.Var, x *b.Term) {
	words := splitWords(field.Name())
	if len(words) == 0 {
		return
	}
	noun := words[len(words)-1]
	isSetting := isOneOf(noun, settingWords...)
	if !isSetting && !isOneOf(noun, sizeWords...) || !p.scope.CanSet(x) {
		return
	}
	src := funcSet{index.pkg.Info, index.ListReachable(p.callable.Func)}
	if !src.usesField(field) || index.mayBeNegative(field) {
		return
	}
	var low, high *b.Term
	isDocumented := mentionsName(p.callable.Doc, field.Name()) && describesNegativeValue(p.callable.Doc)
	if !isDocumented && !src.testsForNegative(field) && !p.isTestedBelowConstant(x) {
		low = b.Int(0)
	}
	if isSetting {
		high = b.Int(math.MaxInt32)
	}
	p.addRange(quantityField.Explainf(field.Pos(), "%s is named as a quantity, and the package never makes it negative", field.Name()), x, low, high)
}

// testsForNegative reports whether src has a branch for the values of field below a constant. "field > 0" only tells zero from the rest.
func (src funcSet) testsForNegative(field *types.Var) bool {
	return slices.ContainsFunc(src.operations(token.LSS, token.LEQ, token.GEQ), func(o operation) bool {
		return isNode[*ast.SelectorExpr](o.x) && src.refersTo(o.x, field) && src.constantValue(o.y) != nil
	})
}

// isTestedBelowConstant reports whether the summary has "x < constant", which includes tests of a copy of x in a variable or a callee.
func (p *preconditionFinder) isTestedBelowConstant(x *b.Term) bool {
	return slices.ContainsFunc(p.summary.Boundaries, func(boundary b.Boundary) bool {
		cond, _ := b.StripNegation(boundary.Cond)
		return boundary.Shape == b.Comparison && cond.Op == b.Lss && cond.Args[0].Is(x) && cond.Args[1].Op == b.Const
	})
}

// describesNegativeValue reports whether doc mentions negative values, other than to exclude them.
func describesNegativeValue(doc string) bool {
	doc = normalizeProse([]string{doc})
	return negativeValuePhrase.MatchString(doc) && !negativeValueDenial.MatchString(doc)
}

// mayBeNegative reports whether the package subtracts from field, sets it to or compares it with a negative constant,
// or describes negative values in its comment.
func (index *PackageIndex) mayBeNegative(field *types.Var) bool {
	src := funcSet{info: index.pkg.Info}
	isNegative := func(e ast.Expr) bool {
		value := src.constantValue(e)
		return value != nil && value.Kind() == constant.Int && constant.Sign(value) < 0
	}
	allowsNegative := func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.IncDecStmt:
			return node.Tok == token.DEC && src.refersTo(node.X, field)
		case *ast.AssignStmt:
			return (node.Tok == token.SUB_ASSIGN || isNegative(node.Rhs[0])) && src.refersTo(node.Lhs[0], field)
		case *ast.KeyValueExpr:
			return isNegative(node.Value) && src.refersTo(node.Key, field)
		case *ast.BinaryExpr:
			isComparison := node.Op.Precedence() == token.EQL.Precedence()
			return isComparison && (isNegative(node.Y) && src.refersTo(node.X, field) || isNegative(node.X) && src.refersTo(node.Y, field))
		case *ast.SwitchStmt:
			return src.refersTo(node.Tag, field) && slices.ContainsFunc(node.Body.List, func(clause ast.Stmt) bool {
				return slices.ContainsFunc(clause.(*ast.CaseClause).List, isNegative)
			})
		case *ast.Field:
			declaresField := slices.ContainsFunc(node.Names, func(name *ast.Ident) bool { return src.info.Defs[name] == field })
			return declaresField && describesNegativeValue(node.Doc.Text()+node.Comment.Text())
		}
		return false
	}
	for _, file := range index.pkg.Files {
		for node := range ast.Preorder(file.Syntax) {
			if !file.Test && allowsNegative(node) {
				return true
			}
		}
	}
	return false
}

// convertsToUnsigned reports whether cond compares x after a conversion to an unsigned type, which hides its sign.
func convertsToUnsigned(cond, x *b.Term) bool {
	return cond.Find(func(t *b.Term) bool { return t.Op == b.Convert && t.Type.Kind == b.UnsignedKind && t.Args[0].Is(x) }) != nil
}
