package codegen

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/wording"
)

// listAimUses returns the aims of t that set one input. Their texts are independent of the names of the inputs.
func (s *Suite) listAimUses(t *target) (uses []use) {
	for index, a := range t.aims {
		inputs := listAimInputs(a)
		if inputs == nil || slices.ContainsFunc(inputs, func(i int) bool { return b.HoldsLock(t.fields[i]) }) {
			continue
		}
		e := &emitter{Suite: s, target: t, parameters: map[int]string{}}
		text := ""
		for position, i := range inputs {
			e.parameters[i] = fmt.Sprint("input", position)
			if position > 0 || !isText(t.fields[i]) {
				text += types.TypeString(t.fields[i], nil) + ";"
			}
		}
		u := use{t, index, inputs, text + renderText(e.renderAim(a, label(a.sites)))}
		// Only prop.AimEach can call a function twice from one generator.
		conflicts := func(old use) bool {
			return old.text == u.text && (len(inputs) > 1 || old.inputs[0] == inputs[0] || !types.Identical(t.fields[old.inputs[0]], t.fields[inputs[0]]))
		}
		if !slices.ContainsFunc(uses, conflicts) {
			uses = append(uses, u)
		}
	}
	return uses
}

// listAimInputs returns the input that a sets, and then those that it reads. It returns nil if a sets several.
func listAimInputs(a *aim) []int {
	inputs := []int{int(a.Edge.Subject.Root().Bits)}
	for _, step := range a.listSteps() {
		if int(step.Subject.Root().Bits) != inputs[0] {
			return nil
		}
		for _, operand := range slices.Concat([]*b.Term{step.Subject}, step.Values, step.Params) {
			if operand == nil {
				continue
			}
			operand.Find(func(t *b.Term) bool {
				if t.Op == b.Input && !slices.Contains(inputs, int(t.Bits)) {
					inputs = append(inputs, int(t.Bits))
				}
				return false
			})
		}
	}
	return inputs
}

func isText(t types.Type) bool {
	return types.Identical(t, types.Typ[types.String]) || types.Identical(t, types.NewSlice(types.Typ[types.Byte]))
}

// shareAims declares the function for a group of aims, and has each of its users call it.
func (s *Suite) shareAims(group [][]use) {
	users, first := group[0], group[0][0]
	owner := first.target
	site := owner.aims[first.index].sites[0]
	name := s.nameSharedFunc("aim" + wording.UpperFirst(strings.ReplaceAll(site.Func, ".", "_")))

	e := &emitter{Suite: s, target: owner, parameters: map[int]string{}}
	params, typeParams := []jen.Code{s.sourceParam()}, jen.Null()
	resultType := s.spell(owner.fields[first.inputs[0]])
	if slices.ContainsFunc(users, func(u use) bool { return !types.Identical(u.target.fields[u.inputs[0]], owner.fields[first.inputs[0]]) }) {
		resultType = jen.Id(s.local("Text"))
		typeParams = jen.Types(jen.Add(resultType, s.prop("Text")))
	}
	for position, i := range first.inputs {
		e.parameters[i] = e.nameParameter(owner.Inputs[i].Name())
		if position == 0 {
			params = append(params, jen.Id(e.parameters[i]).Add(resultType))
		} else {
			params = append(params, jen.Id(e.parameters[i]).Add(s.spell(owner.fields[i])))
		}
	}
	taken := labelSet{}
	for _, u := range users {
		maps.Copy(taken, u.target.labels)
	}
	var body []jen.Code
	for _, uses := range group {
		a := owner.aims[uses[0].index]
		text := taken.add(label(a.sites))
		body = append(body, e.renderAim(a, text))
		for _, u := range uses {
			u.target.labels[text], u.target.aimCalls[u.target.aims[u.index]] = true, nil
		}
	}
	body = append(body, jen.Return(jen.Id(e.parameters[first.inputs[0]])))
	code := jen.Func().Id(name).Add(typeParams).Params(params...).Add(resultType).Block(body...)
	owner.declarations = append(owner.declarations, newDeclaration(code, name, sharedPart))
	for _, u := range users {
		own := slices.DeleteFunc(slices.Clone(users), func(other use) bool { return other.target != u.target })
		u.target.aimCalls[u.target.aims[own[0].index]] = s.renderSharedAimCall(name, own)
	}
}

// renderSharedAimCall calls the function name for the uses of one generator.
func (s *Suite) renderSharedAimCall(name string, uses []use) jen.Code {
	t, args := uses[0].target, []jen.Code{s.source()}
	if len(uses) == 1 {
		for _, i := range uses[0].inputs {
			args = append(args, s.input(t, i))
		}
		return s.input(t, uses[0].inputs[0]).Op("=").Id(name).Call(args...)
	}
	args = append(args, jen.Id(name))
	for _, u := range uses {
		args = append(args, jen.Op("&").Add(s.input(t, u.inputs[0])))
	}
	return s.prop("AimEach").Call(args...)
}

// nameParameter returns name, or another if the body of a shared function may use that for something else.
func (e *emitter) nameParameter(name string) string {
	reserved := slices.AppendSeq([]string{e.local("s"), "i", "j", "k", "prop", "math", "bits"}, maps.Values(e.parameters))
	for n := 1; slices.Contains(reserved, name) || e.local(name) != name; n++ {
		if name = "input"; n > 1 {
			name += strconv.Itoa(n)
		}
	}
	return name
}
