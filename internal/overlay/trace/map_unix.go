//go:build unix

package trace

import (
	"os"
	"syscall"
	"unsafe"
)

func mapFile(file *os.File, size int) (unsafe.Pointer, error) {
	memory, err := syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	return unsafe.Pointer(unsafe.SliceData(memory)), err
}
