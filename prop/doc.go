// Package prop runs the property tests that randgen writes.
//
// A generator draws one case from a [Source]. [Check] and [CheckCalls] run it
// on directed cases, which sit on the boundaries that the generator names,
// and then on biased random ones. A failure is shrunk and printed as Go.
//
// A case is a pure function of a list of bounded choices, where smaller means
// simpler. Bias only decides which choices are made, so replaying and
// shrinking need to know nothing about it.
//
// RANDGEN_SEED picks other cases, RANDGEN_TIME keeps each test going for that
// long, and RANDGEN_REPLAY runs the one case that a report names.
//
// # Where to read
//
//   - Choices: source.go records them, repetition.go repeats them, and direct.go enumerates them at a boundary.
//   - Values: fill.go draws any type, with number.go, text.go, list.go and recipe.go; aim.go, like.go and reshape.go move one onto a boundary.
//   - Calls: machine.go and step.go make them; plan.go and strategies.go select them, from statistics.go.
//   - Search: search.go orders the cases, property.go runs one, work.go counts its cost, and contract.go classifies its panics.
//   - Reports: reproducer.go, literal.go and fold.go print a case as Go.
//   - Execution: gotest.go, fuzz.go and register.go pass tests to package engine, which isolates, times and shrinks cases.
package prop
