//go:build unix && !aix && !solaris

package engine

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

func init() {
	system.brokenPipe = syscall.SIGPIPE
	system.removeAtExit = startJanitor
	system.readCPUTime = func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on invalid arguments
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	system.mapWords = func(file *os.File, wordCount int) ([]uint64, error) {
		memory, err := syscall.Mmap(int(file.Fd()), 0, 8*wordCount, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
		if err != nil {
			return nil, err
		}
		if system.startRestricted != nil {
			const randomAccess = 1 // reading ahead would fill pages with zeros that are never used
			_, _, _ = syscall.Syscall(systemCallNumbers()["madvise"], uintptr(unsafe.Pointer(&memory[0])), uintptr(len(memory)), randomAccess)
		}
		return unsafe.Slice((*uint64)(unsafe.Pointer(&memory[0])), wordCount), nil
	}
	// The numbers of system calls differ by architecture.
	if runtime.GOOS == "linux" && (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64") {
		system.startRestricted = startRestricted
		system.filterSystemCalls = filterSystemCalls
		system.limitFileSize = func(bytes int64) { setResourceLimit(syscall.RLIMIT_FSIZE, bytes) }
		system.limitMemory = limitAddressSpace
	}
}

// getFirstAddressSpace returns the size of this process at the first call, or zero.
var getFirstAddressSpace = sync.OnceValue(func() int64 {
	var pageCount int64
	sizes, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(sizes), &pageCount)
	return pageCount * int64(os.Getpagesize())
})

func limitAddressSpace(moreBytes int64) {
	const addressSpaceResource = 9
	if getFirstAddressSpace() > 0 {
		setResourceLimit(addressSpaceResource, getFirstAddressSpace()+moreBytes)
	}
}

func setResourceLimit(resource uintptr, limit int64) {
	var softAndHard [2]uint64
	call := systemCallNumbers()["prlimit64"]
	_, _, errno := syscall.Syscall6(call, 0, resource, 0, uintptr(unsafe.Pointer(&softAndHard)), 0, 0)
	if errno == 0 {
		softAndHard[0] = min(uint64(limit), softAndHard[1])
		_, _, _ = syscall.Syscall6(call, 0, resource, uintptr(unsafe.Pointer(&softAndHard)), 0, 0, 0) // any value up to the hard limit is allowed
	}
}

// janitor waits for the end of its input. The variable keeps that pipe from being finalized.
var janitor *exec.Cmd

// startJanitor starts a shell in a session of its own, which a signal to the process group does not reach.
func startJanitor(prefix string) {
	janitor = exec.Command("/bin/sh", "-c", `read line; set -- "$0"*; [ ! -e "$1" ] || rm -rf -- "$@" || { chmod -R u+rwX -- "$@"; rm -rf -- "$@"; }`, prefix)
	janitor.Dir, janitor.Env = "/", startEnvironment
	janitor.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if _, err := janitor.StdinPipe(); err == nil {
		_ = janitor.Start() // without a shell, a worker's directory is still removed when it is closed
	}
}
