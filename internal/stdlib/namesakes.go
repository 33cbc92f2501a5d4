package stdlib

import (
	"slices"
	"strings"
)

// A Namesake is a function of the standard library that other packages often implement again.
type Namesake struct {
	Path, Name string
	// Definition, unless empty, is the phrase by which documentation selects this meaning of an ambiguous name.
	Definition string
	// IsExact is set if every correct implementation gives the same bits.
	IsExact bool
	// IsUnambiguous is set if the name has one meaning, so that no doc comment needs to confirm it.
	IsUnambiguous bool
}

var namesakeGroups = []struct {
	path, names, signature string
	isExact, isUnambiguous bool
}{
	{"math", "Abs Floor Ceil Trunc RoundToEven", "(float64) float64", true, true},
	{"math", "Round", "(float64) float64", true, false},
	{"math", "Sqrt Cbrt Exp Exp2 Expm1 Log Log2 Log10 Log1p Sinh Cosh Tanh Asinh Acosh Atanh Asin Acos Atan Erf", "(float64) float64", false, true},
	{"math", "Hypot Atan2", "(float64, float64) float64", false, true},
	{"math", "Copysign", "(float64, float64) float64", true, true},
	{"math", "Mod Remainder Max Min", "(float64, float64) float64", true, false},
	{"strconv", "Itoa", "(int) string", true, true},
	{"strconv", "Atoi", "(string) (int, error)", true, true},
	{"strconv", "ParseBool", "(string) (bool, error)", true, true},
	{"strconv", "ParseInt", "(string, int, int) (int64, error)", true, true},
	{"strconv", "ParseUint", "(string, int, int) (uint64, error)", true, true},
	{"strconv", "ParseFloat", "(string, int) (float64, error)", false, true},
	{"strconv", "FormatInt", "(int64, int) string", true, false},
	{"strconv", "FormatUint", "(uint64, int) string", true, false},
	{"strconv", "Quote", "(string) string", true, false},
	{"strconv", "Unquote", "(string) (string, error)", true, false},
	{"strings", "ToLower ToUpper TrimSpace", "(string) string", true, false},
	{"strings", "EqualFold HasPrefix HasSuffix Contains", "(string, string) bool", true, false},
	{"strings", "Index LastIndex Count", "(string, string) int", true, false},
	{"time", "ParseDuration", "(string) (time.Duration, error)", true, true},
}

var namesakeDefinitions = map[string]string{"Round": "away from zero", "EqualFold": "simple Unicode case", "Count": "non-overlapping"}

// FindNamesake returns the standard function with the given name and signature.
// That is as go/types prints it without names, with string for any text and float64 for any float.
func FindNamesake(name, signature string) (Namesake, bool) {
	for _, group := range namesakeGroups {
		if group.signature == signature && slices.Contains(strings.Fields(group.names), name) {
			return Namesake{group.path, name, namesakeDefinitions[name], group.isExact, group.isUnambiguous}, true
		}
	}
	return Namesake{}, false
}

// A BigIntMethod is a method of big.Int that integer types of other packages have too.
type BigIntMethod struct {
	Name string
	// MayOverflow is set if its result can need more bits than its operands, or another sign.
	MayOverflow bool
	// Divides is set if its last operand must not be zero.
	Divides bool
}

var bigIntMethods = map[string]BigIntMethod{
	"Add": {Name: "Add", MayOverflow: true}, "Sub": {Name: "Sub", MayOverflow: true}, "Mul": {Name: "Mul", MayOverflow: true},
	"Lsh": {Name: "Lsh", MayOverflow: true}, "Rsh": {Name: "Rsh"}, "Sqrt": {Name: "Sqrt"},
	"And": {Name: "And"}, "Or": {Name: "Or"}, "Xor": {Name: "Xor"}, "AndNot": {Name: "AndNot"},
	"Div": {Name: "Div", Divides: true}, "Mod": {Name: "Mod", Divides: true}, "Quo": {Name: "Quo", Divides: true}, "Rem": {Name: "Rem", Divides: true},
	"Cmp": {Name: "Cmp"}, "Compare": {Name: "Cmp"}, "BitLen": {Name: "BitLen"}, "IsUint64": {Name: "IsUint64"}, "IsInt64": {Name: "IsInt64"}, "String": {Name: "String"},
}

// FindBigIntMethod returns the method of big.Int that does what a method called name does.
func FindBigIntMethod(name string) (BigIntMethod, bool) {
	method, ok := bigIntMethods[name]
	return method, ok
}
