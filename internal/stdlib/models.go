package stdlib

import (
	"strings"
	"time"
)

// A Model names a behaviour that the analyses reproduce symbolically.
type Model int

// The models. The table below gives the functions that have each.
const (
	Unmodelled Model = iota
	NewError
	FormatError
	FormatText
	Compare
	Less
	EqualBytes
	Equal
	TestEquality // compares its arguments; the result is not modelled
	SearchElement
	IsSorted
	CloneSlice
	ShiftElements // takes time proportional to the length
	FloatBits
	Abs
	Round
	Min
	Max
	IsNaN
	Exponentiate
	BitLength
	LeadingZeros
	TrailingZeros
	OnesCount
	WideProduct // the high and the low half
	DecodeRune
	CountRunes
	HasPrefix
	HasSuffix
	ContainsText
	CutPrefix
	CutSuffix
	NormalizeText
	SplitText
	ParseInteger
	ParseJSON
	AppendJSON   // parses its second argument
	ReformatJSON // parses its receiver
	NewJSONDecoder
	ReadJSON
	ParseUUID
	NilUUID
	MaxUUID
	Lock
	Unlock
	Exit // never returns
)

var modelledFunctions = map[Model]string{
	NewError:      `errors.New`,
	FormatError:   `fmt.Errorf`,
	FormatText:    `fmt.Sprintf`,
	Compare:       `cmp.Compare uuid.UUID.Compare strings.Compare bytes.Compare`,
	Less:          `cmp.Less`,
	EqualBytes:    `bytes.Equal`,
	Equal:         `slices.Equal maps.Equal crypto/hmac.Equal strings.EqualFold bytes.EqualFold`,
	TestEquality:  `slices.Compare crypto/subtle.ConstantTimeCompare`,
	SearchElement: `slices.Contains slices.Index slices.BinarySearch sort.SearchInts sort.SearchStrings sort.SearchFloat64s`,
	IsSorted:      `slices.IsSorted sort.IntsAreSorted sort.StringsAreSorted sort.Float64sAreSorted`,
	CloneSlice:    `slices.Clone`,
	ShiftElements: `slices.Insert slices.Delete`,
	FloatBits:     `math.Float64bits math.Float32bits`,
	Abs:           `math.Abs`,
	Round:         `math.Floor math.Ceil math.Round math.Trunc`,
	Min:           `math.Min`,
	Max:           `math.Max`,
	IsNaN:         `math.IsNaN`,
	Exponentiate:  `math/big.Int.Exp`,
	BitLength:     `math/bits.Len math/bits.Len8 math/bits.Len16 math/bits.Len32 math/bits.Len64`,
	LeadingZeros: `math/bits.LeadingZeros math/bits.LeadingZeros8 math/bits.LeadingZeros16 math/bits.LeadingZeros32
		math/bits.LeadingZeros64`,
	TrailingZeros: `math/bits.TrailingZeros math/bits.TrailingZeros8 math/bits.TrailingZeros16 math/bits.TrailingZeros32
		math/bits.TrailingZeros64`,
	OnesCount:    `math/bits.OnesCount math/bits.OnesCount8 math/bits.OnesCount16 math/bits.OnesCount32 math/bits.OnesCount64`,
	WideProduct:  `math/bits.Mul math/bits.Mul32 math/bits.Mul64`,
	DecodeRune:   `unicode/utf8.DecodeRune unicode/utf8.DecodeRuneInString`,
	CountRunes:   `unicode/utf8.RuneCount unicode/utf8.RuneCountInString`,
	HasPrefix:    `strings.HasPrefix bytes.HasPrefix`,
	HasSuffix:    `strings.HasSuffix bytes.HasSuffix`,
	ContainsText: `strings.Contains bytes.Contains`,
	CutPrefix:    `strings.CutPrefix strings.TrimPrefix bytes.CutPrefix bytes.TrimPrefix`,
	CutSuffix:    `strings.CutSuffix strings.TrimSuffix bytes.CutSuffix bytes.TrimSuffix`,
	NormalizeText: `strings.Clone strings.ToLower strings.ToUpper strings.TrimSpace bytes.Clone bytes.ToLower bytes.ToUpper
		bytes.TrimSpace`,
	SplitText:    `strings.Fields strings.Split bytes.Fields bytes.Split`,
	ParseInteger: `strconv.Atoi`,
	ParseJSON: `encoding/json.Unmarshal encoding/json.Valid encoding/json/v2.Unmarshal encoding/json/jsontext.Value.IsValid
		encoding/json/jsontext.Value.Kind`,
	AppendJSON: `encoding/json.Compact encoding/json.Indent encoding/json/jsontext.AppendFormat`,
	ReformatJSON: `encoding/json/jsontext.Value.Compact encoding/json/jsontext.Value.Indent encoding/json/jsontext.Value.Format
		encoding/json/jsontext.Value.Canonicalize`,
	NewJSONDecoder: `encoding/json.NewDecoder encoding/json/jsontext.NewDecoder`,
	ReadJSON: `encoding/json.Decoder.Decode encoding/json.Decoder.Token encoding/json/v2.UnmarshalRead
		encoding/json/v2.UnmarshalDecode encoding/json/jsontext.Decoder.ReadToken
		encoding/json/jsontext.Decoder.ReadValue encoding/json/jsontext.Decoder.SkipValue`,
	ParseUUID: `uuid.Parse uuid.MustParse uuid.UUID.UnmarshalText`,
	NilUUID:   `uuid.Nil`,
	MaxUUID:   `uuid.Max`,
	Lock: `sync.Mutex.Lock sync.Mutex.TryLock sync.RWMutex.Lock sync.RWMutex.TryLock sync.RWMutex.RLock
		sync.RWMutex.TryRLock sync.Locker.Lock`,
	Unlock: `sync.Mutex.Unlock sync.RWMutex.Unlock sync.RWMutex.RUnlock sync.Locker.Unlock`,
	Exit:   `os.Exit runtime.Goexit log.Fatal log.Fatalf log.Fatalln log.Logger.Fatal log.Logger.Fatalf log.Logger.Fatalln`,
}

