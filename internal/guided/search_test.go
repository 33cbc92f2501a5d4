package guided

import (
	"testing"
	"time"

	"github.com/randgen/randgen/internal/harness"
)

func TestLargePackageIsSearchedLikeItsParts(t *testing.T) {
	s := &searcher{cores: 4}
	taskAmong := func(tests int) *task {
		return &task{tally: &tally{Program: &harness.Program{Tests: make([]harness.Test, tests)}}, open: true}
	}
	part, whole := taskAmong(maxSharingTests), taskAmong(10*maxSharingTests)
	if s.computeEffort(whole) != s.computeEffort(part) {
		t.Errorf("the first job has an effort of %d, and %d in a part", s.computeEffort(whole), s.computeEffort(part))
	}
	for quiet := int64(1); quiet < 2*stallEffort; quiet *= 2 {
		for elapsed := time.Second; elapsed < 2*time.Minute; elapsed *= 2 {
			part.effortSinceGain, whole.effortSinceGain = quiet, quiet
			part.tally.elapsed, whole.tally.elapsed = elapsed, 10*elapsed
			if s.isReady(whole) != s.isReady(part) {
				t.Errorf("after %v and a quiet effort of %d, only one of them goes on", elapsed, quiet)
			}
		}
	}
}
