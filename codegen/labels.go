package codegen

import (
	"fmt"
	"slices"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

func qualified(site *b.Site) string {
	if site.Package != "" {
		return site.Package + "." + site.Func
	}
	return site.Func
}

// label quotes the conditions at sites, as far as a line has room.
func label(sites []*b.Site) string {
	const width = 72
	var parts []string
	shown, length := 0, 0
	sites = distinct(sites)
	for i, site := range sites {
		if length += len(site.Label) + 2; i > 0 && length > width {
			break
		}
		if shown++; i > 0 && qualified(sites[i-1]) != qualified(site) {
			parts[i-1] += " in " + qualified(sites[i-1])
			length += len(site.Func)
		}
		parts = append(parts, site.Label)
	}
	text := strings.Join(parts, ", ") + " in " + qualified(sites[shown-1])
	if shown < len(sites) {
		text += fmt.Sprintf(", and %d more", len(sites)-shown)
	}
	return text
}

// readAlike reports whether two sites would be quoted alike.
func readAlike(x, y *b.Site) bool { return x.Label == y.Label && x.Func == y.Func }

func distinct(sites []*b.Site) (list []*b.Site) {
	for _, site := range sites {
		if !slices.ContainsFunc(list, func(old *b.Site) bool { return readAlike(old, site) }) {
			list = append(list, site)
		}
	}
	return list
}
