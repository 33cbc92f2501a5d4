package analyzer

import (
	"encoding/binary"
	"reflect"

	"github.com/randgen/randgen/analyzer/internal/effects"
	"github.com/randgen/randgen/boundaries"
)

// A packed is a value whose terms stand once in a table. Terms share most of their parts, which
// gob would write out at each use. In Value, each term is replaced by one whose Bits are its index.
type packed[T any] struct {
	Value *T
	Terms []packedTerm
}

// A packedTerm has the indexes of earlier terms in place of its Args.
type packedTerm struct {
	Term boundaries.Term
	Args []byte // varints
}

func pack[T any](value *T) *packed[T] {
	type identity struct {
		hash uint64
		typ  boundaries.Type
		args string
	}
	p := new(packed[T])
	byPointer := map[*boundaries.Term]uint64{}
	byIdentity := map[identity]uint64{}
	var add func(t *boundaries.Term) uint64
	add = func(t *boundaries.Term) uint64 {
		if index, ok := byPointer[t]; ok {
			return index
		}
		row := packedTerm{Term: *t}
		row.Term.Args = nil
		for _, arg := range t.Args {
			row.Args = binary.AppendUvarint(row.Args, add(arg))
		}
		id := identity{t.Hash, t.Type, string(row.Args)}
		if _, ok := byIdentity[id]; !ok {
			byIdentity[id] = uint64(len(p.Terms))
			p.Terms = append(p.Terms, row)
		}
		byPointer[t] = byIdentity[id]
		return byPointer[t]
	}
	p.Value = mapTerms(value, func(t *boundaries.Term) *boundaries.Term { return &boundaries.Term{Bits: add(t)} })
	return p
}

func (p *packed[T]) unpack() *T {
	for i := range p.Terms {
		row := &p.Terms[i]
		for args := row.Args; len(args) > 0; {
			index, size := binary.Uvarint(args)
			row.Term.Args = append(row.Term.Args, &p.Terms[index].Term)
			args = args[size:]
		}
	}
	return mapTerms(p.Value, func(t *boundaries.Term) *boundaries.Term { return &p.Terms[t.Bits].Term })
}

// effectsType is that of the largest part of most facts, which holds no terms.
var effectsType = reflect.TypeFor[*effects.Fact]()

// mapTerms returns a copy of value in which replace has been applied to each term that is not part of another.
func mapTerms[T any](value *T, replace func(*boundaries.Term) *boundaries.Term) *T {
	var visit func(v reflect.Value)
	visit = func(v reflect.Value) {
		if v.Type() == effectsType {
			return
		}
		switch v.Kind() {
		case reflect.Pointer:
			if v.IsNil() {
				return
			}
			if t, isTerm := reflect.TypeAssert[*boundaries.Term](v); isTerm {
				v.Set(reflect.ValueOf(replace(t)))
				return
			}
			copied := reflect.New(v.Type().Elem())
			copied.Elem().Set(v.Elem())
			v.Set(copied)
			visit(copied.Elem())
		case reflect.Struct:
			for i := range v.NumField() {
				visit(v.Field(i))
			}
		case reflect.Slice:
			if kind := v.Type().Elem().Kind(); kind == reflect.Pointer || kind == reflect.Struct {
				v.Set(reflect.AppendSlice(v.Slice3(0, 0, 0), v))
				for i := range v.Len() {
					visit(v.Index(i))
				}
			}
		}
	}
	visit(reflect.ValueOf(&value).Elem())
	return value
}
