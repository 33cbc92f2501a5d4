// Package callers finds the parameters to which no caller in a module passes data from outside the program.
//
// It reads every package of the module, since callers are importers, and nothing else. Code that involves
// another module or the standard library has no types here, and its values count as outside data.
// Build constraints are ignored, so that every host gets the same result.
package callers
