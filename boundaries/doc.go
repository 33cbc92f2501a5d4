// Package boundaries is randgen's vocabulary, and the solver that turns a boundary
// into input values.
//
// # What the analysis finds
//
// A [Package] has a [Func] for each function. That has the [Contract] which its
// directives state, its [SideEffects], which says whether it is safe to call, and a [Summary].
//
// A summary is written in terms. A [Term] is a value as an expression over the
// function's inputs. A subject is a term that a test could name: an input, or a field,
// element or length of a subject. A [Boundary] is a condition at which the function's
// behaviour changes, with the [PathCondition] that holds there. A [Use] is something
// done with a value that implies a contract, such as indexing with it.
//
// # What a generator does about it
//
// A [Step] sets one subject, within what a [Scope] allows. [Solve] turns a boundary into
// an [Aim], a few steps that put a case on it. If only calls can move the subject, the
// answer is a branch distance; if no subject was traced, it is a hint,
// a constant to try anywhere. Guesses about contracts belong to package infer.
//
// # Questions about types
//
// [Is], [Core], [Pointee] and their neighbours answer what every stage asks of go/types.
package boundaries
