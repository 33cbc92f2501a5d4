package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Collecting a small heap often would take a third of the time, and letting a large one grow as much would exhaust memory.
const (
	minHeapGrowth    = 256 << 20
	minGrowthPercent = 175
	// minHeapSize is what the collector takes a smaller heap to be: see "A Guide to the Go Garbage Collector".
	minHeapSize = 4 << 20
)

// tuneCollector lets the heap grow by minHeapGrowth or minGrowthPercent, whichever is more, before each collection.
func tuneCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100 * minHeapGrowth / max(live[0].Value.Uint64(), minHeapSize)
	debug.SetGCPercent(max(int(percent), minGrowthPercent))
	runtime.AddCleanup(new(*byte), func(struct{}) { tuneCollector() }, struct{}{})
}
