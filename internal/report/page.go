package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/internal/probe"
)

// A browser lays out only what is unfolded, so these keep a large page quick and short.
const (
	openCards = 12   // in one group
	openLines = 1500 // of source
)

// A page is a run, arranged for the template.
type page struct {
	Command  string
	Failures int
	Packages []*section
}

// A section is the part of the page for one package.
type section struct {
	guided.Result
	Totals   guided.Totals
	ID       string
	Open     bool
	Missed   int
	Findings []*finding
	Groups   []group
	Files    []*file

	// Among other packages, only failures and misses are unfolded.
	alone bool
}

// A place is a position as shown, and the id of its line if the page has that.
type place struct{ Text, Link string }

// A finding is a failure or a lead.
type finding struct {
	guided.Failure
	ID    string
	Lead  bool
	Place place
}

// A card shows one boundary.
type card struct {
	guided.Reach
	ID, Class string
	Place     place
	Plot      *plot
}

// A group holds the cards of some states: a few, and then the rest folded.
type group struct {
	Class, Title, Meaning string
	Open                  bool
	Count                 int
	Cards, More           []*card
}

var headings = []struct {
	class, title, meaning string
	states                []guided.State
}{
	{"miss", "Missed", "one side was never run", []guided.State{guided.Unreached, guided.OneSide}},
	{"near", "Not at the edge", "reached, but not with the values next to the limit", []guided.State{guided.BothSides, guided.Inside}},
	{"hit", "Hit", "run with the values next to the limit", []guided.State{guided.Hit}},
	{"blind", "Not measured", "no probe fits there", []guided.State{guided.Unmeasured}},
}

func newPage(run Run) page {
	p := page{Command: run.Command}
	for i, pkg := range run.Packages {
		s := &section{Result: pkg, Totals: pkg.Totals(), ID: fmt.Sprint("p", i), alone: len(run.Packages) == 1}
		s.Open = s.alone || len(pkg.Failures) > 0
		source := newListing(s)
		s.addFindings(source)
		s.addGroups(source)
		s.Files = source.read(run.Started)
		p.Failures, p.Packages = p.Failures+len(pkg.Failures), append(p.Packages, s)
	}
	slices.SortStableFunc(p.Packages, func(a, b *section) int {
		return cmp.Or(len(b.Failures)-len(a.Failures), b.Missed-a.Missed)
	})
	return p
}

func (s *section) addFindings(source *listing) {
	for i, f := range slices.Concat(s.Failures, s.Leads) {
		found := &finding{Failure: f, ID: fmt.Sprintf("%s-x%d", s.ID, i), Lead: i >= len(s.Failures)}
		if !found.Lead {
			found.Place = source.addFinding(found)
		}
		s.Findings = append(s.Findings, found)
	}
}

func (s *section) addGroups(source *listing) {
	constant := map[probe.Position]bool{}
	for _, site := range s.Program.Probes.Sites {
		constant[site.Position] = site.Constant
	}
	for _, h := range headings {
		var cards []*card
		for i, r := range s.Reach {
			if slices.Contains(h.states, r.State) {
				c := &card{Reach: r, ID: fmt.Sprintf("%s-b%d", s.ID, i), Class: h.class, Plot: newPlot(r, constant[r.Position])}
				c.Place = source.addCard(c)
				cards = append(cards, c)
			}
		}
		if len(cards) == 0 {
			continue
		}
		if cards[0].Missed() {
			s.Missed = len(cards)
		}
		n := min(len(cards), openCards)
		open := cards[0].Missed() || s.alone && cards[0].Plot != nil
		s.Groups = append(s.Groups, group{h.class, h.title, h.meaning, open, len(cards), cards[:n], cards[n:]})
	}
}

// shortName returns a path relative to the package, so that a page can be passed on.
func (s *section) shortName(path string) string {
	name, err := filepath.Rel(s.Program.Package.Dir, path)
	if err != nil {
		return filepath.Base(path)
	}
	return filepath.ToSlash(name)
}
