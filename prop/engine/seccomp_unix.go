//go:build unix && !aix && !solaris

package engine

import (
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

// systemCalls are the numbers that this package needs, as name=amd64,arm64. See buildWorkerFilter for those that a worker may make.
const systemCalls = `read=0,63 write=1,64 readv=19,65 writev=20,66 pread64=17,67 pwrite64=18,68 lseek=8,62 close=3,57
	dup=32,23 dup3=292,24 fcntl=72,25 ioctl=16,29 pipe2=293,59 fsync=74,82 fdatasync=75,83 ftruncate=77,46
	fstat=5,80 newfstatat=262,79 statx=332,291 fstatfs=138,44 faccessat=269,48 readlinkat=267,78 getdents64=217,61
	getcwd=79,17 chdir=80,49 fchdir=81,50 mmap=9,222 mprotect=10,226 munmap=11,215 mremap=25,216 madvise=28,233
	mincore=27,232 brk=12,214 futex=202,98 sched_yield=24,124 sched_getaffinity=204,123 set_robust_list=273,99
	rseq=334,293 prctl=157,167 rt_sigaction=13,134 rt_sigprocmask=14,135 rt_sigreturn=15,139 sigaltstack=131,132
	restart_syscall=219,128 exit=60,93 exit_group=231,94 epoll_create1=291,20 epoll_ctl=233,21 epoll_pwait=281,22
	eventfd2=290,19 ppoll=271,73 pselect6=270,72 nanosleep=35,101 clock_nanosleep=230,115 clock_gettime=228,113
	gettimeofday=96,169 setitimer=38,103 timer_create=222,107 timer_settime=223,110 timer_delete=226,111
	getpid=39,172 getppid=110,173 gettid=186,178 getuid=102,174 geteuid=107,175 getgid=104,176 getegid=108,177
	getgroups=115,158 getrusage=98,165 prlimit64=302,261 uname=63,160 sysinfo=99,179 getrandom=318,278 seccomp=317,277
	statfs=137,43 msync=26,227 sendfile=40,71 splice=275,76 copy_file_range=326,285
	openat=257,56 mkdirat=258,34 unlinkat=263,35 renameat=264,38 renameat2=316,276 linkat=265,37 symlinkat=266,36
	truncate=76,45 fchmod=91,52 fchmodat=268,53 fchown=93,55 fchownat=260,54 utimensat=280,88 flock=73,32
	clone=56,220 kill=62,129 tgkill=234,131 tkill=200,130 process_vm_readv=310,270`

var systemCallNumbers = sync.OnceValue(func() map[string]uintptr { return parseSystemCalls(runtime.GOARCH) })

func parseSystemCalls(architecture string) map[string]uintptr {
	numbers := map[string]uintptr{}
	for entry := range strings.FieldsSeq(systemCalls) {
		name, both, _ := strings.Cut(entry, "=")
		text, arm64, _ := strings.Cut(both, ",")
		if architecture == "arm64" {
			text = arm64
		}
		number, _ := strconv.Atoi(text) // a test checks the table
		numbers[name] = uintptr(number)
	}
	return numbers
}

// An instruction is a struct sock_filter. The constants are from linux/filter.h and linux/seccomp.h.
type instruction struct {
	code                  uint16
	skipIfTrue, skipIfNot uint8
	operand               uint32
}

const (
	opLoad, opIfEqual, opIfAtLeast, opIfAnyBit, opReturn = 0x20, 0x15, 0x35, 0x45, 0x06
	numberOffset, architectureOffset, argumentsOffset    = 0, 4, 16

	actionAllow, actionTrap, actionNotify, actionError = 0x7fff0000, 0x30000, 0x7fc00000, 0x50000
)

func newReturn(action uint32) []instruction { return []instruction{{opReturn, 0, 0, action}} }

// buildFilter returns a program that runs the rule of each call in systemCalls, and takes otherAction for the rest.
func buildFilter(otherAction uint32, getRule func(name string) []instruction) []instruction {
	// Callers of the system calls from this number on expect kernels that lack them.
	const firstRecentCall = 424
	architecture := map[string]uint32{"amd64": 0xc000003e, "arm64": 0xc00000b7}[runtime.GOARCH]
	program := []instruction{
		{opLoad, 0, 0, architectureOffset}, {opIfEqual, 1, 0, architecture}, {opReturn, 0, 0, actionTrap},
		{opLoad, 0, 0, numberOffset}, {opIfAtLeast, 0, 1, firstRecentCall}, {opReturn, 0, 0, actionError | uint32(syscall.ENOSYS)},
	}
	numbers := systemCallNumbers()
	for _, name := range slices.Sorted(maps.Keys(numbers)) {
		if rule := getRule(name); rule != nil {
			program = append(program, instruction{opIfEqual, 0, uint8(len(rule)), uint32(numbers[name])})
			program = append(program, rule...)
		}
	}
	return append(program, newReturn(otherAction)...)
}

// buildWorkerFilter returns the filter that a worker installs after initialization. isMonitored says whether a fileMonitor checks its paths.
func buildWorkerFilter(isMonitored bool) []instruction {
	const cloneThread = 0x10000
	allowIf := func(test uint16, firstArgument uint32) []instruction {
		return []instruction{{opLoad, 0, 0, argumentsOffset}, {test, 0, 1, firstArgument}, {opReturn, 0, 0, actionAllow}, {opReturn, 0, 0, actionTrap}}
	}
	return buildFilter(actionTrap, func(name string) []instruction {
		switch name {
		case "clone":
			return allowIf(opIfAnyBit, cloneThread)
		case "kill", "tgkill":
			return allowIf(opIfEqual, uint32(os.Getpid()))
		case "fsync", "fdatasync", "msync": // they succeed at once, so that no test waits for a disk
			return newReturn(actionError)
		case "tkill", "process_vm_readv": // for the monitor only
			return nil
		}
		if fileCalls[name].needsMonitor && !isMonitored {
			return nil
		}
		return newReturn(actionAllow)
	})
}

// Flags of the seccomp system call.
const filterAllThreads, filterNoMitigation, filterNewListener = 0x1, 0x4, 0x8

// installFilter must be called on a locked thread. It returns the listener, if flags ask for one.
func installFilter(filter []instruction, flags uintptr) (listener uintptr, errno syscall.Errno) {
	const setFilter = 1
	program := struct {
		length uint16
		filter *instruction
	}{uint16(len(filter)), &filter[0]}
	forbidNewPrivileges()
	listener, _, errno = syscall.Syscall(systemCallNumbers()["seccomp"], setFilter, filterNoMitigation|flags, uintptr(unsafe.Pointer(&program)))
	return listener, errno
}

// filterSystemCalls covers all threads of this worker, and reports whether its cases may use files.
func filterSystemCalls() (confinesFiles bool) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	isMonitored := slices.Contains(startEnvironment, monitorVariable+"=true")
	failedThread, errno := installFilter(buildWorkerFilter(isMonitored), filterAllThreads)
	return isMonitored && errno == 0 && failedThread == 0
}
