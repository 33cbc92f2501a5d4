package prop_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/randgen/randgen/prop"
	"github.com/randgen/randgen/prop/engine"
)

// forEachByte tests that call does not crash, for every value of a byte.
func forEachByte(call func(s *prop.Source, n uint8), opts ...prop.Option) func(*testing.T) {
	return func(t *testing.T) {
		prop.Check(t, draw[uint8], func(t *prop.T, n uint8) { call(t.Source(), n) }, append(opts, prop.Law("crash", "F", ""))...)
	}
}

func panicAt(n, value uint8) {
	if n == value {
		panic(fmt.Sprint("reached ", value))
	}
}

var (
	registeredNames = map[uint8]bool{}
	sharedChannel   = sync.OnceValue(func() chan int { return make(chan int, 1) })
	sharedMutex     sync.Mutex
	neverClosed     = make(chan struct{})
	earlyInput      = bufio.NewReader(os.Stdin)
)

func loopAtOne(n uint8) {
	for n == 1 {
		n |= 1
	}
}

func loopAtMaximum(n uint8) {
	for n == 255 {
		n |= 1
	}
}

// A session has a goroutine until it is closed.
type session struct{ done chan struct{} }

func newSession() *session {
	s := &session{make(chan struct{})}
	openSessions.Add(1)
	go func() { <-s.done }()
	return s
}

func (s *session) Close() {
	close(s.done)
	openSessions.Add(-1)
}

var openSessions atomic.Int64

func genSession(s *prop.Source) *session {
	m := prop.NewMachine[*session](s)
	m.New("newSession", newSession, nil)
	m.Call("Close", (*session).Close, nil)
	m.Last("Close")
	return m.Run()
}

func init() {
	maps.Copy(fixtures, map[string]func(*testing.T){
		"behindCrashes": forEachByte(func(_ *prop.Source, n uint8) {
			if n > 0 && n < 100 {
				new(sync.Mutex).Unlock()
			}
			panicAt(n, 255)
		}),
		"behindExits": forEachByte(func(_ *prop.Source, n uint8) {
			if n > 0 && n < 100 {
				log.Fatal("invalid argument")
			}
			panicAt(n, 255)
		}),
		"alwaysExits": forEachByte(func(*prop.Source, uint8) { os.Exit(0) }),
		"mostlyExits": func(t *testing.T) {
			gen := func(s *prop.Source) (n int) {
				for edge := range 20 { // each aim may end four workers
					prop.AimNumber(s, fmt.Sprint("n == ", 100*edge), &n, 100*edge)
				}
				return n
			}
			prop.Check(t, gen, func(_ *prop.T, n int) {
				if n != 0 {
					os.Exit(0)
				}
			}, prop.Law("crash", "F", ""))
		},
		"behindSleep": forEachByte(func(_ *prop.Source, n uint8) {
			time.Sleep(24 * time.Hour)
			panicAt(n, 255)
		}),
		"sameStartTime": forEachByte(func(_ *prop.Source, n uint8) {
			if start := time.Now(); start.UTC().Format(time.RFC3339Nano) != "2000-01-01T00:00:00Z" {
				panic(start)
			}
			time.Sleep(time.Duration(n) * time.Second)
		}),
		"blockedBesideTicker": forEachByte(func(_ *prop.Source, n uint8) {
			if n == 1 {
				go func() {
					for range time.Tick(time.Second) {
					}
				}()
				select {}
			}
			panicAt(n, 255)
		}),
		"sharedChannel": forEachByte(func(_ *prop.Source, n uint8) {
			time.Sleep(time.Microsecond)
			sharedChannel() <- 1
			<-sharedChannel()
			panicAt(n, 255)
		}),
		"mutexHeldByTimer": forEachByte(func(_ *prop.Source, n uint8) {
			if n != 1 {
				return
			}
			var mutex sync.Mutex
			mutex.Lock()
			go func() {
				<-time.After(time.Millisecond)
				mutex.Unlock()
			}()
			mutex.Lock()
			defer mutex.Unlock()
		}),
		"mutexLeftLocked": forEachByte(func(_ *prop.Source, n uint8) {
			sharedMutex.Lock()
			if n != 255 {
				sharedMutex.Unlock()
			}
		}),
		"duplicateName": forEachByte(func(s *prop.Source, n uint8) {
			s.RequireIsolation("F writes registeredNames")
			if registeredNames[n] {
				panic("registered twice")
			}
			registeredNames[n] = true
		}),
		"closesArguments": func(t *testing.T) {
			prop.Check(t, func(s *prop.Source) [2]*session { return prop.Draw[[2]*session](s, prop.From(genSession)) },
				func(t *prop.T, _ [2]*session) { t.True(openSessions.Load() <= 2, "earlier sessions are closed") })
		},
		"writesTemporaryFile": forEachByte(func(_ *prop.Source, n uint8) {
			directory, err := os.MkdirTemp("", "")
			path := filepath.Join(directory, "file")
			if err := errors.Join(err, os.WriteFile(path, nil, 0o600), os.Rename(path, path+"2"), os.RemoveAll(directory)); err != nil {
				panic(err)
			}
		}),
		"waitsForTheClock": forEachByte(func(_ *prop.Source, n uint8) {
			for start := time.Now(); time.Since(start) < time.Microsecond; {
			}
			panicAt(n, 255)
		}),
		"needsARecentYear": forEachByte(func(*prop.Source, uint8) { _ = make([]string, time.Now().Year()-2020) }),
		"selectsOnSharedChannel": forEachByte(func(_ *prop.Source, n uint8) {
			select {
			case <-neverClosed:
			case <-time.After(time.Microsecond):
			}
			panicAt(n, 255)
		}),
		"delayedPanic": forEachByte(func(_ *prop.Source, n uint8) {
			go func() {
				time.Sleep(time.Second)
				panicAt(n, 255)
			}()
		}),
		"behindStateDependentFailure": forEachByte(func(s *prop.Source, n uint8) {
			s.RequireIsolation("F writes registeredNames")
			registeredNames[n] = true
			if len(registeredNames) > 2 || n == 255 {
				panic(fmt.Sprint("reached ", n))
			}
		}),
		"largeTables": forEachByte(func(_ *prop.Source, n uint8) {
			if n == 255 && strconv.IntSize == 64 {
				runtime.KeepAlive([][]byte{make([]byte, int(n)<<22), make([]byte, int(n)<<22), make([]byte, int(n)<<22)})
			}
		}),
		"readsInput": forEachByte(func(_ *prop.Source, n uint8) {
			if _, err := earlyInput.ReadByte(); err == io.EOF {
				panicAt(n, 255)
			}
		}),
		"twoHangs": forEachByte(func(_ *prop.Source, n uint8) {
			loopAtOne(n)
			loopAtMaximum(n)
		}),
		"prints": forEachByte(func(_ *prop.Source, n uint8) {
			fmt.Println("debug output", n)
			panicAt(n, 255)
		}),
	})
}

