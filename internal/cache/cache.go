// Package cache stores the results of analyses on disk, under the hash of all that they depend on.
//
// The cache only saves time. If it cannot be read or written, or an entry is damaged, the result is computed.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"sync"

	store "github.com/rogpeppe/go-internal/cache"
)

// variable is the environment variable that names the directory of the cache, or is "off".
const variable = "RANDGEN_CACHE"

// A Key is the hash of all the inputs of a computation.
type Key [sha256.Size]byte

// NewKey hashes the Go syntax of inputs, which must hold no pointers.
func NewKey(inputs ...any) Key { return sha256.Sum256(fmt.Appendf(nil, "%#v", inputs)) }

// A Cache holds the results of one build of this program. A nil one holds nothing.
type Cache struct {
	store *store.Cache
	build Key
}

// Default returns the cache that the environment selects, after removing the entries that no run has used for five days.
var Default = sync.OnceValue(func() *Cache {
	directory := os.Getenv(variable)
	if directory == "" {
		parent, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		directory = filepath.Join(parent, "randgen")
	}
	if directory == "off" {
		return nil
	}
	return open(directory)
})

func open(directory string) *Cache {
	// Trimming deletes files, so it gets a directory that holds none of the user's.
	directory = filepath.Join(directory, "randgen-analysis")
	_ = os.MkdirAll(directory, 0o700) // store.Open fails if it is missing
	opened, err := store.Open(directory)
	if err != nil {
		return nil
	}
	executable, _ := os.Executable() // without one, hashing fails
	build, err := store.FileHash(executable)
	if err != nil {
		return nil
	}
	_ = opened.Trim() // a read-only cache does not grow
	return &Cache{store: opened, build: build}
}

// Memoize returns the value that is stored under the result of computeKey, or else stores the result of compute.
// An error is not stored, nor a value whose inputs have changed meanwhile. The value must survive encoding/gob.
func (c *Cache) Memoize[T any](computeKey func() (Key, error), compute func() (T, error)) (T, error) {
	if c == nil {
		return compute()
	}
	key, err := computeKey()
	if err != nil {
		return compute() // which reports the cause
	}
	id := store.ActionID(NewKey(c.build, reflect.TypeFor[T]().String(), key))
	var stored T
	if encoded, _, err := c.store.GetBytes(id); err == nil && gob.NewDecoder(bytes.NewReader(encoded)).Decode(&stored) == nil {
		return stored, nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}
	if current, err := computeKey(); err != nil || current != key {
		return value, nil
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return value, fmt.Errorf("encoding a %T for the cache: %w", value, err)
	}
	_ = c.store.PutBytes(id, encoded.Bytes()) // the next run computes it again
	return value, nil
}
