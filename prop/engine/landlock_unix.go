//go:build unix && !aix && !solaris

package engine

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"
)

// From linux/landlock.h.
const (
	landlockCreateRuleset = 444
	landlockAddRule       = 445
	landlockRestrictSelf  = 446
	landlockQueryVersion  = 1
	landlockPathBeneath   = 1

	accessWriteFile = 1 << 1
	accessRemoveDir = 1 << 4
	accessChangeDir = 0x1ff0  // removing and making every type of file
	accessRefer     = 1 << 13 // since version 2
	accessTruncate  = 1 << 14 // since version 3
	accessTCP       = 0b11    // since version 4: bind and connect
	scopeAll        = 0b11    // since version 6: abstract sockets and signals
)

// monitorVariable tells a worker whether it has both Landlock and a fileMonitor.
const monitorVariable = "RANDGEN_MONITORED"

// startRestricted starts cmd from a restricted thread, whose rules it inherits. The first of writable is a directory
// that the process may remove. A mechanism that the kernel lacks is left out, as is the fileMonitor if onDenial is nil.
func startRestricted(cmd *exec.Cmd, writable []string, onDenial func(reason string)) (hasLandlock bool, stopMonitor func(), err error) {
	runOnDisposableThread(func() {
		hasLandlock = restrictThread(writable)
		if onDenial != nil {
			stopMonitor = monitorThread(writable, onDenial)
			cmd.Env = append(cmd.Env, monitorVariable+"="+strconv.FormatBool(hasLandlock && stopMonitor != nil))
		}
		err = cmd.Start()
	})
	return hasLandlock, stopMonitor, err
}

// runOnDisposableThread calls run on a thread that ends after it. The main thread never ends, and would keep a fileMonitor running.
func runOnDisposableThread(run func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // a thread that stays locked ends with its goroutine
		if thread, _, _ := syscall.RawSyscall(systemCallNumbers()["gettid"], 0, 0, 0); int(thread) != os.Getpid() {
			run()
			return
		}
		defer runtime.UnlockOSThread()
		runOnDisposableThread(run)
	}()
	<-done
}

// restrictThread reports whether Landlock applies, in a version that lets files move between writable directories.
func restrictThread(writable []string) bool {
	version, _, errno := syscall.Syscall(landlockCreateRuleset, 0, 0, landlockQueryVersion)
	if errno != 0 {
		return false
	}
	since := func(first uintptr, bits uint64) uint64 {
		if version < first {
			return 0
		}
		return bits
	}
	fileAccess := accessWriteFile | since(3, accessTruncate)
	handled := [3]uint64{fileAccess | accessChangeDir | since(2, accessRefer), since(4, accessTCP), since(6, scopeAll)}
	ruleset, _, errno := syscall.Syscall(landlockCreateRuleset, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return false
	}
	defer syscall.Close(int(ruleset))
	// A rule that cannot be added leaves the worker more restricted.
	allow := func(path string, access uint64) {
		const openPathOnly = 0x200000
		descriptor, err := syscall.Open(path, openPathOnly|syscall.O_CLOEXEC, 0)
		if err != nil {
			return
		}
		defer syscall.Close(descriptor)
		rule := struct {
			access     uint64
			descriptor int32
		}{access, int32(descriptor)}
		_, _, _ = syscall.Syscall6(landlockAddRule, ruleset, landlockPathBeneath, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	}
	allow(os.DevNull, fileAccess)
	allow(filepath.Dir(writable[0]), accessRemoveDir)
	for _, directory := range writable {
		allow(directory, handled[0])
	}
	forbidNewPrivileges()
	_, _, errno = syscall.Syscall(landlockRestrictSelf, ruleset, 0, 0)
	return errno == 0 && version >= 2
}

// forbidNewPrivileges is what lets a thread restrict itself without root.
func forbidNewPrivileges() {
	const setNoNewPrivileges = 38
	_, _, _ = syscall.Syscall6(systemCallNumbers()["prctl"], setNoNewPrivileges, 1, 0, 0, 0, 0)
}
