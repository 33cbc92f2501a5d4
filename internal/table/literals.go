package table

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/randgen/randgen/boundaries"
)

// This file turns the literals of a reproducer into those that a person would write.

const bufferLiteral = "new(bytes.Buffer)"

var (
	// The quoted strings in these keep the rest from matching inside one.
	plainReader = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|&prop\.Reader\{(?:Data: ((?:"(?:[^"\\]|\\.)*"|[^:"{}]|\{[^{}]*\})*))?\}`)
	plainWriter = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|&prop\.Writer\{\}`)
	comparison  = regexp.MustCompile(`\(a (u?int\d*|string|float\d+), b \w+\) \w+ \{ return prop\.Compare\(`)
)

// useStandardLibrary replaces what code uses of the runtime by its equivalent in the standard library, where there is one.
func (s *subject) useStandardLibrary(code string) string {
	code = comparison.ReplaceAllStringFunc(code, func(match string) string { return strings.Replace(match, "prop.", "cmp.", 1) })
	for _, f := range s.Funcs {
		for _, input := range boundaries.Inputs(f.Object) {
			if types.IsInterface(input.Type()) && findMethod(input.Type(), "Close") != nil {
				return code
			}
		}
	}
	code = plainWriter.ReplaceAllStringFunc(code, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return bufferLiteral
	})
	return plainReader.ReplaceAllStringFunc(code, func(match string) string {
		if match[0] == '"' {
			return match
		}
		data := plainReader.FindStringSubmatch(match)[1]
		if text, isText := strings.CutPrefix(data, "[]byte("); isText {
			return "strings.NewReader(" + text
		} else if data == "" || data == "[]byte{}" {
			return `strings.NewReader("")`
		}
		return "bytes.NewReader(" + data + ")"
	})
}

// nameConstants replaces conversions such as Kind(3) in root by the constants that have those values.
func (r *run) nameConstants(parsed source, root ast.Node) {
	replaceNodes(root, func(c *astutil.Cursor) string {
		conversion, ok := c.Node().(*ast.CallExpr)
		if !ok || len(conversion.Args) != 1 {
			return ""
		}
		_, isOperand := c.Parent().(*ast.SelectorExpr)
		if parsed.formatNode(conversion.Fun) == "time.Duration" && !isOperand {
			return formatDuration(parsed.formatNode(conversion.Args[0]))
		}
		if obj, isType := r.analysis.Types.Scope().Lookup(getName(conversion.Fun)).(*types.TypeName); isType {
			return r.findConstant(obj.Type(), parsed.formatNode(conversion.Args[0]))
		}
		return ""
	})
}

// findConstant returns the name of the package's first constant of the named type t that equals literal, or "".
func (r *run) findConstant(t types.Type, literal string) string {
	var found []*types.Const
	scope := r.analysis.Types.Scope()
	for _, name := range scope.Names() {
		c, ok := scope.Lookup(name).(*types.Const)
		if !ok || !c.Exported() && r.analysis.Types.Name() != "main" || boundaries.NameOf(t) == nil || !types.Identical(c.Type(), t) {
			continue
		}
		if file := r.analysis.FileAt(c.Pos()); file != nil && !file.Test && file.Constraint == "" && c.Val().Kind() != constant.Float && c.Val().ExactString() == literal {
			found = append(found, c)
		}
	}
	if len(found) == 0 {
		return ""
	}
	return slices.MinFunc(found, func(a, b *types.Const) int { return int(a.Pos() - b.Pos()) }).Name()
}

// formatLiteral returns the clearest way to write literal as a value of type t, in a place that has that type.
func (r *run) formatLiteral(t types.Type, literal string) string {
	if getBasicInfo(t) == 0 {
		return literal
	}
	// A reproducer converts a constant to the type as package reflect prints it.
	if open := strings.IndexByte(literal, '('); open > 0 && literal[0] != '"' && literal[0] != '`' {
		if inner := literal[open+1 : len(literal)-1]; isConstantLiteral(inner) && !strings.HasPrefix(literal, "math.") {
			literal = inner
		}
	}
	if name := r.findConstant(t, literal); name != "" {
		return name
	}
	n, isInteger := new(big.Int).SetString(literal, 10)
	if !isInteger || getBasicInfo(t)&types.IsInteger == 0 {
		return literal
	}
	switch name := t.String(); {
	case name == "time.Duration" && r.imports["time"] == "time" && formatDuration(literal) != "":
		return formatDuration(literal)
	case name == "rune" && n.Int64() >= ' ' && utf8.ValidRune(rune(n.Int64())), name == "byte" && ' ' <= n.Int64() && n.Int64() <= '~',
		(name == "rune" || name == "byte") && slices.Contains([]int64{'\t', '\n', '\r'}, n.Int64()):
		return strconv.QuoteRuneToASCII(rune(n.Int64()))
	case name == "byte" && n.Int64() > '~', name == "rune" && n.Int64() > 0:
		return fmt.Sprintf("%#02x", n)
	}
	return formatNearPowerOfTwo(n)
}

// formatDuration writes a count of nanoseconds as 3*time.Second + 1 or the like. It returns "" unless that is next to a multiple of a unit.
func formatDuration(literal string) string {
	n, err := strconv.ParseInt(literal, 10, 64)
	if err != nil {
		return ""
	}
	names := []string{"Hour", "Minute", "Second", "Millisecond"}
	for i, unit := range []time.Duration{time.Hour, time.Minute, time.Second, time.Millisecond} {
		for offset, suffix := range map[int64]string{0: "", -1: " - 1", 1: " + 1"} {
			if multiple := time.Duration(n - offset); multiple != 0 && multiple%unit == 0 {
				return strings.TrimPrefix(fmt.Sprintf("%d*time.%s%s", multiple/unit, names[i], suffix), "1*")
			}
		}
	}
	return ""
}

func isConstantLiteral(text string) bool {
	_, numberErr := strconv.ParseFloat(text, 64)
	_, textErr := strconv.Unquote(text)
	return numberErr == nil || textErr == nil || text == "true" || text == "false"
}

// formatNearPowerOfTwo writes a large n as 1<<32 - 1 or the like, if it is next to a power of two.
func formatNearPowerOfTwo(n *big.Int) string {
	if n.CmpAbs(big.NewInt(math.MaxUint16)) < 0 {
		return n.String()
	}
	for offset, suffix := range map[int64]string{0: "", -1: " - 1", 1: " + 1", -2: " - 2"} {
		power := new(big.Int).Sub(n, big.NewInt(offset))
		if exponent := power.BitLen() - 1; power.TrailingZeroBits() == uint(exponent) {
			return fmt.Sprintf("%d<<%d%s", power.Sign(), exponent, suffix)
		}
	}
	return n.String()
}
