package infer

import (
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

// An OutputKind is the way in which a function delivers its output.
type OutputKind int

// The kinds of output.
const (
	OutputReturned OutputKind = iota
	OutputAppended            // returned, after the contents of a slice
	OutputBuffered            // put at the start of a slice
	OutputWritten             // to a writer
	OutputStored              // through a pointer
)

// A Coder is an encoder or a decoder.
type Coder struct {
	*Target
	Output OutputKind
	// OutputIndex is the input that takes the output, or -1 if it is returned.
	OutputIndex int
	// Constructor makes the receiver from a stream, if that is where the text goes or comes from.
	Constructor *Target
}

// KeepsPrefix reports whether the output follows what the slice at OutputIndex held before.
func (c Coder) KeepsPrefix() bool {
	return c.Output == OutputAppended && hasWord(c.Object.Name(), "append")
}

// A Codec is an encoder and a decoder whose signatures mirror each other.
type Codec struct {
	Encoder, Decoder Coder
	kind             pairKind
	Stated           bool
	// IsReflective is set if the value is a struct of any type; see [StructInput].
	IsReflective bool
	// Encoding is the type of an encoding.
	Encoding types.Type
	// EncodingIndex is the decoder's input for the encoding.
	EncodingIndex int
	// ValueInputs are the encoder's inputs that come back, and ValueResults are the
	// decoder's results that hold them, if it returns them.
	ValueInputs, ValueResults []int
	// SharedInputs maps inputs of the decoder to the encoder's that must be the same.
	SharedInputs map[int]int
	// ScratchInputs are the decoder's inputs that only supply memory.
	ScratchInputs []int
	// extraInputs are the encoder's inputs of which the decoder knows nothing.
	extraInputs []int
}

// newCoder finds how f delivers its output.
func (p *Package) newCoder(f *Target, decodes bool) Coder {
	first := len(f.Inputs) - len(f.Params())
	outputs := f.Outputs()
	onlyCounts := !slices.ContainsFunc(outputs, func(v *types.Var) bool { return !gotype.IsInteger(v.Type()) })
	for i, v := range f.Inputs {
		t := v.Type()
		others := len(f.Inputs) > 1 && (!decodes || len(f.Params()) > 1)
		switch {
		case (gotype.IsWriter(t) || gotype.IsBuffer(t) && !decodes) && onlyCounts:
			return Coder{f, OutputWritten, i, nil}
		case i < first || !gotype.IsBytes(t) || !others:
		case len(outputs) == 1 && gotype.IsBytes(outputs[0].Type()) && i == first &&
			(hasWord(f.Object.Name(), "append") || len(f.Params()) > 1 && isOneOf(v.Name(), "dst", "dest", "out", "buf")):
			return Coder{f, OutputAppended, i, nil}
		case f.Mutates(i) && onlyCounts && len(outputs) <= 1:
			return Coder{f, OutputBuffered, i, nil}
		}
	}
	if open := p.findStreamConstructor(f, gotype.IsWriter); open != nil && !decodes && onlyCounts {
		return Coder{f, OutputWritten, 0, open}
	}
	return Coder{f, OutputReturned, -1, nil}
}

// matchSignatures fits the inputs and results of two functions together, or returns nil.
func (p *Package) matchSignatures(enc, dec *Target) *Codec {
	k := &Codec{Encoder: p.newCoder(enc, false), Decoder: p.newCoder(dec, true), Encoding: gotype.Bytes, SharedInputs: map[int]int{}}
	if k.Encoder.Output == OutputReturned {
		if len(enc.Outputs()) != 1 || gotype.IsBool(enc.Results[0].Type()) || gotype.IsBehavior(enc.Results[0].Type()) && !isDriverValue(enc.Results[0].Type()) {
			return nil
		}
		k.Encoding = enc.Results[0].Type()
	}
	free := listOtherInputs(enc, k.Encoder.OutputIndex) // those that have no part yet
	k.ScratchInputs = findScratchInputs(k.Decoder)
	if !p.findEncodingInput(k) {
		return nil
	}
	for _, i := range listOtherInputs(dec, append([]int{k.EncodingIndex, k.Decoder.OutputIndex}, k.ScratchInputs...)...) {
		v := dec.Inputs[i]
		j := findMatchingInput(v, enc, free)
		if j < 0 {
			return nil
		}
		fills := k.Decoder.Output == OutputReturned && boundaries.Is[*types.Pointer](v.Type()) && dec.Mutates(i)
		takesStructs := p.pairsStructInputs(k, j, i)
		switch {
		case takesStructs, fills && (len(free) == 1 || !types.Identical(v.Type(), enc.Inputs[j].Type())):
			k.IsReflective = takesStructs
			k.Decoder.Output = OutputStored
			k.Decoder.OutputIndex = i
			k.ValueInputs = []int{j}
		case gotype.SameBase(v.Type(), enc.Inputs[j].Type()) && !dec.Mutates(i) && !enc.Mutates(j):
			k.SharedInputs[i] = j
		default:
			return nil
		}
		free = slices.DeleteFunc(free, func(f int) bool { return f == j })
	}
	for _, j := range free {
		if !k.matchValue(j) {
			k.extraInputs = append(k.extraInputs, j)
		}
	}
	if len(k.ValueInputs) == 0 || k.Decoder.Output == OutputReturned && len(dec.Outputs()) > len(k.ValueInputs)+1 {
		return nil
	}
	return k
}

// listOtherInputs lists the inputs of f but for its options and those that are taken.
func listOtherInputs(f *Target, taken ...int) []int {
	var list []int
	for i := range f.Inputs {
		if !slices.Contains(taken, i) && !IsOptionList(f, i) {
			list = append(list, i)
		}
	}
	return list
}

// IsOptionList reports whether an input is a variadic list of options, which is left empty.
func IsOptionList(f *Target, input int) bool {
	v := f.Inputs[input]
	return f.IsVariadic() && input == len(f.Inputs)-1 && (gotype.IsBehavior(gotype.Scalar(v.Type())) || startsWithWord(v.Name(), "opt", "opts", "options"))
}

// isKeyLikeName reports whether name is that of an input which any value suits, so
// long as both sides have the same.
func isKeyLikeName(name string) bool {
	return hasWord(name, "key", "secret", "seed", "salt", "nonce", "iv", "dict", "password", "prev", "base", "radix", "order")
}

// findEncodingInput picks the decoder's input for the encoding.
func (p *Package) findEncodingInput(k *Codec) bool {
	k.EncodingIndex = -1
	best := 0
	for i, v := range k.Decoder.Inputs {
		t, score := v.Type(), 1
		fits := gotype.SameBase(t, k.Encoding) || boundaries.IsText(k.Encoding) && carriesText(t) || isDriverValue(k.Encoding) && types.IsInterface(t) && types.AssignableTo(k.Encoding, t)
		if i == k.Decoder.OutputIndex || slices.Contains(k.ScratchInputs, i) || !fits {
			continue
		}
		if !isKeyLikeName(v.Name()) {
			score++
		}
		if !slices.ContainsFunc(k.Encoder.Inputs, func(u *types.Var) bool { return u.Name() == v.Name() }) {
			score++
		}
		if i == 0 && k.Decoder.IsMethod() && k.Decoder.Mutates(0) {
			score = 1
		}
		if score > best {
			k.EncodingIndex = i
			best = score
		}
	}
	if open := p.findStreamConstructor(k.Decoder.Target, gotype.IsReader); k.EncodingIndex < 0 && open != nil && boundaries.IsText(k.Encoding) {
		k.EncodingIndex = 0
		k.Decoder.Constructor = open
	}
	return k.EncodingIndex >= 0
}

func isDriverValue(t types.Type) bool { return gotype.IsNamed(t, "database/sql/driver", "Value") }

// carriesText reports whether bytes can be passed as a t.
func carriesText(t types.Type) bool {
	return boundaries.IsText(t) || gotype.IsReader(t) || gotype.IsBuffer(t)
}

// findMatchingInput returns the one of enc's free inputs that stands for v, or -1.
func findMatchingInput(v *types.Var, enc *Target, free []int) int {
	var found []int
	for _, j := range free {
		if u := enc.Inputs[j]; gotype.SameBase(u.Type(), v.Type()) {
			if u.Name() == v.Name() {
				return j
			}
			found = append(found, j)
		}
	}
	if len(found) != 1 {
		return -1
	}
	return found[0]
}

// matchValue looks for the output in which the encoder's input j comes back.
func (k *Codec) matchValue(j int) bool {
	t := k.Encoder.Inputs[j].Type()
	if k.Decoder.Output != OutputReturned {
		if len(k.ValueInputs) > 0 || !boundaries.IsText(t) {
			return false
		}
		k.ValueInputs = []int{j}
		return true
	}
	found := -1
	for i, v := range k.Decoder.Outputs() {
		plainText := boundaries.IsText(t) && boundaries.IsText(v.Type()) && boundaries.NameOf(t) == nil && boundaries.NameOf(v.Type()) == nil
		if slices.Contains(k.ValueResults, i) || !gotype.SameBase(v.Type(), t) && !plainText {
			continue
		}
		isProgress := func(i int) bool { return isByteCount(k.Decoder.Results[i]) || isRemainder(k.Decoder.Results[i]) }
		if found < 0 || v.Name() == k.Encoder.Inputs[j].Name() && !isProgress(i) || isProgress(found) && !isProgress(i) {
			found = i
		}
	}
	if found < 0 {
		return false
	}
	k.ValueInputs = append(k.ValueInputs, j)
	k.ValueResults = append(k.ValueResults, found)
	return true
}

func isByteCount(v *types.Var) bool {
	return gotype.IsInteger(v.Type()) && isOneOf(v.Name(), "n", "size", "read", "consumed", "used")
}

func isRemainder(v *types.Var) bool {
	return boundaries.IsText(v.Type()) && isOneOf(v.Name(), "rest", "remaining", "remainder", "tail", "left")
}

// DecodedType returns the type in which the decoder delivers the nth value.
func (k *Codec) DecodedType(n int) types.Type {
	switch k.Decoder.Output {
	case OutputReturned:
		return k.Decoder.Results[k.ValueResults[n]].Type()
	case OutputStored:
		return k.Decoder.Inputs[k.Decoder.OutputIndex].Type()
	}
	return gotype.Bytes
}

// ValueVars returns the encoder's inputs that come back.
func (k *Codec) ValueVars() []*types.Var {
	var vars []*types.Var
	for _, j := range k.ValueInputs {
		vars = append(vars, k.Encoder.Inputs[j])
	}
	return vars
}

// HasExtraInputs reports whether the encoder has inputs of which the decoder knows nothing.
func (k *Codec) HasExtraInputs() bool { return len(k.extraInputs) > 0 }

// ValueType returns the type of the first value, which for most pairs is the only one.
func (k *Codec) ValueType() types.Type { return k.Encoder.Inputs[k.ValueInputs[0]].Type() }

// findStreamConstructor returns the constructor that makes the receiver of f from nothing but
// a stream, as NewEncoder(w) does, or nil.
func (p *Package) findStreamConstructor(f *Target, isStream func(types.Type) bool) *Target {
	if m := p.machineOf[p.targetOf[f.Object]]; m != nil {
		for _, g := range m.Constructors {
			if len(g.Inputs) == 1 && isStream(g.Inputs[0].Type()) && len(g.Results) == 1 && gotype.SameBase(g.Results[0].Type(), f.Inputs[0].Type()) {
				return g
			}
		}
	}
	return nil
}
