package prop

import (
	"io"
	"reflect"
)

// Saved tests get a copy of this file's declarations, so it uses no other file of the package.

// Consume makes a lazy result do its work, up to a bound: it runs an iterator or reads a reader, and ignores any
// other value. It passes visit each row that is yielded, until that returns false, or else all the data and the error.
func Consume(result any, visit func(values []reflect.Value) bool) {
	const maxRows, maxReads, bufferSize = 1000, 256, 512
	v := reflect.ValueOf(result)
	if !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Func) && v.IsNil() {
		return
	}
	if reader, ok := result.(io.Reader); ok {
		var data []byte
		var err error
		buffer := make([]byte, bufferSize)
		for i := 0; i < maxReads && err == nil; i++ {
			var n int
			n, err = reader.Read(buffer)
			data = append(data, buffer[:min(max(n, 0), bufferSize)]...)
		}
		visit([]reflect.Value{reflect.ValueOf(data), reflect.ValueOf(&err).Elem()})
	} else if yield, ok := yieldOf(v.Type()); ok {
		rowCount := 0
		v.Call([]reflect.Value{reflect.MakeFunc(yield, func(row []reflect.Value) []reflect.Value {
			rowCount++
			more := rowCount <= maxRows && visit(row) && rowCount < maxRows
			return []reflect.Value{reflect.ValueOf(more).Convert(yield.Out(0))}
		})})
	}
}

// yieldOf returns the type of t's yield function, if t is shaped like iter.Seq or iter.Seq2.
func yieldOf(t reflect.Type) (reflect.Type, bool) {
	if t.Kind() != reflect.Func || t.NumIn() != 1 || t.NumOut() != 0 {
		return nil, false
	}
	y := t.In(0)
	return y, y.Kind() == reflect.Func && y.NumIn() <= 2 && y.NumOut() == 1 && y.Out(0).Kind() == reflect.Bool
}
