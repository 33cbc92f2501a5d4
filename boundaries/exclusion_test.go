package boundaries

import "testing"

func TestExcludes(t *testing.T) {
	n := input(0, IntType)
	list := input(1, Type{Kind: SliceKind})
	length := Length(list)
	element := func(index *Term) *Term { return New(Elem, IntType, list, index) }
	within := func(subject, low, high *Term) Step {
		return Step{Verb: Within, Subject: subject, Params: []*Term{low, high}}
	}
	tests := []struct {
		step           Step
		subject, value *Term
		expected       bool
	}{
		{within(n, Int(0), Int(15)), n, Int(16), true},
		{within(n, Int(0), Int(15)), n, Int(15), false},
		{within(n, Int(0), nil), n, Int(-1), true},
		{within(n, nil, Int(1<<62)), n, Int(1<<62 + 1), true},
		{within(n, Int(0), Int(15)), length, Int(16), false},
		{within(n, Int(0), Plus(length, Int(-1))), n, length, true},
		{within(n, Int(0), Plus(length, Int(-1))), n, Int(100), false},
		{within(length, n, nil), n, Plus(length, Int(1)), true},
		{within(length, n, nil), n, length, false},
		{within(element(anyIndex), nil, Int(9)), element(Int(2)), Int(10), true},
		{Step{Verb: Except, Subject: n, Values: []*Term{Int(0)}}, n, Int(0), true},
		{Step{Verb: Limited, Subject: n, Params: []*Term{Int(1024)}}, n, Int(1025), false},
		{Step{Verb: Limited, Subject: n, Params: []*Term{Int(1024)}}, n, Int(-1026), true},
		{Step{Verb: LimitCost, Subject: n, Params: []*Term{Int(1024)}}, n, Int(5000), false},
		{Step{Verb: LimitLength, Subject: list, Params: []*Term{Int(12)}}, length, Int(13), true},
	}
	for _, test := range tests {
		if actual := test.step.Excludes(test.subject, test.value); actual != test.expected {
			t.Errorf("%s excludes %v = %v: %v, expected %v", test.step.DescribeRestriction(nil), test.subject, test.value, actual, test.expected)
		}
	}
}
