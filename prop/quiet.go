package prop

import (
	"log"
	"os"
	"sync"

	"github.com/randgen/randgen/prop/engine"
)

// Quiet discards standard output, standard error and the log for the rest of the test.
func (s *Source) Quiet() {
	if s.observer != nil {
		s.observer.CaptureOutput()
	} else if s.discardOutput != nil {
		s.discardOutput()
	}
}

// allowQuiet lets cases in the user's process discard output, until restore is called.
func (p *property) allowQuiet() (restore func()) {
	if engine.IsRaceEnabled() { // replacing os.Stdout races with any goroutine that prints
		return func() {}
	}
	var once sync.Once
	p.discardOutput = func() { once.Do(discardOutput) }
	return func() {
		discarded := true
		once.Do(func() { discarded = false })
		if discarded {
			restoreOutput()
		}
	}
}

// redirection is shared, because tests may run in parallel.
var redirection struct {
	sync.Mutex
	testCount int
	undo      func()
}

func discardOutput() {
	redirection.Lock()
	defer redirection.Unlock()
	redirection.testCount++
	if redirection.testCount > 1 {
		return
	}
	null, _ := os.OpenFile(os.DevNull, os.O_WRONLY, 0) // a nil file fails silently, which serves as well
	stdout, stderr, logged := os.Stdout, os.Stderr, log.Writer()
	os.Stdout, os.Stderr = null, null
	log.SetOutput(null)
	redirection.undo = func() {
		os.Stdout, os.Stderr = stdout, stderr
		log.SetOutput(logged)
		null.Close()
	}
}

func restoreOutput() {
	redirection.Lock()
	defer redirection.Unlock()
	redirection.testCount--
	if redirection.testCount == 0 {
		redirection.undo()
	}
}
