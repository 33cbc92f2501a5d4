//go:build unix && !aix && !solaris

package engine

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

// A fileCall is a system call that names files.
type fileCall struct {
	// operands holds, for each file, the indexes of two arguments: a descriptor, and a path relative to it. One may be -1.
	operands [][2]int
	// followsLink is set if it acts on the target of a final symbolic link, and needsMonitor if Landlock may not cover it.
	followsLink, needsMonitor bool
}

var fileCalls = map[string]fileCall{
	"openat":    {[][2]int{{0, 1}}, true, false},
	"mkdirat":   {[][2]int{{0, 1}}, false, false},
	"unlinkat":  {[][2]int{{0, 1}}, false, false},
	"renameat":  {[][2]int{{0, 1}, {2, 3}}, false, false},
	"renameat2": {[][2]int{{0, 1}, {2, 3}}, false, true},
	"linkat":    {[][2]int{{0, 1}, {2, 3}}, false, true},
	"symlinkat": {[][2]int{{1, 2}}, false, true},
	"truncate":  {[][2]int{{-1, 0}}, true, true},
	"fchmodat":  {[][2]int{{0, 1}}, true, true},
	"fchownat":  {[][2]int{{0, 1}}, true, true},
	"utimensat": {[][2]int{{0, 1}}, true, true},
	"fchmod":    {[][2]int{{0, -1}}, true, true},
	"fchown":    {[][2]int{{0, -1}}, true, true},
	"flock":     {[][2]int{{0, -1}}, true, true},
}

// publicPaths are what the standard library reads by itself: time zones, media types, certificates and randomness.
var publicPaths = []string{"/usr/share", "/etc/localtime", "/etc/mime.types", "/etc/ssl/certs", "/dev/urandom"}

// A fileMonitor decides each fileCall of a worker, from the worker's parent. Landlock refuses a write with an
// error, which the code under test might turn into a failure, and it ignores modes, owners, times and locks.
type fileMonitor struct {
	listener  uintptr
	writable  []string // the worker's own directory first
	onDenial  func(reason string)
	hasLinks  bool // the worker has made a symbolic link
	isStopped atomic.Bool
}

// A notification is a struct seccomp_notif.
type notification struct {
	id                                  uint64
	thread, flags, number, architecture uint32
	counter                             uint64
	args                                [6]uint64
}

// monitorThread starts a monitor for this thread and the processes that it starts, and returns nil if the kernel cannot do that.
func monitorThread(writable []string, onDenial func(string)) (stop func()) {
	listener, errno := installFilter(buildFilter(actionAllow, func(name string) []instruction {
		if fileCalls[name].operands == nil {
			return nil
		}
		return newReturn(actionNotify)
	}), filterNewListener)
	if errno != 0 {
		return nil
	}
	m := &fileMonitor{listener: listener, writable: writable, onDenial: onDenial}
	var serving sync.WaitGroup
	serving.Go(m.serve)
	return func() {
		m.isStopped.Store(true) // kernels before 5.8 do not report that the last process has ended
		serving.Wait()
	}
}

// serve returns once no process has the filter. If this process ends first, every fileCall of the worker fails.
func (m *fileMonitor) serve() {
	const receive, respond, setFlags, wakeOnSameCPU = 0xc0502100, 0xc0182101, 0x40082104, 1
	const pollReadable, pollHangUp, continueCall = 0x1, 0x10, 1
	const diskCheckInterval = 100 * time.Millisecond
	defer syscall.Close(int(m.listener))
	numbers, names := systemCallNumbers(), map[uint32]string{}
	for name := range fileCalls {
		names[uint32(numbers[name])] = name
	}
	_, _, _ = syscall.Syscall(numbers["ioctl"], m.listener, setFlags, wakeOnSameCPU) // older kernels are only slower
	var call notification
	var lastThread uint32
	for lastCheck := time.Now(); !m.isStopped.Load(); {
		if time.Since(lastCheck) > diskCheckInterval {
			lastCheck = time.Now()
			m.limitDiskUse(lastThread)
		}
		poll := struct {
			descriptor       int32
			events, happened int16
		}{int32(m.listener), pollReadable, 0}
		timeout := syscall.NsecToTimespec(int64(diskCheckInterval))
		_, _, _ = syscall.Syscall6(numbers["ppoll"], uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&timeout)), 0, 0, 0)
		if poll.happened&pollHangUp != 0 {
			return
		} else if poll.happened&pollReadable == 0 {
			continue
		}
		call = notification{}
		if _, _, errno := syscall.Syscall(numbers["ioctl"], m.listener, receive, uintptr(unsafe.Pointer(&call))); errno != 0 {
			continue // a signal has interrupted one side
		}
		lastThread = call.thread
		response := struct {
			id, value    uint64
			errno, flags int32
		}{id: call.id, flags: continueCall}
		if detail := m.explainDenial(names[call.number], &call); detail != "" {
			response.errno, response.flags = -int32(syscall.EACCES), 0
			m.deny(deniedReason+detail, call.thread)
		}
		_, _, _ = syscall.Syscall(numbers["ioctl"], m.listener, respond, uintptr(unsafe.Pointer(&response))) // an interrupted call is made again
	}
}

