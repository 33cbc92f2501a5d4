package codegen

import (
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
	"github.com/randgen/randgen/templates"
)

const (
	// clientParameter names the drawn HTTP client of a literal.
	clientParameter = "httpClient"
	// reservedURL is the base URL of a literal. Its host does not exist.
	reservedURL = "https://server.invalid"
)

// A partialStart starts the sequences of a type that has no safe constructor. Its values are
// only receivers, and only of the methods that it supports.
type partialStart struct {
	*infer.PartialReceiver
	// err says why no other value of the type can be drawn.
	err error
}

// findPartialStart returns the start for m, which err leaves without another, or nil if it would serve no method.
func (s *Suite) findPartialStart(m *machine, named *types.Named, err error) *partialStart {
	if m.helper || !isStruct(named) || s.madeElsewhere[named.Obj().Name()] {
		return nil
	}
	receiver := s.packageIndex.FindPartialReceiver(named)
	if receiver == nil || !s.canSpellFields(m, receiver.Fields) {
		return nil
	}
	start := &partialStart{receiver, err}
	if !slices.ContainsFunc(s.methods[named.Obj()], func(f *boundaries.Func) bool { return s.targetOf[f.Object] != nil && start.serves(f) }) {
		return nil
	}
	if client := findDrawnClient(receiver.Fields); client != nil {
		s.planHTTP(&m.drawing, boundaries.Pointee(client.Type()))
	}
	return start
}

// canSpellFields reports whether the file of m can name the types of fields.
func (s *Suite) canSpellFields(m *machine, fields []infer.PartialField) bool {
	return !slices.ContainsFunc(fields, func(field infer.PartialField) bool {
		return s.checkAccessible(m.file, field.Type()) != nil || !s.canSpellFields(m, field.Fields)
	})
}

// findDrawnClient returns the first field, at any depth, that gets a drawn HTTP client, or nil.
func findDrawnClient(fields []infer.PartialField) *types.Var {
	for _, field := range fields {
		if field.Kind == infer.DrawnClient {
			return field.Var
		}
		if client := findDrawnClient(field.Fields); client != nil {
			return client
		}
	}
	return nil
}

// serves reports whether tests may call the method f on the literal. An allowed effect, or a directive, may need any field.
func (p *partialStart) serves(f *boundaries.Func) bool {
	return f.SideEffects.Effect == nil && !f.Contract.AsksForTest() && len(f.Contract.Requires) == 0 && p.Supports(f)
}

// needsConstructedReceiver reports whether the receiver of t is a literal, and partner takes one but is not served by it.
func (s *Suite) needsConstructedReceiver(t *templates.Target, partner *boundaries.Func) bool {
	receiver := boundaries.Receiver(t.Object)
	if s.named[receiver] == nil {
		return false
	}
	m := s.knownClass(receiver.Type(), s.named[receiver].File).machine
	isReceiverType := func(v *types.Var) bool { return boundaries.NameOf(v.Type()) == receiver }
	if m == nil || m.partial == nil || !slices.ContainsFunc(boundaries.Inputs(partner.Object), isReceiverType) {
		return false
	}
	return boundaries.Receiver(partner.Object) != receiver || !m.partial.serves(partner)
}

// planPartialReceiver is plan for the receiver of t, and reports whether a partialStart supports t.
func (s *Suite) planPartialReceiver(t *target) bool {
	named, isNamed := boundaries.Pointee(t.fields[0]).(*types.Named)
	if !t.IsMethod() || !isNamed || s.supplierOf(named, t.file) != nil {
		return false
	}
	m := s.knownClass(named, t.file).machine
	if m == nil || m.partial == nil || !visible(t.file, m.file) || !m.partial.serves(t.Func) {
		return false
	}
	s.useMachine(&t.drawing, named, m)
	if findDrawnClient(m.partial.Fields) != nil {
		t.add(messageRecipeKey, nil)
	}
	return true
}

// renderPartialStart writes the start of m, which has a partialStart.
func (s *Suite) renderPartialStart(m *machine) jen.Code {
	base := boundaries.Pointee(m.Type)
	if len(m.partial.Fields) == 0 {
		return s.onMachine("Start", s.prop("Zero").Types(s.spell(base)).Call())
	}
	parameter := ""
	if findDrawnClient(m.partial.Fields) != nil {
		parameter = s.local(clientParameter) + " *" + s.formatCode(s.qualifyHTTP("Client"))
	}
	literal, start := s.renderPartialLiteral(base, m.partial.Fields), "func("+parameter+") *"+s.describe(base)+" { return "
	// jennifer would put the body on lines of its own.
	constructor := jen.Id(start).Add(literal).Id("}")
	return s.onMachine("New", jen.Line().Lit(start+s.formatCode(literal)+" }"), jen.Line().Add(constructor), jen.Nil())
}

// renderPartialLiteral writes the address of a literal of the struct t that sets fields.
func (s *Suite) renderPartialLiteral(t types.Type, fields []infer.PartialField) *jen.Statement {
	var elements []jen.Code
	for _, field := range fields {
		element := jen.Id(field.Name()).Op(":")
		switch field.Kind {
		case infer.EmptyMap:
			element.Add(s.spell(field.Type())).Values()
		case infer.DrawnClient:
			element.Id(s.local(clientParameter))
		case infer.BaseURL:
			element.Lit(reservedURL)
		case infer.NestedLiteral:
			element.Add(s.renderPartialLiteral(boundaries.Pointee(field.Type()), field.Fields))
		}
		elements = append(elements, element)
	}
	return jen.Op("&").Add(s.spell(t)).Values(elements...)
}
