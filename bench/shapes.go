//go:build linux

package main

import (
	"context"
	"fmt"
	"path/filepath"
)

// A shape returns declaration number index of a package with size of them. Each makes a simple analysis quadratic.
type shape func(index, size int) string

func declareMutualStruct(index, size int) string {
	return fmt.Sprintf("type T%d struct {\n\tValue int\n\tNext  *T%d\n\tOther *T%d\n}\n\nfunc GetValue%[1]d(t *T%[1]d) int { return t.Value }\n",
		index, (index+1)%size, (index*7+3)%size)
}

func declareChainedFunc(index, size int) string {
	if index == size-1 {
		return fmt.Sprintf("func F%d(x int) int { return x }\n", index)
	}
	return fmt.Sprintf("func F%d(x int) int {\n\tif x == %[1]d {\n\t\treturn 0\n\t}\n\treturn F%d(x) + 1\n}\n", index, index+1)
}

// listInputs returns an input with size declarations, and one with ten times as many.
func (declare shape) listInputs(name string, size int) []input {
	write := func(size int) func(context.Context, string) ([]string, error) {
		return func(_ context.Context, module string) ([]string, error) {
			text := []byte("package shape\n")
			for index := range size {
				text = append(text, "\n"+declare(index, size)...)
			}
			return []string{"./shape"}, writeFile(filepath.Join(module, "shape", "shape.go"), text)
		}
	}
	return []input{
		{name: name, write: write(size), static: true},
		{name: name + " ×10", write: write(10 * size), tenTimes: name, static: true},
	}
}
