// Package stdlib holds every table about the standard library, keyed by qualified name.
// randgen never analyses the standard library's source; it consults these tables.
package stdlib
