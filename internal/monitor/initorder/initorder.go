// Package initorder makes a monitored program initialise its packages in the order of the plain build.
//
// The linker derives that order from the imports, and the overlay adds imports. This package imports nothing, so it is initialised
// before any package of the module. It marks the tasks outside the standard library as done, and runs them itself just before that of main.
package initorder

import "unsafe"

// A task is the runtime's initTask, the symbol "path..inittask" of a package. The addresses of its functions follow it.
// A variable with the name of a task that is not in the executable is zero.
type task struct{ state, functionCount uint32 }

// The states of a task.
const (
	pendingState = 0
	doneState    = 2
)

//go:linkname mainTask main..inittask
var mainTask task

// orderIndex selects one of orders. In a test binary, a file of the overlay defines this symbol with another value.
//
//go:linkname orderIndex randgen.orderIndex
var orderIndex int

var isDeferred = map[*task]bool{}

func init() {
	if len(orders[orderIndex]) == 0 || mainTask.functionCount == 0 {
		return
	}
	for _, tasks := range [][]*task{orders[orderIndex], checkDependencies} {
		for _, t := range tasks {
			if t.state == pendingState {
				t.state, isDeferred[t] = doneState, true
			}
		}
	}
	first, replacement := &mainTask.listFunctions()[0], initializeProgram
	firstMainFunction, *first = *first, **(**uintptr)(unsafe.Pointer(&replacement))
}

// firstMainFunction is the address that initializeProgram has replaced in mainTask.
var firstMainFunction uintptr

func initializeProgram() {
	runTasks(orders[orderIndex])
	callFunction(&firstMainFunction)
}

// InitializeCheckDependencies initialises the packages of other modules that the checks use. A worker calls it, and never reaches main.
func InitializeCheckDependencies() { runTasks(checkDependencies) }

func runTasks(tasks []*task) {
	for _, t := range tasks {
		if !isDeferred[t] {
			continue
		}
		functions := t.listFunctions()
		for i := range functions {
			callFunction(&functions[i])
		}
	}
}

//go:nocheckptr
func (t *task) listFunctions() []uintptr {
	return unsafe.Slice((*uintptr)(unsafe.Add(unsafe.Pointer(t), unsafe.Sizeof(*t))), t.functionCount)
}

// callFunction relies on a func value being a pointer to the address of its code.
func callFunction(address *uintptr) { (*(*func())(unsafe.Pointer(&address)))() }
