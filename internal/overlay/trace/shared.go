package trace

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"unsafe"
)

// A worker keeps what the probes see in a file mapped into its memory, so that it can be read
// after the process has died, at no cost before. The file holds the number of sites, the sites and the counts.

// Variable names the environment variable that turns the probes on.
const Variable = "RANDGEN_TRACE"

const (
	sitesAt  = 8
	siteSize = int(unsafe.Sizeof(Site{}))
)

// Setting returns the value of [Variable] for a worker that is to use the file at path.
func Setting(path string, statements, sites int) string {
	return fmt.Sprintf("%d %d %q", statements, sites, path)
}

func init() {
	setting, ok := os.LookupEnv(Variable)
	if !ok {
		return
	}
	os.Unsetenv(Variable) // a program that the user's TestMain starts must leave the file alone
	if err := start(setting); err != nil {
		fmt.Fprintln(os.Stderr, "randgen: cannot start the probes:", err)
		os.Exit(2)
	}
}

func start(setting string) error {
	var statements, sites int
	var path string
	if _, err := fmt.Fscanf(strings.NewReader(setting), "%d %d %q", &statements, &sites, &path); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	countsAt := sitesAt + sites*siteSize
	size := countsAt + 4*(statements+1)
	if err := file.Truncate(int64(size)); err != nil {
		return err
	}
	memory, err := mapFile(file, size)
	if err != nil {
		return err
	}
	*(*uint64)(memory) = uint64(sites)
	Counts = unsafe.Slice((*uint32)(unsafe.Add(memory, countsAt)), statements)
	visited = make([]bool, statements/blockSize+1)
	Sites, touched = unsafe.Slice((*Site)(unsafe.Add(memory, sitesAt)), sites), make([]int32, sites)
	return nil
}

// A Snapshot is what the probes saw of the last case of a worker.
type Snapshot struct {
	Statements []int
	Sites      []Site
}

// ReadSnapshot reads the file that a dead worker used.
func ReadSnapshot(path string) (r Snapshot, err error) {
	data, err := os.ReadFile(path)
	if err != nil || len(data) < sitesAt {
		return r, err
	}
	sites := int(binary.NativeEndian.Uint64(data))
	countsAt := sitesAt + sites*siteSize
	r.Sites = make([]Site, sites)
	copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(r.Sites))), sites*siteSize), data[sitesAt:])
	for i := range (len(data) - countsAt) / 4 {
		if binary.NativeEndian.Uint32(data[countsAt+4*i:]) != 0 {
			r.Statements = append(r.Statements, i)
		}
	}
	return r, nil
}
