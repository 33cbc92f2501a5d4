package summarise

import (
	"go/types"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// callText handles the functions that strings and bytes share.
func (f *frame) callText(model stdlib.Model, args []*b.Term) []*b.Term {
	x, y := args[0], args[len(args)-1]
	switch model {
	case stdlib.EqualBytes, stdlib.Equal:
		return f.test(b.Equal(x, y), x, y)
	case stdlib.Compare:
		return f.threeWay(x, y)
	case stdlib.HasPrefix:
		return f.test(b.New(b.HasPrefix, b.BoolType, x, y), x)
	case stdlib.HasSuffix:
		return f.test(b.New(b.HasSuffix, b.BoolType, x, y), x)
	case stdlib.ContainsText:
		return f.test(b.New(b.Contains, b.BoolType, x, y), x)
	case stdlib.CutPrefix:
		found := f.test(b.New(b.HasPrefix, b.BoolType, x, y), x)[0]
		return []*b.Term{b.Select(found, b.New(b.Slice, x.Type, x, b.Length(y), b.Length(x)), x), found}
	case stdlib.CutSuffix:
		found := f.test(b.New(b.HasSuffix, b.BoolType, x, y), x)[0]
		return []*b.Term{b.Select(found, b.New(b.Slice, x.Type, x, b.Int(0), b.New(b.Sub, b.IntType, b.Length(x), b.Length(y))), x), found}
	case stdlib.NormalizeText:
		// Close enough: the text that is looked for is its own normal form.
		if x.Type.Kind == b.SliceKind {
			return one(f.copyOf(x, x.Type))
		}
		return one(x)
	}
	return nil
}

// noteTokens notes the constant text that a function of strings or bytes looks for.
func (f *frame) noteTokens(fn *types.Func, args []*b.Term) {
	first, last := args[0], args[len(args)-1]
	settled := first.Op == b.Const && last.Op == b.Const && !b.Opaque(b.Type{}, args...).Has(b.HasInput)
	if settled || stdlib.ConcatenatesText.Contains(fn.Pkg().Path(), fn.Name()) {
		return
	}
	for _, arg := range args {
		arg = f.contents(arg).AsText()
		switch {
		case arg.Op != b.Const:
		case arg.Type == b.ByteType || arg.Type == b.RuneType:
			f.token(b.Token(b.Equal(b.Opaque(arg.Type), arg)))
		case stdlib.TakesCharacterSet.Contains(fn.Pkg().Path(), fn.Name()) || arg == first:
			for _, r := range arg.Text {
				f.token(string(r))
			}
		default:
			f.token(arg.Text)
		}
	}
}