var models = indexModels()

func indexModels() map[qualifiedName]Model {
	index := map[qualifiedName]Model{}
	for model, list := range modelledFunctions {
		for qualified := range strings.FieldsSeq(list) {
			index[parseQualifiedName(qualified)] = model
		}
	}
	return index
}

// LookupModel returns the model of name, which is "F" or "T.M", of the package at pkgPath.
func LookupModel(pkgPath, name string) Model { return models[qualifiedName{pkgPath, name}] }

// DurationUnits gives the unit of each method that converts a time.Duration to a number.
var DurationUnits = map[string]time.Duration{
	"time.Duration.Nanoseconds":  time.Nanosecond,
	"time.Duration.Microseconds": time.Microsecond,
	"time.Duration.Milliseconds": time.Millisecond,
	"time.Duration.Seconds":      time.Second,
	"time.Duration.Minutes":      time.Minute,
	"time.Duration.Hours":        time.Hour,
}

// Random bytes are never in one of these formats, so these samples become boundaries.
var (
	// JSONSamples are the emptiest documents, which leave the most unset.
	JSONSamples = []string{"null", "{}", "[]", "[null]", "[{}]", `""`, "0"}
	// UUIDSamples are the Nil and Max UUIDs, and another in each form that uuid.Parse accepts.
	UUIDSamples = []string{
		"00000000-0000-0000-0000-000000000000",
		"ffffffff-ffff-ffff-ffff-ffffffffffff",
		"01234567-89ab-4def-8123-456789abcdef",
		"{01234567-89ab-4def-8123-456789abcdef}",
		"urn:uuid:01234567-89ab-4def-8123-456789abcdef",
		"0123456789AB4DEF8123456789ABCDEF",
	}
)
