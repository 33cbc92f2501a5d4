// Package engine runs test cases. Package prop draws them, and go test, go test -fuzz
// and the randgen commands test, diff and locate decide which ones run.
//
// A case is a pure function of a sequence of bounded choices, where smaller means
// simpler. An [Executor] turns a [Request] for a case into a [Result]: [Local] in this
// process, and [Worker] in a confined child process that a crash or a hang may cost.
//
// A search is a [Job]. It runs beside the cases, in a [Session], because a round trip
// for each case would cost more than the case. A [Supervisor] starts it, restarts it
// after a worker has died, and has each distinct failure shrunk and confirmed.
package engine
