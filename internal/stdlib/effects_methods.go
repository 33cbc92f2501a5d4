package stdlib

import (
	"slices"
	"strings"
)

// ListPackagesWithHarmlessMethods returns the packages whose types have no method with an effect of its own.
func ListPackagesWithHarmlessMethods() []string {
	return slices.Concat(harmlessPackages, strings.Fields("fmt syscall time"))
}

// Loggers are the types, qualified by import path, whose methods write to a log that the value holds.
var Loggers = []string{"log.Logger", "log/slog.Logger"}
