package prop

import (
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/randgen/randgen/prop/engine"
)

var (
	registered      = map[string]func(*testing.T){} // by name; written only during initialization
	registeredOrder []string                        // their names, in the order in which tests run without -shuffle
	standIns        sync.Map                        // by stand-in *testing.T: the *[]*property that its Checks add to, in place of running
	extracted       sync.Map                        // by the name of a test: its *property
)

// Register makes tests run in a worker: this test binary again, entered before TestMain. It is to be called
// from an init function. Each test must pass its t to one [Check], [CheckCalls] or [NoCrash], and do nothing else with it.
func Register(tests ...func(*testing.T)) {
	for _, test := range tests {
		registered[nameOf(test)] = test
		registeredOrder = append(registeredOrder, nameOf(test))
	}
	for _, test := range tests {
		engine.EnterBeforeTestMain(nameOf(test), findRegistered)
	}
}

func findRegistered(id engine.TestID) engine.Test {
	if test := registered[id.Name]; test != nil && extractProperty(test) != nil {
		return extractProperty(test)
	}
	return nil
}

func nameOf(test func(*testing.T)) string {
	function := runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name()
	return function[strings.LastIndex(function, ".")+1:]
}

// extractProperty returns that of a test's only Check, or nil. It keeps the name of the test.
func extractProperty(test func(*testing.T)) *property {
	name := nameOf(test)
	if p, ok := extracted.Load(name); ok {
		return p.(*property)
	}
	var properties []*property
	standIn, returned := new(testing.T), make(chan bool)
	standIns.Store(standIn, &properties)
	go func() {
		defer close(returned)
		defer func() { _ = recover() }() // most methods of the stand-in panic or end the goroutine
		test(standIn)
		returned <- true
	}()
	if !<-returned || len(properties) != 1 || !strings.HasPrefix(name, "Test") {
		return nil
	}
	properties[0].info.Name = name
	extracted.Store(name, properties[0])
	return properties[0]
}
