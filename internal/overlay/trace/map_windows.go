package trace

import (
	"os"
	"syscall"
	"unsafe"
)

func mapFile(file *os.File, size int) (unsafe.Pointer, error) {
	mapping, err := syscall.CreateFileMapping(syscall.Handle(file.Fd()), nil, syscall.PAGE_READWRITE, 0, 0, nil)
	if err != nil {
		return nil, err
	}
	address, err := syscall.MapViewOfFile(mapping, syscall.FILE_MAP_WRITE, 0, 0, uintptr(size))
	return unsafe.Add(nil, address), err
}
