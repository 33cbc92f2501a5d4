// Package queue simulates customers who wait in one line for several servers. Times are in seconds.
//
// The right waiting time is what the simulation is meant to find, so the directives state how runs relate to each other.
// There is a planted bug, which makes waits too short. docs/metamorphic.md shows three ways to find it.
package queue

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

//go:generate go run ../../cmd/randgen -stubs=false

// MeanWait returns the mean time from the arrival of a customer to the start of service.
//
//randgen:require len(arrivals) == len(durations) && serverCount >= 1 && serverCount <= 100
//randgen:require !slices.ContainsFunc(arrivals, isNegative) && !slices.ContainsFunc(durations, isNegative)
//randgen:ensure result >= 0
//randgen:ensure result == 0 || len(arrivals) > serverCount
//randgen:ensure result == 0 || result <= float64(len(durations))*float64(slices.Max(durations))
//randgen:metamorphic permute arrivals durations
//randgen:metamorphic add arrivals
//randgen:metamorphic multiply arrivals durations scales
//randgen:metamorphic multiply arrivals shrinks
//randgen:metamorphic add durations grows
//randgen:metamorphic add durations by 100_000: len(arrivals) <= serverCount || result > old(result)
//randgen:metamorphic add serverCount by 1 shrinks
func MeanWait(arrivals, durations []int32, serverCount int) float64 {
	freeTimes := make([]int64, serverCount)
	totalWait := 0.0
	for _, customer := range sortCustomers(arrivals, durations) {
		server := findEarliest(freeTimes)
		start := max(int64(arrivals[customer]), freeTimes[server])
		totalWait += float64(start - int64(arrivals[customer]))
		freeTimes[server] += int64(durations[customer])
	}
	return totalWait / float64(max(len(arrivals), 1))
}

func isNegative(seconds int32) bool { return seconds < 0 }

// sortCustomers returns the indexes of the customers by arrival. Of those who arrive together, the quickest is first.
func sortCustomers(arrivals, durations []int32) []int {
	order := make([]int, len(arrivals))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(arrivals[a], arrivals[b]), cmp.Compare(durations[a], durations[b]))
	})
	return order
}

// findEarliest returns the index of the least time.
//
//randgen:require len(times) > 0
//randgen:metamorphic permute times: times[result] == old(times[result])
//randgen:metamorphic include times: times[result] <= old(times[result])
func findEarliest(times []int64) int {
	earliest := 0
	for i, time := range times {
		if time < times[earliest] {
			earliest = i
		}
	}
	return earliest
}

// DrawDuration returns a random service time from the exponential distribution with the given mean.
//
//randgen:require mean >= 0.001 && mean <= 1e6
//randgen:ensure result >= 0
//randgen:metamorphic multiply mean scales statistically
func DrawDuration(mean float64) float64 {
	return rand.ExpFloat64() * mean
}
