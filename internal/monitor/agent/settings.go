//go:build unix

package agent

// encodedConfig is a protocol.Config as JSON. The overlay replaces this file by one that sets
// it, and that imports the packages outside the module which must be initialised before a check.
const encodedConfig = ""
