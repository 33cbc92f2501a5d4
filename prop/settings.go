package prop

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/randgen/randgen/prop/engine"
)

// settings are the environment variables that users set.
type settings struct {
	seed      string
	duration  time.Duration
	replaying bool
	index     int
	choices   []uint64
}

func readSettings() (set settings, err error) {
	get := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	set.seed = get("RANDGEN_SEED")
	if text := get("RANDGEN_TIME"); text != "" {
		if set.duration, err = time.ParseDuration(text); err != nil || set.duration < 0 {
			return set, fmt.Errorf("RANDGEN_TIME=%q is not a duration such as 30s or 5m", text)
		}
	}
	if text := get("RANDGEN_REPLAY"); text != "" {
		set.replaying = true
		if set.index, set.choices, err = engine.ParseReplayCode(text); err != nil {
			return set, fmt.Errorf("RANDGEN_REPLAY=%q is not a case from a failure report", text)
		}
	}
	return set, nil
}
