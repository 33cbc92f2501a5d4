package boundaries

import "testing"

func TestRemoveDeadSteps(t *testing.T) {
	text, n := input(0, BytesType), input(1, IntType)
	length := Length(text)
	byteAt := func(index *Term) *Term { return New(Elem, ByteType, text, index) }
	set := func(verb Verb, subject, value *Term) Step {
		return Step{Verb: verb, Subject: subject, Values: []*Term{value}}
	}
	put := func(prefix string) Step {
		return Step{Verb: Put, Subject: text, Values: []*Term{String(prefix)}, Params: []*Term{Int(0)}}
	}
	grow := Step{Verb: Within, Subject: length, Params: []*Term{Int(4), nil}}
	slash := number(ByteType, '/')
	for _, test := range []struct {
		name        string
		guard, edge Step
		isDead      bool
	}{
		{"overwritten byte", set(OneOf, byteAt(Int(0)), slash), set(Near, byteAt(Int(0)), slash), true},
		{"other byte", set(OneOf, byteAt(Int(0)), slash), set(Near, byteAt(Int(1)), slash), false},
		{"overwritten prefix", put("/"), set(Near, byteAt(Int(0)), slash), true},
		{"longer prefix", put("//"), set(Near, byteAt(Int(0)), slash), false},
		{"overwritten length", grow, set(Near, length, Int(9)), true},
		{"length that is read", grow, set(Near, length, Plus(length, Int(1))), false},
		{"length that indexes", grow, set(Near, byteAt(Plus(length, Int(-1))), slash), false},
		{"truncated byte", set(OneOf, byteAt(Int(3)), slash), set(Near, length, Int(2)), true},
		{"byte that the longer neighbour keeps", set(OneOf, byteAt(Int(3)), slash), set(Near, length, Int(3)), false},
		{"byte and a variable length", set(OneOf, byteAt(Int(3)), slash), set(Near, length, n), false},
	} {
		aim := Aim{Before: []Step{test.guard}, Edge: test.edge}.RemoveDeadSteps()
		if isDead := len(aim.Before) == 0; isDead != test.isDead {
			t.Errorf("%s: the guard is removed: %t, expected %t", test.name, isDead, test.isDead)
		}
	}
}
