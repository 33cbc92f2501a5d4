package prop

import (
	"fmt"
	"slices"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// fixedOffsets are those of the drawn zones without transitions, in minutes.
var fixedOffsets = []int{60, -480, 345}

// zoneRules describe the drawn zones with daylight saving.
var zoneRules = []string{
	"EST5EDT,M3.2.0,M11.1.0",               // New York
	"GMT0BST,M3.5.0/1,M10.5.0",             // London: the offset of UTC in winter
	"CST5CDT,M3.2.0/0,M11.1.0/1",           // Havana: midnight is skipped in spring and repeated in autumn
	"<+1030>-10:30<+11>-11,M10.1.0,M4.1.0", // Lord Howe: southern hemisphere, and a change of half an hour
}

// CloseTimes keeps the times that the case draws from now on within about a
// year of its first, for code that walks from one to another.
func (s *Source) CloseTimes() { s.closeTimes = true }

// drawTime draws an instant from the years 1 to 9999, often at the edge of a day or near a transition of its zone.
func (s *Source) drawTime() time.Time {
	const first, last = -62135596800, 253402300799
	var seconds int64
	switch s.chooseIndex(4, oneOf(&s.rng, 0, 0, 0, 1, 1, 1, 2, 2, 3)) {
	case 0:
		seconds = Between[int64](s, 0, 1<<32)
	case 1:
		month := time.Month(Between(s, 1, 12))
		seconds = time.Date(Between(s, 1900, 2100), month, 1, 0, 0, 0, 0, time.UTC).Unix() - int64(s.chooseIndex(2, s.below(2)))
	case 2:
		seconds = Between[int64](s, first+secondsPerDay, last-secondsPerDay)
	default:
		return time.Unix(s.clampTime(first), 0).UTC() // the zero time, unless that is too far off
	}
	nanos := s.chooseIndex(1e9, oneOf(&s.rng, 0, 0, 1, 1e9-1, 1e6*s.below(1000), s.below(1e9)))
	location := s.drawLocation()
	if slices.Contains(zoneRules, location.String()) {
		seconds = s.moveToTransition(time.Unix(seconds, 0).In(location))
	}
	return time.Unix(s.clampTime(seconds), int64(nanos)).In(location)
}

// drawLocation draws UTC, a fixed offset or a zone with daylight saving.
func (s *Source) drawLocation() *time.Location {
	firstRule := 1 + len(fixedOffsets)
	suggested := oneOf(&s.rng, 0, 0, 1+s.below(len(fixedOffsets)), firstRule+s.below(len(zoneRules)), firstRule+s.below(len(zoneRules)))
	switch i := s.chooseIndex(firstRule+len(zoneRules), suggested); {
	case i == 0:
		return time.UTC
	case i < firstRule:
		return time.FixedZone("", fixedOffsets[i-1]*60)
	default:
		return Zone(zoneRules[i-firstRule])
	}
}

// moveToTransition returns the Unix time of t, or mostly one within a week of a transition in the year of t.
func (s *Source) moveToTransition(t time.Time) int64 {
	const hour, week = 60 * 60, 7 * secondsPerDay
	side := s.chooseIndex(3, oneOf(&s.rng, 0, 1, 1, 2, 2))
	if side == 0 || t.Unix() < 0 {
		return t.Unix()
	}
	start, end := time.Date(t.Year(), time.July, 1, 0, 0, 0, 0, t.Location()).ZoneBounds()
	distance := oneOf(&s.rng, s.below(2), hour/2*s.below(5), s.below(2*hour), s.below(secondsPerDay), s.below(secondsPerDay), s.below(week))
	offset := unzigzag(s.choose(2*week, uint64(max(2*distance-s.below(2), 0))))
	return [...]time.Time{start, end}[side-1].Unix() + offset
}

// clampTime moves an instant to another day, if CloseTimes asks for that.
func (s *Source) clampTime(seconds int64) int64 {
	const furthest = 400
	switch date := seconds / secondsPerDay; {
	case !s.closeTimes:
	case s.firstDay == nil:
		s.firstDay = &date
	case max(date-*s.firstDay, *s.firstDay-date) > furthest:
		offset := s.chooseIndex(2*furthest, oneOf(&s.rng, s.below(4), s.below(16), s.below(80), s.below(2*furthest)))
		seconds += (*s.firstDay + unzigzag(uint64(offset)) - date) * secondsPerDay
	}
	return seconds
}

// formatLocation prints the location of t as Go. One that is not drawn is printed as its offset at t.
func formatLocation(t time.Time) string {
	_, offset := t.Zone()
	switch name := t.Location().String(); {
	case slices.Contains(zoneRules, name):
		return fmt.Sprintf("prop.Zone(%q)", name)
	case offset != 0:
		return fmt.Sprintf("time.FixedZone(\"\", %d)", offset)
	}
	return "time.UTC"
}

// formatTime prints t as Go. A call of time.Date would be ambiguous in the hour that a transition repeats.
func formatTime(t time.Time) string {
	code := fmt.Sprintf("time.Unix(%d, %d)", t.Unix(), t.Nanosecond())
	if location := formatLocation(t); location != "time.UTC" {
		return code + ".In(" + location + ")"
	}
	return code + ".UTC()"
}
