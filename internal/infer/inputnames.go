package infer

import (
	"cmp"
	"go/types"
	"regexp"
	"slices"

	b "github.com/randgen/randgen/boundaries"
)

// What the names of functions and parameters suggest.
var (
	parserName = regexp.MustCompile(`^(?i:parse|decode|unmarshal|read|scan|sniff|detect|is|has|valid|match|lex|tokeni[sz]e|unpack|unescape|unquote|extract|looks|check|split|identify|guess)([^a-z]|ate|$)`)
	outputName = regexp.MustCompile(`^(dst|dest|out|into|target)`)
	edgeNames  = regexp.MustCompile(`^(u v|v w|s t|from to|src dst|src dest|source target|parent child)$`)
	// sizeName is that of a size if it is used as one, and extentName however it is used.
	sizeName   = regexp.MustCompile(`(?i)^([nkwh]|.*(size|cap|capacity|len|length|limit|count|width|height|rows|cols|columns|window|workers|depth|degree|order|shards|buckets|slots|entries|items|decimals|digits|places|quantity|retries|attempts|concurrency|parallelism|threads|replicas|perpage)|(max|num).*)$`)
	extentName = regexp.MustCompile(`(?i)^(lim|limit|len|.*(size|length|width|height|capacity))$`)
	countName  = regexp.MustCompile(`^(n|len|(?i:.*(length|size|count))|.*Len|(n|num)\p{Lu}.*)$`)
	widthName  = regexp.MustCompile(`(?i)(width|padding|indent|precision|digits|places|workers)$`)
)

// isParser reports whether c must cope with any data.
func isParser(c *Callable) bool { return c.canRejectInput() || parserName.MatchString(c.Object.Name()) }

// hasInputName reports whether x is an input of c whose name matches.
func (c *Callable) hasInputName(x *b.Term, names *regexp.Regexp) bool {
	return x.Op == b.Input && names.MatchString(c.Inputs[x.Bits].Name())
}

func (c *Callable) isReceiverField(x *b.Term) bool {
	return x.Op == b.Field && x.Root().Bits == 0 && c.IsMethod()
}

// isCount reports whether x is named as the number of elements in use of the slice before it.
func (c *Callable) isCount(x *b.Term) bool {
	if !c.hasInputName(x, countName) || x.Bits == 0 || !b.Is[*types.Slice](c.InputTypes[x.Bits-1]) {
		return false
	}
	// Top(list, n) asks for at most n, and there may be fewer.
	return !slices.ContainsFunc(c.Results, func(v *types.Var) bool { return types.Identical(v.Type(), c.InputTypes[x.Bits-1]) })
}

// isVertex reports whether x is named as an end of an edge or a path.
func (c *Callable) isVertex(x *b.Term) bool {
	i := int(x.Bits)
	return x.Op == b.Input && (c.startsEdge(i) || i > 0 && c.startsEdge(i-1))
}

// startsEdge reports whether input i and the next are named as the ends of an edge.
func (c *Callable) startsEdge(i int) bool {
	return i+1 < len(c.Inputs) && edgeNames.MatchString(c.Inputs[i].Name()+" "+c.Inputs[i+1].Name()) && types.Identical(c.InputTypes[i], c.InputTypes[i+1])
}

var (
	storedSize  = &Rule{"stored-size", "a size that a constructor stores for the methods is positive"}
	storedWidth = &Rule{"stored-width", "a width or a precision that is stored may size anything, and is kept small"}
)

// iterationsPerWidth is the work that is assumed for each unit of a stored width.
const iterationsPerWidth = 256

// findStoredNumbers returns what the names of numbers say that c stores, where no summary follows them.
func findStoredNumbers(c *Callable, summary *b.Summary) []impliedUse {
	made := cmp.Or(c.ConstructorOf, c.MethodOf)
	hasState := c.isConstructor() && len(made.Methods) > 0 && made.IsStateful
	var sizes, widths []impliedUse
	for i, x := range c.InputTerms() {
		if !x.Type.Integer() {
			continue
		}
		input := b.Inputs(c.Object)[i]
		if hasState && sizeName.MatchString(input.Name()) {
			evidence := storedSize.Explainf(input.Pos(), "%s is named as a size, and methods change the result", input.Name())
			sizes = append(sizes, impliedUse{b.Use{Kind: b.Divides, Term: x}, evidence})
		}
		isStored := c.ConstructorOf != nil || slices.ContainsFunc(summary.Writes, func(w b.Write) bool { return w.Value.Mentions(x) })
		if isStored && widthName.MatchString(input.Name()) {
			evidence := storedWidth.Explainf(input.Pos(), "%s is named as a width, and is stored", input.Name())
			widths = append(widths, impliedUse{b.Use{Kind: b.Iterates, Term: multiply(x, iterationsPerWidth), PathCondition: summary.Accepts}, evidence})
		}
	}
	return slices.Concat(sizes, widths)
}

// multiply returns x*factor as an int.
func multiply(x *b.Term, factor int64) *b.Term {
	return b.New(b.Mul, b.IntType, b.New(b.Convert, b.IntType, x), b.Int(factor))
}
