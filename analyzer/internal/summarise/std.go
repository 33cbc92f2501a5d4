package summarise

import (
	"go/types"
	"strings"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// The standard library is not analysed. The few functions that carry
// boundaries are described here; the results of all others are unknown.

// callStd returns the leading results of a call, or none.
func (f *frame) callStd(fn *types.Func, site callSite) []*b.Term {
	var pkg string
	if fn.Pkg() != nil {
		pkg = fn.Pkg().Path()
	}
	name := fn.Name()
	args := site.args
	method := fn.Signature().Recv() != nil
	model := f.classify(fn).model
	f.stdContracts(fn, args)
	f.noteFormat(fn, args)
	results := f.callHTTP(fn, site)
	switch {
	case results != nil:
	case model == stdlib.Lock:
		f.out.Locks = true
	case model == stdlib.Unlock:
		f.out.Unlocks = true
	case model == stdlib.Exit && !site.later:
		f.dead = true
	case f.classify(fn).panics:
		f.recordLogPanic(fn, site)
	case pkg == "encoding/binary" && method:
		results = f.byteOrder(fn, args)
	case strings.HasPrefix(pkg, "encoding/json"):
		results = f.callJSON(model, args)
	case pkg == "uuid":
		results = f.callUUID(model, site)
	case mayStream(pkg, name, method):
		results = f.stream(name, method, args)
	case method && len(args) == 1 && (name == "Len" || name == "Load") && site.results.Len() == 1:
		// A generator can call these as it would read a field.
		if kind := f.kind(site.results.At(0).Type()); kind.Integer() {
			results = one(b.Labelled(b.Field, kind, name+"()", b.New(b.Deref, b.Type{}, args[0])))
			if results[0].Root() == nil {
				results = nil
			}
		}
	case pkg == "time" && method:
		results = convertDuration(fn, args[0])
	case method || len(args) == 0:
	case pkg == "strings" || pkg == "bytes":
		f.noteTokens(fn, args)
		results = f.callText(model, args)
		results = results[:min(len(results), site.results.Len())] // TrimPrefix lacks the second result of CutPrefix
	case model == stdlib.WideProduct:
		results = []*b.Term{b.Opaque(args[0].Type, sources(pkg, args[0].Type, args)...), b.New(b.Mul, args[0].Type, args[0], args[1])}
	case pkg == "math/bits":
		results = countBits(model, args[0])
	default:
		results = f.callGeneral(model, args)
	}
	if results == nil {
		f.stdWrites(fn, args)
	}
	for i := len(results); i < site.results.Len(); i++ {
		kind := f.kind(site.results.At(i).Type())
		results = append(results, b.Opaque(kind, sources(pkg, kind, args)...))
	}
	return results
}

// mayStream reports whether a std function may make a reader or read from one.
func mayStream(pkg, name string, method bool) bool {
	switch {
	case pkg == "io", pkg == "bufio", pkg == "encoding/binary":
		return true
	case method:
		return strings.HasPrefix(name, "Read")
	}
	return (pkg == "bytes" || pkg == "strings") && strings.HasPrefix(name, "New")
}

// sources returns the arguments that a result of a std function may grow with.
// The text of a number is short however large the number is, and must not make
// it look like an amount of work.
func sources(pkg string, result b.Type, args []*b.Term) []*b.Term {
	if pkg == "math/big" && result.Kind == b.OtherKind || result.Kind == b.BoolKind {
		return args
	}
	var kept []*b.Term
	if !result.Number() || pkg == "strconv" { // a position or a count is no value of a part
		kept = b.ListHTTPParts(args...)
	}
	for _, arg := range args {
		for _, x := range arg.Subjects() {
			if !x.Type.Number() || result.Number() && arg.Type.Number() {
				kept = append(kept, x)
			}
		}
	}
	return kept
}

func one(t *b.Term) []*b.Term { return []*b.Term{t} }

// test notes cond as a boundary, and returns it.
func (f *frame) test(cond *b.Term, operands ...*b.Term) []*b.Term {
	for _, x := range operands {
		f.compared(b.Compared, x)
		if x.Type.Sequence() {
			f.compared(b.Compared, b.Length(x))
		}
	}
	f.boundary(b.Comparison, cond)
	return one(f.contents(cond))
}

func (f *frame) threeWay(x, y *b.Term) []*b.Term {
	equal := f.test(b.Equal(x, y), x, y)[0]
	return one(b.Select(equal, b.Int(0), b.Select(f.contents(b.Less(x, y)), b.Int(-1), b.Int(1))))
}

func countBits(model stdlib.Model, x *b.Term) []*b.Term {
	switch model {
	case stdlib.BitLength:
		return one(b.New(b.BitLen, b.IntType, x))
	case stdlib.LeadingZeros:
		return one(b.New(b.Sub, b.IntType, b.Int(int64(x.Type.Width)), b.New(b.BitLen, b.IntType, x)))
	case stdlib.TrailingZeros:
		return one(b.New(b.TrailingZeros, b.IntType, x))
	case stdlib.OnesCount:
		return one(b.New(b.OnesCount, b.IntType, x))
	}
	return nil
}

// convertDuration handles the methods that give a time.Duration in a unit.
func convertDuration(fn *types.Func, duration *b.Term) []*b.Term {
	unit, found := stdlib.DurationUnits["time."+b.FuncName(fn)]
	switch {
	case !found || duration.Type != b.IntType:
		return nil
	case b.TypeOf(fn.Signature().Results().At(0).Type()).Integer():
		return one(b.New(b.Quo, b.IntType, duration, b.Int(int64(unit))))
	}
	return one(b.New(b.Quo, b.FloatType, b.New(b.Convert, b.FloatType, duration), b.Float(float64(unit))))
}

func (f *frame) callGeneral(model stdlib.Model, args []*b.Term) []*b.Term {
	x, y := args[0], args[len(args)-1]
	switch model {
	case stdlib.NewError:
		return one(b.Labelled(b.NonNil, b.Type{}, b.Message(x)))
	case stdlib.FormatError, stdlib.FormatText:
		longest := b.FindLongestLiteral(b.Message(x))
		if model == stdlib.FormatError {
			return one(b.Labelled(b.NonNil, b.Type{}, longest))
		}
		return one(b.Labelled(b.NonNil, b.StringType, longest))
	case stdlib.Compare:
		return f.threeWay(x, y)
	case stdlib.Less:
		return f.test(b.Less(x, y), x, y)
	case stdlib.Equal:
		return f.test(b.Equal(x, y), x, y)
	case stdlib.TestEquality:
		f.test(b.Equal(x, y), x, y)
	case stdlib.SearchElement:
		f.test(b.Equal(b.New(b.Elem, y.Type, x, b.New(b.Loop, b.IntType, b.Int(0))), y), y)
	case stdlib.IsSorted:
		return f.test(b.New(b.IsSorted, b.BoolType, x))
	case stdlib.CloneSlice:
		return one(f.copyOf(x, x.Type))
	case stdlib.FloatBits:
		return one(b.New(b.FloatBits, b.Type{Kind: b.UnsignedKind, Width: x.Type.Width}, x))
	case stdlib.Abs:
		return one(b.Select(b.Less(x, b.Float(0)), b.New(b.Sub, x.Type, b.Float(0), x), x))
	case stdlib.Round:
		return one(x) // off by less than one, which neighbours of the edge make up for
	case stdlib.Min, stdlib.Max:
		return one(f.extreme(args, model == stdlib.Max))
	case stdlib.DecodeRune:
		return one(f.read(b.New(b.Elem, b.RuneType, x, b.Int(0))))
	case stdlib.CountRunes:
		return one(b.Length(x))
	}
	return nil
}
