package cache

import (
	"errors"
	"sync"
	"testing"
)

func getKey(name string) func() (Key, error) {
	return func() (Key, error) { return NewKey(name), nil }
}

func getValue(value string) func() (string, error) {
	return func() (string, error) { return value, nil }
}

func TestMemoize(t *testing.T) {
	errFailed := errors.New("failed")
	changingKeys := []string{"key", "other"}
	for _, test := range []struct {
		name       string
		computeKey func() (Key, error)
		compute    func() (string, error)
		expected   string // of a later call with the key "key"
	}{
		{"same key", getKey("key"), getValue("first"), "first"},
		{"other key", getKey("other"), getValue("first"), "second"},
		{"failed computation", getKey("key"), func() (string, error) { return "first", errFailed }, "second"},
		{"failed key", func() (Key, error) { return NewKey("key"), errFailed }, getValue("first"), "second"},
		{"inputs change during the computation", func() (Key, error) {
			key := NewKey(changingKeys[0])
			changingKeys = changingKeys[1:]
			return key, nil
		}, getValue("first"), "second"},
	} {
		c := open(t.TempDir())
		if first, _ := c.Memoize(test.computeKey, test.compute); first != "first" {
			t.Errorf("%s: the first call returned %q", test.name, first)
		}
		if got, err := c.Memoize(getKey("key"), getValue("second")); got != test.expected || err != nil {
			t.Errorf("%s: the second call returned %q, %v; expected %q", test.name, got, err, test.expected)
		}
	}
}

func TestOtherBuildHasOtherEntries(t *testing.T) {
	c := open(t.TempDir())
	c.Memoize(getKey("key"), getValue("first"))
	c.build[0]++
	if got, _ := c.Memoize(getKey("key"), getValue("second")); got != "second" {
		t.Errorf("another build got %q, expected its own result", got)
	}
}

func TestConcurrentWriters(t *testing.T) {
	directory := t.TempDir()
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			c := open(directory)
			for _, name := range []string{"a", "b", "c", "a", "b", "c"} {
				if got, err := c.Memoize(getKey(name), getValue(name)); got != name || err != nil {
					t.Errorf("Memoize(%q) = %q, %v", name, got, err)
				}
			}
		})
	}
	wg.Wait()
}
