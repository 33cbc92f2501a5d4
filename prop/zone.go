package prop

import (
	"sync"
	"time"
)

// Saved tests get a copy of this file's declarations, so it uses no other file of the package.

var zoneCache sync.Map // by rule, so that equal rules give equal pointers

// Zone returns the location that a POSIX TZ rule such as "EST5EDT,M3.2.0,M11.1.0" describes. Its name is the
// rule. It reads no zone database, so it is the same on every machine. Before 1970 it has no transitions.
func Zone(rule string) *time.Location {
	if known, ok := zoneCache.Load(rule); ok {
		return known.(*time.Location)
	}
	name, offset := time.Unix(0, 0).In(loadZone(rule, "", 0)).Zone()
	known, _ := zoneCache.LoadOrStore(rule, loadZone(rule, name, offset))
	return known.(*time.Location)
}

// loadZone builds a TZif file (RFC 8536) with the given abbreviation and offset until 1970, and with rule from then on.
func loadZone(rule, abbreviation string, offset int) *time.Location {
	encode := func(n int) string { return string([]byte{byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)}) }
	header := "TZif2" + string(make([]byte, 15+3*4)) // no indicators and no leap seconds
	emptyVersion1 := header + encode(0) + encode(0) + encode(0)
	counts := encode(1) + encode(1) + encode(len(abbreviation)+1) // of transitions, types and characters
	transition := string(make([]byte, 8+1))                       // at Unix time 0, to type 0
	zoneType := encode(offset) + "\x00\x00" + abbreviation + "\x00"
	location, err := time.LoadLocationFromTZData(rule, []byte(emptyVersion1+header+counts+transition+zoneType+"\n"+rule+"\n"))
	if err != nil {
		panic("prop: Zone(" + rule + "): " + err.Error())
	}
	return location
}
