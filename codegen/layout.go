package codegen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// quote writes a string, without escapes if a raw string can hold it.
func quote(text string) jen.Code {
	if strings.ContainsAny(text, `"\`) && strconv.CanBackquote(text) {
		return jen.Id("`" + text + "`")
	}
	return jen.Lit(text)
}

// renderText returns code unformatted. Formatting it would take far longer.
func renderText(code jen.Code) string {
	file := jen.NewFile("p")
	file.NoFormat = true
	file.Add(code)
	text := file.GoString()
	return strings.TrimSpace(text[strings.LastIndex(text, "\n\n")+1:])
}

// length returns about how long code is.
func length(code jen.Code) int { return len(renderText(code)) }

// wrapped is a call whose arguments fill lines of moderate length.
func wrapped(args ...jen.Code) *jen.Statement { return jen.Call(breakLines(args)...) }

// breakLines starts a new line at each element of args that would make one too long.
func breakLines(args []jen.Code) []jen.Code {
	const width = 84
	used := 0
	args = slices.Clone(args)
	for i, arg := range args {
		size := length(arg) + 2
		if used += size; used > width && used-size > len("s, ") {
			args[i], used = jen.Line().Add(arg), size
		}
	}
	return args
}

// shortBlock is the body of a function, which gofmt keeps on the line of its signature if it fits.
func shortBlock(statement jen.Code) jen.Code {
	return jen.Custom(jen.Options{Open: "{", Close: "}"}, statement)
}

// withRecipes is a call with recipes after its first argument, each on a line of its own if there are many.
func withRecipes(first jen.Code, recipes []jen.Code) jen.Code {
	args := append([]jen.Code{first}, recipes...)
	if len(recipes) > 2 {
		return jen.Custom(jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}, args...)
	}
	return jen.Call(args...)
}
