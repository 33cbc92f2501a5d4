package system

import (
	"math/big"
	"strconv"
	"strings"
)

// A decimal is the number digits / 10^placeCount. Its arithmetic is exact, and several times as fast as that of big.Rat.
type decimal struct {
	digits     *big.Int
	placeCount int
}

// parseDecimal returns the value of a text that isCellNumber accepts.
func parseDecimal(text string) *decimal {
	mantissa, exponentText, _ := strings.Cut(strings.ToLower(text), "e")
	whole, fraction, _ := strings.Cut(strings.Replace(mantissa, ",", ".", 1), ".")
	digits, _ := new(big.Int).SetString(whole+fraction, 10)
	d := &decimal{digits, len(fraction)}
	if exponentText != "" {
		exponent, _ := strconv.Atoi(exponentText)
		d.placeCount -= exponent
	}
	return d.extend(0)
}

// extend returns d with at least placeCount decimal places.
func (d *decimal) extend(placeCount int) *decimal {
	if placeCount <= d.placeCount {
		return d
	}
	scaled := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(placeCount-d.placeCount)), nil)
	return &decimal{scaled.Mul(scaled, d.digits), placeCount}
}

func (d *decimal) add(other *decimal) *decimal {
	d, other = d.extend(other.placeCount), other.extend(d.placeCount)
	return &decimal{new(big.Int).Add(d.digits, other.digits), d.placeCount}
}

func (d *decimal) multiply(other *decimal) *decimal {
	return &decimal{new(big.Int).Mul(d.digits, other.digits), d.placeCount + other.placeCount}
}

func (d *decimal) negate() *decimal { return &decimal{new(big.Int).Neg(d.digits), d.placeCount} }

// format writes d with a decimal mark, and drops the zeros at its end that are beyond minPlaceCount.
func (d *decimal) format(mark string, minPlaceCount int) string {
	d = d.extend(minPlaceCount)
	digits, isNegative := strings.CutPrefix(d.digits.String(), "-")
	digits = strings.Repeat("0", max(d.placeCount+1-len(digits), 0)) + digits
	text, fraction := digits[:len(digits)-d.placeCount], digits[len(digits)-d.placeCount:]
	if placeCount := max(len(strings.TrimRight(fraction, "0")), minPlaceCount); placeCount > 0 {
		text += mark + fraction[:placeCount]
	}
	if isNegative {
		return "-" + text
	}
	return text
}

// convertToFloat returns the nearest float64, which may be infinite.
func (d *decimal) convertToFloat() float64 {
	x, _ := strconv.ParseFloat(d.format(".", 0), 64)
	return x
}
