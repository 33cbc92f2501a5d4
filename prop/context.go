package prop

import (
	"context"
	"reflect"
	"slices"
)

type contextValue struct {
	keyCode string
	key     any
	typ     reflect.Type
}

// ContextValue gives most of the contexts and the requests that are drawn later a drawn V under key, which reports print as keyCode.
func ContextValue[V any](s *Source, keyCode string, key any) {
	if key != nil && !slices.ContainsFunc(s.contextValues, func(v contextValue) bool { return v.keyCode == keyCode }) {
		s.contextValues = append(s.contextValues, contextValue{keyCode, key, reflect.TypeFor[V]()})
	}
}

// drawContextValues returns ctx with the declared values, and its code.
func (s *Source) drawContextValues(ctx context.Context, code string) (context.Context, string) {
	declared := s.contextValues
	s.contextValues = nil // a value may hold a context
	defer func() { s.contextValues = declared }()
	for _, v := range declared {
		if !s.chooseBool(s.percent(90)) {
			continue
		}
		value := s.draw(v.typ)
		ctx = context.WithValue(ctx, v.key, value.Interface())
		if s.reproducer != nil {
			code = "context.WithValue(" + code + ", " + v.keyCode + ", " + s.reproducer.formatLiteral(value, true) + ")"
		}
	}
	return ctx, code
}
