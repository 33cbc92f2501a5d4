package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/randgen/randgen/internal/guided"
)

// The plot's geometry, which the svg element in page.html shares.
const (
	plotWidth = 320
	axisY     = 46 // guided cases rise from it, and uniform ones hang below
	barHeight = 40
	edgeWidth = 12 // at least, for the columns of the limit and its neighbours
	labelRoom = 38
)

// A plot shows how far cases were from a boundary. Column 0 is the boundary,
// and column n holds the gaps of n bits, negative below it.
type plot struct {
	// Limit is the middle of column 0, and Band is that column.
	Limit           label
	Band            struct{ X, Width float64 }
	Ticks           []label
	Guided, Uniform series
}

type label struct {
	X    float64
	Text string
}

// A series is the cases of one kind that reached the boundary.
type series struct {
	Path             string
	Below, At, Above int
	columns          map[int]int
}

// Cases counts the whole series.
func (s series) Cases() int { return s.Below + s.At + s.Above }

func (s *series) add(column, cases int) {
	switch {
	case cases == 0:
		return
	case column < 0:
		s.Below += cases
	case column > 0:
		s.Above += cases
	default:
		s.At += cases
	}
	s.columns[column] += cases
}

func (s series) share(column int) float64 {
	return float64(s.columns[column]) / float64(max(s.Cases(), 1))
}

// newPlot returns nil if no case got to the boundary. Its limit is named only if it is constant.
func newPlot(r guided.Reach, constant bool) *plot {
	if len(r.Histogram) == 0 {
		return nil
	}
	p := &plot{Guided: series{columns: map[int]int{}}, Uniform: series{columns: map[int]int{}}}
	first, last := -3, 3
	for _, bin := range r.Histogram {
		_, column := math.Frexp(min(math.Abs(bin.From), math.Abs(bin.To)))
		if bin.From < 0 {
			column = -column
		}
		first, last = min(first, column), max(last, column)
		p.Guided.add(column, bin.Guided)
		p.Uniform.add(column, bin.Plain)
	}
	x := newAxis(first, last)
	p.Band.X, p.Band.Width = x.left(0), round(x.left(1)-x.left(0))
	p.Limit = label{x.middle(0), "equal"}
	if constant && r.At && r.Limit != "" { // otherwise Limit may be the operand that varies
		p.Limit.Text = r.Limit
	}
	// The limit's label is centred on its column, as far as the frame allows.
	half := 3.2 * float64(len(p.Limit.Text))
	p.Limit.X = round(min(max(p.Limit.X, half), plotWidth-half))
	p.Ticks = append(x.ticks(first, p.Limit.X-half), x.ticks(last, p.Limit.X+half)...)

	tallest := 0.0
	for column := first; column <= last; column++ {
		tallest = max(tallest, p.Guided.share(column), p.Uniform.share(column))
	}
	p.Guided.Path, p.Uniform.Path = x.bars(p.Guided, tallest, -1), x.bars(p.Uniform, tallest, 1)
	return p
}

// An axis places the columns from first to last.
type axis struct {
	first, last int
	edge, other float64 // widths: of the three columns at the boundary, and of the rest
}

func newAxis(first, last int) axis {
	n := float64(last - first + 1)
	edge := max(plotWidth/n, edgeWidth)
	return axis{first, last, edge, (plotWidth - 3*edge) / (n - 3)}
}

func (a axis) left(column int) float64 {
	wide := min(max(column+1, 0), 3)
	return round(float64(wide)*a.edge + float64(column-a.first-wide)*a.other)
}

func (a axis) middle(column int) float64 { return round((a.left(column) + a.left(column+1)) / 2) }

// ticks labels columns from the limit's label, which ends at from, out to the column end.
func (a axis) ticks(end int, from float64) (ticks []label) {
	step, sign := 1, "+"
	if end < 0 {
		step, sign = -1, "−"
	}
	room := labelRoom / 2.0
	for column := step; column != end+step; column += step {
		if x := a.middle(column); (x-from)*float64(step) >= room && x > 13 && x < plotWidth-13 {
			ticks, from, room = append(ticks, label{x, sign + powerOfTwo(column*step-1)}), x, labelRoom
		}
	}
	return ticks
}

func powerOfTwo(n int) string {
	if n <= 12 {
		return fmt.Sprint(1 << n)
	}
	return "2" + strings.Map(func(digit rune) rune { return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[digit-'0'] }, fmt.Sprint(n))
}

// bars draws a series upward or downward. Heights are square roots, and never
// less than two pixels, because the one case at an edge is the one that matters.
func (a axis) bars(s series, tallest, direction float64) string {
	var path strings.Builder
	for column := a.first; column <= a.last; column++ {
		if s.columns[column] > 0 {
			height := max(math.Round(barHeight*math.Sqrt(s.share(column)/tallest)), 2)
			width := a.left(column+1) - a.left(column)
			gap := min(width/10, 1)
			fmt.Fprintf(&path, "M%g %gv%gh%gv%gz", round(a.left(column)+gap), axisY+direction, direction*height, round(width-2*gap), -direction*height)
		}
	}
	return path.String()
}

func round(x float64) float64 { return math.Round(x*10) / 10 }
