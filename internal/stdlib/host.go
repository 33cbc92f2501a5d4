package stdlib

// HostValues are the functions and constants whose values differ between machines or Go releases, but not between runs on one machine.
var HostValues = map[string]bool{
	"os.Hostname": true, "os.Getuid": true, "os.Geteuid": true, "os.Getgid": true, "os.Getegid": true, "os.Getgroups": true, "os.Getpagesize": true,
	"os/user.Current": true, "runtime/debug.ReadBuildInfo": true,
	"runtime.NumCPU": true, "runtime.Version": true, "runtime.GOROOT": true, "runtime.GOOS": true, "runtime.GOARCH": true,
}
