// Package agent is linked into a monitored program by an overlay. One executable then runs in three roles:
//
//   - The program copies sampled calls into a queue in shared memory (sample.go, encode.go). It starts no goroutine and waits for nothing.
//   - The supervisor takes calls from the queue, and reports findings (supervisor.go). It outlives the program,
//     so pending checks finish however the program ends. A launcher starts it and exits, so that it is no child of the program.
//   - The worker rebuilds the copies and runs the checks (worker.go, decode.go, repeat.go). The supervisor replaces one that dies.
//
// Every package of the module imports this one, whose initialiser takes over the last two roles. They therefore run
// none of the module's initialisers, and a snapshot includes the package-level variables that its checks can read.
package agent
