//go:build unix

package agent

import "time"

// The original call is repeated at least twice, and up to maxRepeatCount times or for repeatTimeout.
const (
	maxRepeatCount = 32
	repeatTimeout  = 300 * time.Millisecond
)

// Generated code gives this method to the inputs of a site that is not recorded. It calls the function, and returns what Submit gets.
type repeater interface{ RandgenRepeat() []any }

// isDivergent reports whether the function, called on the snapshot, always gives the same outputs, and not those of the real call.
// It then reads something that the snapshot lacks. Outputs that vary show nothing, since the function is nondeterministic.
func (c *Check) isDivergent() bool {
	if c.site.IsRecorded {
		return false
	}
	first, start := c.repeatCall(), time.Now()
	for i := 1; first != c.Digest; i++ {
		if c.repeatCall() != first {
			return false
		}
		if i+1 == maxRepeatCount || time.Since(start) > repeatTimeout {
			return true
		}
	}
	return false
}

// repeatCall returns the digest of the original call, or a fixed value if that panics.
func (c *Check) repeatCall() (digest uint64) {
	defer startWatchdog(c.getExtraTime())()
	defer func() {
		if recover() != nil {
			digest = ^c.Digest
		}
	}()
	s := &site{Site: c.site}
	return s.computeDigest(decodeSnapshot(c.Before).(repeater).RandgenRepeat())
}
