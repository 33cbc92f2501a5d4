package stdlib

import (
	"slices"
	"strings"
)

// What functions require of their arguments.
var (
	// PanicsOnInvalidArgument holds the functions that validate their arguments by panicking.
	PanicsOnInvalidArgument = parseNames(`
		strings.Repeat strings.Builder.Grow strings.Replace
		bytes.Repeat bytes.Buffer.Grow bytes.Buffer.Truncate bytes.Buffer.Next bytes.Replace
		slices.Repeat slices.Grow slices.Max slices.Min slices.MaxFunc slices.MinFunc
		slices.Insert slices.Delete slices.Replace slices.Chunk
		strconv.Format* strconv.Append* math/rand.* math/rand/v2.* crypto/rand.*
		math/big.NewRat math/big.NewFloat math/big.*.Div* math/big.*.Mod* math/big.*.Quo* math/big.*.Rem*
		math/big.*.Inv* math/big.*.Sqrt* math/big.*.Text* math/big.*.SetFrac* math/big.*.SetFloat*
		math/big.*.SetBit* math/big.*.Bit* math/big.*.Fill*
		math/bits.Div* math/bits.Rem* *.Must* net/http.ServeMux.Handle* time.NewTicker time.Date reflect.* container/heap.* container/list.*`)

	// AllocatesLastArgument holds the functions whose last argument is a number of elements to allocate.
	AllocatesLastArgument = parseNames(`
		strings.Repeat strings.Builder.Grow bytes.Repeat bytes.Buffer.Grow slices.Repeat slices.Grow bufio.New*Size
		math/rand.Perm math/rand.Rand.Perm math/rand/v2.Perm math/rand/v2.Rand.Perm container/ring.New`)

	// CostsByIntegerArguments holds the functions whose running time grows with each integer argument.
	CostsByIntegerArguments = parseNames(`
		math/big.Int.Lsh math/big.Int.SetBit math/big.Int.MulRange math/big.Int.Binomial math/big.Int.Exp
		math/big.Float.SetPrec math/big.Float.Text math/big.Float.SetMantExp math/big.Rat.FloatString
		strconv.FormatFloat strconv.AppendFloat`)

	// FillsFirstArgument holds the functions whose first argument is a buffer that must be large enough.
	FillsFirstArgument = parseNames(`
		unicode/utf8.EncodeRune encoding/hex.Encode encoding/hex.Decode
		encoding/base32.Encoding.Encode encoding/base32.Encoding.Decode encoding/base64.Encoding.Encode encoding/base64.Encoding.Decode
		encoding/binary.PutUvarint encoding/binary.PutVarint crypto/subtle.XORBytes`)
)

// The naming conventions of the standard library, as patterns of names without package or receiver.
var (
	argumentWriters = strings.Fields(`Sort SortFunc SortStableFunc Stable* Reverse* Shuffle* Put* Push* Pop* Fix* Remove* Init* Insert* Delete* Replace*
		Compact* Copy* Add* Store* Swap* CompareAndSwap* Fprint* Write* Read* Encode* Decode* Unmarshal* Sscan*
		Ints Strings Float64s Slice SliceStable`)
	receiverReaders = strings.Fields(`Len Cap String Bytes Front Back Load Range Cmp CmpAbs Sign Bit BitLen Is?* *Int64 Uint64 Float64 Text
		Next Prev Value Err Error Size Sum Sum[0-9]* Match* Find* Lock RLock Unlock RUnlock TryLock Signal Broadcast Wait Get Do`)
)

// WritesArgument reports whether, by convention, a function or method called name writes through an argument.
func WritesArgument(name string) bool { return matchAnyGlob(argumentWriters, name) }

// PreservesReceiver reports whether, by convention, a method called name leaves its receiver's content unchanged.
func PreservesReceiver(name string) bool { return matchAnyGlob(receiverReaders, name) }

func matchAnyGlob(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matchGlob(pattern, name) })
}
