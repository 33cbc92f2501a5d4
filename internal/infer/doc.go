// Package infer holds every guess that randgen makes from names, types and doc comments.
//
// Each guess is a named [Rule]. A rule returns data, such as a precondition or a pair of
// functions, together with the [Evidence] for it. It emits no code: the generator turns the data
// into tests, and randgen list prints the evidence.
package infer