// explainDenial says how a call reaches outside the worker, or returns "".
func (m *fileMonitor) explainDenial(name string, call *notification) string {
	kind, isRead := fileCalls[name], false
	if flags := call.args[2]; name == "openat" {
		isRead = flags&(syscall.O_WRONLY|syscall.O_RDWR|syscall.O_CREAT|syscall.O_TRUNC) == 0
		kind.followsLink = flags&syscall.O_NOFOLLOW == 0
	}
	m.hasLinks = m.hasLinks || name == "symlinkat"
	for _, operand := range kind.operands {
		path, ok := call.readPath(operand[0], operand[1])
		if !m.hasLinks && !strings.Contains(path, "..") && isBelowAny(path, m.writable[0]+"/"+caseDirectoryName) {
			continue
		}
		usesFiles := m.readWord(filesWord) != 0
		if !usesFiles && (isRead || m.readWord(caseCountWord) == 0 || !ok && !kind.needsMonitor) {
			continue // initializers and the runtime may read, and Landlock decides their writes
		}
		path = resolveLinks(path, kind.followsLink)
		isReserved := usesFiles && !isRead && (path == m.writable[0] || isBelowAny(path, m.writable[0]+"/"+journalName, m.writable[0]+"/"+outputName))
		if isBelowAny(path, m.writable...) && !isReserved || path == os.DevNull && name == "openat" {
			continue
		}
		if !isRead {
			return fmt.Sprintf(" by writing to %q", ClipText(path))
		}
		if _, err := os.Stat(path); !ok || err == nil && !isBelowAny(path, publicPaths...) {
			return fmt.Sprintf(" by reading %q", ClipText(path))
		}
	}
	return ""
}

// deny discards the current case. Code that is not known to use files is also stopped, so that its stack shows the call.
func (m *fileMonitor) deny(reason string, thread uint32) {
	m.onDenial(reason)
	if file, err := os.OpenFile(filepath.Join(m.writable[0], journalName), os.O_WRONLY, 0); err == nil {
		defer file.Close()
		_, _ = file.WriteAt(binary.NativeEndian.AppendUint64(nil, 1), 8*deniedWord) // the page exists
	}
	if m.readWord(filesWord) == 0 {
		_, _, _ = syscall.Syscall(systemCallNumbers()["tkill"], uintptr(thread), uintptr(syscall.SIGSYS), 0)
	}
}

// readWord returns a word of the worker's journal, or zero if that does not exist.
func (m *fileMonitor) readWord(index int64) uint64 {
	var word [8]byte
	if descriptor, err := syscall.Open(m.writable[0]+"/"+journalName, syscall.O_RDONLY|syscall.O_CLOEXEC, 0); err == nil {
		defer syscall.Close(descriptor)
		_, _ = syscall.Pread(descriptor, word[:], 8*index)
	}
	return binary.NativeEndian.Uint64(word[:])
}

// limitDiskUse ends the worker that has this thread if its case has more than maxDiskBytes in files.
func (m *fileMonitor) limitDiskUse(thread uint32) {
	if m.readWord(filesWord) == 0 {
		return
	}
	var bytes int64
	_ = filepath.Walk(m.writable[0], func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			bytes += 512 * info.Sys().(*syscall.Stat_t).Blocks
		}
		return nil
	})
	if bytes > maxDiskBytes {
		m.deny(fmt.Sprintf("a case was stopped with over %d MiB in files", maxDiskBytes>>20), thread)
		_, _, _ = syscall.Syscall(systemCallNumbers()["tkill"], uintptr(thread), uintptr(syscall.SIGKILL), 0)
	}
}

// readPath returns the absolute path, not cleaned, that the arguments with these indexes name.
func (call *notification) readPath(descriptorIndex, pathIndex int) (path string, ok bool) {
	if pathIndex >= 0 && call.args[pathIndex] != 0 {
		var buffer [4096]byte
		local := syscall.Iovec{Base: &buffer[0]}
		local.SetLen(len(buffer))
		remote := [2]uint64{call.args[pathIndex], uint64(len(buffer))} // the kernel stops at the end of the mapping
		_, _, errno := syscall.Syscall6(systemCallNumbers()["process_vm_readv"], uintptr(call.thread), uintptr(unsafe.Pointer(&local)), 1, uintptr(unsafe.Pointer(&remote)), 1, 0)
		name, _, _ := bytes.Cut(buffer[:], []byte{0})
		if path = string(name); errno != 0 || filepath.IsAbs(path) {
			return path, errno == 0
		}
	}
	link := "cwd"
	if descriptorIndex >= 0 && int32(call.args[descriptorIndex]) >= 0 {
		link = fmt.Sprint("fd/", int32(call.args[descriptorIndex]))
	}
	directory, err := os.Readlink(fmt.Sprint("/proc/", call.thread, "/", link))
	if err != nil || path == "" {
		return directory, err == nil
	}
	return directory + "/" + path, true
}

// resolveLinks returns the real path of a file that may not exist.
func resolveLinks(path string, followsLink bool) string {
	const maxLinks = 40
	for range maxLinks {
		directory, name := filepath.Split(path)
		resolved, err := filepath.EvalSymlinks(directory)
		if err != nil || !filepath.IsAbs(path) { // the call fails, or names no file
			return filepath.Clean(path)
		}
		path = filepath.Join(resolved, name)
		target, err := os.Readlink(path)
		if err != nil || !followsLink {
			return path
		}
		if path = target; !filepath.IsAbs(target) {
			path = resolved + "/" + target
		}
	}
	return filepath.Clean(path)
}

func isBelowAny(path string, directories ...string) bool {
	return slices.ContainsFunc(directories, func(directory string) bool { return strings.HasPrefix(path+"/", directory+"/") })
}