func TestWorkerVerdicts(t *testing.T) {
	const found = "panic: reached 255"
	for name, expected := range map[string][]string{
		"behindCrashes":               {"fatal error: sync: unlock of unlocked mutex", "in := uint8(1)\n", found},
		"behindExits":                 {found},
		"alwaysExits":                 {"no case was valid: every call ended the process", "--- SKIP"},
		"mostlyExits":                 {"the search ended early", "--- PASS"},
		"behindSleep":                 {found},
		"sameStartTime":               {"--- PASS"},
		"blockedBesideTicker":         {found},
		"sharedChannel":               {found},
		"mutexHeldByTimer":            {"--- PASS"},
		"mutexLeftLocked":             {"deadlock: ", "did not fail again"},
		"duplicateName":               {"did not occur in a fresh worker, in prop_test.", "--- PASS"},
		"closesArguments":             {"--- PASS"},
		"waitsForTheClock":            {found},
		"needsARecentYear":            {"--- PASS"},
		"selectsOnSharedChannel":      {found},
		"delayedPanic":                {found},
		"behindStateDependentFailure": {found},
		"largeTables":                 {"--- PASS"},
		"readsInput":                  {found},
		"writesTemporaryFile":         {"=== RUN   TestFixture\n--- PASS"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			temporary := t.TempDir()
			output := runFixture(t, name, inWorker, "TMPDIR="+temporary)
			wantOutput(t, output, expected...)
			if slices.Contains(expected, found) && strings.Count(output, "replay: ") != (len(expected)+1)/2 {
				t.Errorf("expected one report for each cause in:\n%s", output)
			}
			waitUntilEmpty(t, temporary)
		})
	}
}

// waitUntilEmpty allows for an idle worker, which removes its directory just after the test binary has ended.
func waitUntilEmpty(t *testing.T, directory string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		entries, err := os.ReadDir(directory)
		if err == nil && len(entries) == 0 {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("%s still holds %v: %v", directory, entries, err)
		}
	}
}

func TestEachHangIsReported(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for calls that never return")
	}
	wantOutput(t, runFixture(t, "twoHangs", inWorker), "at prop_test.loopAtOne", "at prop_test.loopAtMaximum")
}

func TestOnlyWorkersAreIsolated(t *testing.T) {
	wantOutput(t, runFixture(t, "duplicateName"), "F writes registeredNames", "--- SKIP")
	wantOutput(t, runFixture(t, "closesArguments"), "--- PASS")
}

func TestOnlyAReplayShowsOutput(t *testing.T) {
	if output := runFixture(t, "prints", inWorker); strings.Contains(output, "debug output") {
		t.Errorf("a search printed:\n%s", output)
	}
	wantOutput(t, runFixture(t, "prints", inWorker, "RANDGEN_REPLAY=r0.73"), "debug output 255", "panic: reached 255")
}

func TestWorkerThatCannotStartFails(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	wantOutput(t, runFixture(t, "documented", inWorker, "TMPDIR="+missing, "TMP="+missing), "cannot start a worker", "--- FAIL")
	wantOutput(t, runFixture(t, "documented", inWorker, "PROP_WORKER_EXITS=1"), "the worker ended before its first case", "no database", "--- FAIL")
}

func init() {
	if engine.IsWorker() && os.Getenv("PROP_WORKER_EXITS") != "" {
		log.Fatal("no database")
	}
}
