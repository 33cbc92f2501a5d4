package templates

import (
	"github.com/randgen/randgen/boundaries"
)

func isBlank(name string) bool { return name == "" || name == "_" }

// isStatusName reports whether name is one that a builder reuses for the status of every call.
func isStatusName(name string) bool { return name == "err" || name == "ok" }

// resultNames names the wanted results of f as its directives do, for bind.
func resultNames(f *Target, wanted func(int) bool) []string {
	names := make([]string, len(f.Results))
	for i, v := range f.Results {
		switch {
		case !wanted(i):
		case i == f.StatusIndex() && boundaries.IsError(v.Type()):
			names[i] = "err"
		case i == f.StatusIndex():
			names[i] = "ok"
		case !isBlank(v.Name()) && !isStatusName(v.Name()):
			names[i] = v.Name()
		default:
			names[i] = "result"
		}
	}
	return names
}

// sideNames names the results of one of two calls: got, got2, gotErr.
func sideNames(f *Target, side string) []string {
	names := make([]string, len(f.Results))
	for i, v := range f.Results {
		switch {
		case boundaries.IsError(v.Type()):
			names[i] = side + "Err"
		case i == f.StatusIndex():
			names[i] = side + "OK"
		default:
			names[i] = side
		}
	}
	return names
}
