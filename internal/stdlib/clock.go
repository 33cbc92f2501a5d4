package stdlib

// ClockFunctions holds the parameter and result types of the functions of package time that a clock interface may mirror.
var ClockFunctions = map[string]string{
	"Now":       "() (time.Time)",
	"Since":     "(time.Time) (time.Duration)",
	"Until":     "(time.Time) (time.Duration)",
	"Sleep":     "(time.Duration) ()",
	"After":     "(time.Duration) (<-chan time.Time)",
	"Tick":      "(time.Duration) (<-chan time.Time)",
	"AfterFunc": "(time.Duration, func()) (*time.Timer)",
	"NewTimer":  "(time.Duration) (*time.Timer)",
	"NewTicker": "(time.Duration) (*time.Ticker)",
}
