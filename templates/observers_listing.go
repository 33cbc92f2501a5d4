package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/infer"
)

// describeListing names l in a failure message.
func describeListing(l *infer.Listing) string {
	if l.Cursor != nil {
		return l.Object.Name() + "()." + l.Cursor.Advance
	}
	return l.Object.Name()
}

// listColumn returns a slice of one column of l, which is called with args. It may share memory with the receiver.
func (d *builder) listColumn(receiver jen.Code, l *infer.Listing, column int, args ...jen.Code) jen.Code {
	list := d.env.Method(receiver, l.Target)
	switch l.Form {
	case infer.SliceForm:
		return d.convertSlice(list.Call(args...), l)
	case infer.AppendForm:
		return list.Call(jen.Nil())
	case infer.CursorForm:
		return jen.Qual("slices", "Collect").Call(d.iterateCursor(receiver, l, column))
	}
	if len(l.Results) == 1 && gotype.IsNamed(l.Results[0].Type(), "iter", "Seq") {
		return jen.Qual("slices", "Collect").Call(list.Call(args...))
	}
	return d.env.Prop("Collect").Types(d.env.Type(l.Columns[column])).Call(append([]jen.Code{jen.Lit(column), list}, args...)...)
}

// convertSlice drops the name of the slice type that l returns, which would make it differ from other lists.
func (d *builder) convertSlice(list *jen.Statement, l *infer.Listing) jen.Code {
	if result := l.Results[0].Type(); result != result.Underlying() {
		return d.env.Type(result.Underlying()).Call(list)
	}
	return list
}

// openCursor declares the cursor of l, and releases it when the function returns.
func (d *builder) openCursor(receiver jen.Code, l *infer.Listing) jen.Code {
	cursor := d.let("cursor", d.invoke(receiver, l.Target))
	if l.Cursor.Release != "" {
		d.emit(jen.Defer().Add(callOn(cursor, l.Cursor.Release)))
	}
	return cursor
}

// iterateCursor returns an iter.Seq over one column of l.
func (d *builder) iterateCursor(receiver jen.Code, l *infer.Listing, column int) jen.Code {
	c := l.Cursor
	var yield jen.Code
	body := d.block(func() {
		yield = jen.Id(d.name("yield"))
		cursor := d.openCursor(receiver, l)
		if c.Style == infer.TupleStyle {
			d.iterateTuples(c, cursor, yield, column)
			return
		}
		visit, advance := jen.Add(yield).Call(readGetter(cursor, c.Getters[column])), callOn(cursor, c.Advance)
		var header []jen.Code
		switch c.Style {
		case infer.MoveStyle:
			ok := jen.Id(d.name("ok"))
			header = []jen.Code{op(ok, ":=", callOn(cursor, c.Start)), op(ok, "&&", visit), op(ok, "=", advance)}
		case infer.ValidStyle:
			header = []jen.Code{callOn(cursor, c.Start), op(callOn(cursor, c.Test), "&&", visit), advance}
		case infer.ScannerStyle:
			header = []jen.Code{op(advance, "&&", visit)}
		case infer.HasNextStyle:
			header = []jen.Code{op(callOn(cursor, c.Test), "&&", visit)}
		case infer.NodeStyle:
			header = []jen.Code{jen.Empty(), op(op(cursor, "!=", jen.Nil()), "&&", visit), op(cursor, "=", advance)}
		}
		d.emit(jen.For(header...).Block())
	})
	return jen.Func().Params(jen.Add(yield).Func().Params(d.env.Type(l.Columns[column])).Bool()).Block(body...)
}

// iterateTuples emits the loop that yields one column of the results of c.Advance.
func (d *builder) iterateTuples(c *infer.Cursor, cursor, yield jen.Code, column int) {
	condition := jen.Null()
	if c.Start != "" {
		d.emit(callOn(cursor, c.Start))
	}
	if c.Test != "" {
		condition.Op("!").Add(callOn(cursor, c.Test))
	}
	d.emit(jen.For(condition).Block(d.block(func() {
		names := make([]string, len(c.Getters))
		names[column] = "element"
		if c.HasStatus {
			names = append(names, "ok")
		}
		results := d.bind(callOn(cursor, c.Advance), names...)
		isDone := jen.Op("!").Add(yield).Call(results[column])
		if c.HasStatus {
			isDone = op(jen.Op("!").Add(results[len(results)-1]), "||", isDone)
		}
		d.emit(jen.If(isDone).Block(jen.Return()))
	})...))
}

func callOn(receiver jen.Code, method string, args ...jen.Code) *jen.Statement {
	return jen.Add(receiver).Dot(method).Call(args...)
}

func readGetter(receiver jen.Code, getter infer.Getter) *jen.Statement {
	if getter.IsField {
		return jen.Add(receiver).Dot(getter.Name)
	}
	return callOn(receiver, getter.Name)
}

// sortKeys returns a sorted copy of a slice of integers or strings.
func (d *builder) sortKeys(keys jen.Code) jen.Code {
	return jen.Qual("slices", "Sorted").Call(jen.Qual("slices", "Values").Call(keys))
}

// orderLike returns the sorted keys in the direction of l.
func (d *builder) orderLike(l *infer.Listing, sorted jen.Code) jen.Code {
	if l.Backward {
		return d.env.Prop("Reversed").Call(sorted)
	}
	return sorted
}

func (o *observersTest) checksSeek(l *infer.Listing) bool {
	return l.Cursor != nil && l.Cursor.Seek != "" && l.Sorted && l.KeyColumn == 0
}

// checkSeek seeks pivot, each of keys and the values between them, and advances once from each.
func (o *observersTest) checkSeek(l *infer.Listing, keys, pivot jen.Code) {
	c, relation := l.Cursor, ">"
	if l.Backward {
		relation = "<"
	}
	sorted := o.let("sorted", o.sortKeys(keys))
	// The cursor may hold a lock, so no other observer may be called until it is released.
	body := o.block(func() {
		cursor := o.openCursor(o.self, l)
		o.each(o.env.Prop("Probes").Call(sorted, pivot), "key", func(key jen.Code) {
			move := func(call jen.Code, label, relation string, from jen.Code) (want, exists jen.Code) {
				if c.Style == infer.ValidStyle {
					o.emit(call)
					call = callOn(cursor, c.Test)
				}
				ok := o.bind(call, "ok")[0]
				nearest := o.bind(o.env.Prop("Nearest").Call(sorted, jen.Lit(relation), from), "want", "exists")
				isWrong := op(op(ok, "!=", nearest[1]), "||", op(ok, "&&", op(readGetter(cursor, c.Getters[0]), "!=", nearest[0])))
				o.when(isWrong, func() {
					o.do("Fatalf", jen.Lit(label+" reports %t, and is not at the expected %#v, %t"), key, ok, nearest[0], nearest[1])
				})
				return nearest[0], nearest[1]
			}
			position, exists := move(callOn(cursor, c.Seek, key), c.Seek+"(%#v)", relation+"=", key)
			o.when(exists, func() { move(callOn(cursor, c.Advance), c.Advance+" after "+c.Seek+"(%#v)", relation, position) })
		})
	})
	o.emit(jen.Func().Params().Block(body...).Call())
}
