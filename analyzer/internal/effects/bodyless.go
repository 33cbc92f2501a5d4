package effects

import (
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/stdlib"
)

// describeBodyless returns the reach of the function called name, which file declares without a body.
func (a *analysis) describeBodyless(name string, file *boundaries.File) reach {
	path := a.pkg.Pkg.Name() + "." + name
	if target := findLinkname(name, file); target != "" {
		effect := stdlib.LookupLinkname(target)
		if effect.Flags&stdlib.External != 0 {
			return newExternalReach(effect.Description, path)
		}
		code := newInternalReach(effect.Description, path)
		code.Traits = convertStdFlags(effect.Flags)
		return code
	}
	if a.assembly == nil {
		a.assembly = readAssembly(a.Directory)
	}
	if a.assembly.computesOnly(name) {
		return newInternalReach("calls assembly", path)
	}
	return newExternalReach("calls C, or assembly that may make a system call", path)
}

// findLinkname returns the symbol to which a go:linkname directive in file, which may be nil, binds name.
func findLinkname(name string, file *boundaries.File) string {
	if file == nil {
		return ""
	}
	for _, group := range file.Syntax.Comments {
		for _, comment := range group.List {
			rest, isDirective := strings.CutPrefix(comment.Text, "//go:linkname ")
			if !isDirective {
				continue
			}
			if fields := strings.Fields(rest); len(fields) == 2 && fields[0] == name {
				return fields[1]
			}
		}
	}
	return ""
}

func isComputingSymbol(symbol string) bool {
	return stdlib.LookupLinkname(symbol).Flags&stdlib.External == 0
}
