package prop

import (
	"reflect"
	"strings"
)

// HashFunction makes a function of type F whose only result is the [Digest] of its arguments.
func HashFunction[F any]() Recipe {
	t := reflect.TypeFor[F]()
	return Recipe{typ: t, id: "hash", make: func(s *Source) reflect.Value {
		fn := reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
			arguments := make([]any, len(in))
			for i, argument := range in {
				arguments[i] = argument.Interface()
			}
			s.meter.addCallbackWork(2)
			return []reflect.Value{computeDigest(t.Out(0), arguments)}
		})
		if r := s.reproducer; r != nil {
			params := strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyz"[:t.NumIn()], ""), ", ")
			r.bindName(fn, r.formatSignature(t)+" { return prop.Digest["+r.typeName(t.Out(0))+"]("+params+") }")
		}
		return fn
	}}
}
