package prop_test

import (
	"testing"
	"time"

	"github.com/randgen/randgen/prop"
)

// skipsMidnight reports whether t is on a day that has no 00:00.
func skipsMidnight(t time.Time) bool {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location()).Hour() != 0
}

func init() {
	fixtures["midnight"] = crashes("failIf(skipsMidnight(in))", func(_ *prop.T, in time.Time) { failIf(skipsMidnight(in)) })
	pastable["midnight"] = "planted"
}

func TestZoneFollowsItsRule(t *testing.T) {
	const newYork, lordHowe = "EST5EDT,M3.2.0,M11.1.0", "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0"
	for _, c := range []struct{ rule, instant, expected string }{
		{newYork, "2024-03-10 06:59:59", "01:59:59 -0500 EST"},
		{newYork, "2024-03-10 07:00:00", "03:00:00 -0400 EDT"},
		{newYork, "1950-07-01 12:00:00", "07:00:00 -0500 EST"},
		{lordHowe, "2024-04-06 14:59:59", "01:59:59 +1100 +11"},
		{lordHowe, "2024-04-06 15:00:00", "01:30:00 +1030 +1030"},
	} {
		instant, _ := time.Parse(time.DateTime, c.instant)
		if actual := instant.In(prop.Zone(c.rule)).Format("15:04:05 -0700 MST"); actual != c.expected {
			t.Errorf("%s UTC in %s = %s, expected %s", c.instant, c.rule, actual, c.expected)
		}
	}
}

func TestTimesReachBothSidesOfTransitions(t *testing.T) {
	changes := map[int]bool{} // of the offset, in minutes, within a second of a drawn time
	prop.Check(t, draw[time.Time], func(_ *prop.T, in time.Time) {
		_, before := in.Add(-time.Second).Zone()
		_, after := in.Add(time.Second).Zone()
		changes[(after-before)/60] = true
	})
	for _, minutes := range []int{60, -60, 30, -30} {
		if !changes[minutes] {
			t.Errorf("no time was at a transition of %d minutes", minutes)
		}
	}
}
