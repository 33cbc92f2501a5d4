package system

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/randgen/randgen/internal/lazyregexp"
)

// An outputLine is a line of output, split into its numbers and the rest.
type outputLine struct {
	// skeleton has numberMark in place of each number and of the spaces around it, whose count depends on its width.
	skeleton string
	numbers  []outputNumber
}

const numberMark = "\x00"

// An outputNumber is a number as the program printed it.
type outputNumber struct {
	text  string
	value float64
}

// A word is a number only as a whole, so that item7, 2027-01-09, 10:30 and 1.2.3 are text. A unit may follow it, as in 12ms.
var (
	outputWord     = lazyregexp.New(`[-+]?\.?[\pL\pN_]+(?:[-+./][\pL\pN_]+)*(?::\d\d\b(?:[-+.:][\pL\pN_]+)*)?`)
	wordNumber     = lazyregexp.New(`^([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)[\pL/]*$`)
	labelledNumber = lazyregexp.New(`(\pL):(\d)`)
	booleanWord    = lazyregexp.New(`\b(?:true|false|True|False|TRUE|FALSE)\b`)
	decimalComma   = lazyregexp.New(`(\d),(\d)`)
	groupedDigits  = lazyregexp.New(`\b\d{1,3}(,\d{3})+\b`)
)

// parseLine splits a line of output.
func parseLine(text string) (line outputLine) {
	text = separateLabels(text)
	var skeleton strings.Builder
	copied := 0
	for _, word := range outputWord().FindAllStringIndex(text, -1) {
		match := wordNumber().FindStringSubmatch(text[word[0]:word[1]])
		if match == nil {
			continue
		}
		value, err := strconv.ParseFloat(match[1], 64)
		if err != nil {
			continue
		}
		skeleton.WriteString(strings.Trim(text[copied:word[0]], " ") + numberMark)
		line.numbers = append(line.numbers, outputNumber{match[1], value})
		copied = word[0] + len(match[1])
	}
	if copied == 0 {
		return outputLine{skeleton: text}
	}
	line.skeleton = skeleton.String() + strings.Trim(text[copied:], " ")
	return line
}

// separateLabels keeps total:12 from being one word, as 10:12 is.
func separateLabels(text string) string {
	if !strings.Contains(text, ":") {
		return text
	}
	return labelledNumber().ReplaceAllString(text, "$1: $2")
}

func replaceDecimalCommas(text string) string { return decimalComma().ReplaceAllString(text, "$1.$2") }

func removeThousandsSeparators(text string) string {
	return groupedDigits().ReplaceAllStringFunc(text, func(number string) string { return strings.ReplaceAll(number, ",", "") })
}

func splitOutput(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// negateBooleans returns text with each true made false, and each false true.
func negateBooleans(text string) string {
	return booleanWord().ReplaceAllStringFunc(text, func(word string) string { return negatedBooleans[word] })
}

// convertBooleans returns text with 1 for each true and 0 for each false, which orders them.
func convertBooleans(text string) string {
	return booleanWord().ReplaceAllStringFunc(text, func(word string) string {
		if strings.EqualFold(word, "true") {
			return "1"
		}
		return "0"
	})
}

// reverseOutput reverses the characters of a single line, and else the lines after header.
func reverseOutput(lines []string, header string) []string {
	if len(lines) == 1 {
		characters := []rune(lines[0])
		slices.Reverse(characters)
		return []string{string(characters)}
	}
	headerLines := splitOutput(header)
	if len(lines) < len(headerLines) || !slices.Equal(lines[:len(headerLines)], headerLines) {
		headerLines = nil
	}
	reversed := slices.Clone(lines)
	slices.Reverse(reversed[len(headerLines):])
	return reversed
}

// A precision is the most digits with which a program has printed some numbers.
type precision struct {
	// placeCount counts those after the decimal mark, as %f limits them, and digitCount the significant ones, as %g does.
	placeCount, digitCount int
	hasFraction            bool
}

func (p *precision) add(n outputNumber) {
	mantissa, exponentText, hasExponent := strings.Cut(strings.ToLower(n.text), "e")
	whole, fraction, _ := strings.Cut(strings.TrimLeft(mantissa, "+-"), ".")
	exponent, _ := strconv.Atoi(exponentText)
	p.placeCount = max(p.placeCount, len(fraction)-exponent)
	p.digitCount = max(p.digitCount, len(strings.TrimLeft(whole+fraction, "0")))
	p.hasFraction = p.hasFraction || fraction != "" || hasExponent
}

// getRoundingError returns the most by which printing can have moved a number to x.
func (p precision) getRoundingError(x float64) float64 {
	lastDigit := math.Pow10(-p.placeCount)
	if x != 0 {
		lastDigit = max(lastDigit, math.Pow10(int(math.Floor(math.Log10(math.Abs(x))))+1-p.digitCount))
	}
	return lastDigit / 2
}
