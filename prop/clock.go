package prop

import "time"

// A Clock stands for an injected clock. It calls package time, so it follows the virtual clock of a case.
type Clock struct{}

func (Clock) Now() time.Time                                  { return time.Now() }
func (Clock) Since(t time.Time) time.Duration                 { return time.Since(t) }
func (Clock) Until(t time.Time) time.Duration                 { return time.Until(t) }
func (Clock) Sleep(d time.Duration)                           { time.Sleep(d) }
func (Clock) After(d time.Duration) <-chan time.Time          { return time.After(d) }
func (Clock) Tick(d time.Duration) <-chan time.Time           { return time.Tick(d) }
func (Clock) NewTimer(d time.Duration) *time.Timer            { return time.NewTimer(d) }
func (Clock) NewTicker(d time.Duration) *time.Ticker          { return time.NewTicker(d) }
func (Clock) AfterFunc(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, f) }
