package samples

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	b "github.com/randgen/randgen/boundaries"
)

// maxDocumentFields bounds the fields in one document.
const maxDocumentFields = 250

// A document renders a value of a type with every field set, as its struct tags name them.
type document struct {
	tagKey     string
	open       []*types.Struct // a recursive type is rendered twice
	fieldCount int
}

// A taggedField is a field that a decoder sets.
type taggedField struct {
	name    string
	options []string
	typ     types.Type
}

// listFields returns the fields of a struct, with those of the structs that it embeds.
func (d *document) listFields(structure *types.Struct, depth int) (fields []taggedField) {
	const maxEmbeddingDepth = 4
	for i := range structure.NumFields() {
		field, tag := structure.Field(i), strings.Split(reflect.StructTag(structure.Tag(i)).Get(d.tagKey), ",")
		embedded, isStruct := b.Pointee(field.Type()).Underlying().(*types.Struct)
		if field.Embedded() && isStruct && tag[0] == "" && depth < maxEmbeddingDepth {
			fields = append(fields, d.listFields(embedded, depth+1)...)
		} else if field.Exported() && tag[0] != "-" && d.fieldCount < maxDocumentFields {
			d.fieldCount++
			fields = append(fields, taggedField{cmp.Or(tag[0], field.Name()), tag[1:], field.Type()})
		}
	}
	return fields
}

// visitFields calls visit for each field of structure, unless that is nested in itself twice.
func (d *document) visitFields(structure *types.Struct, visit func(taggedField)) {
	if first := slices.Index(d.open, structure); first >= 0 && slices.Contains(d.open[first+1:], structure) {
		return
	}
	d.open = append(d.open, structure)
	for _, field := range d.listFields(structure, 0) {
		visit(field)
	}
	d.open = d.open[:len(d.open)-1]
}

// formatScalar returns a plausible value for a field, and whether JSON quotes it. It returns "" for a composite type.
func formatScalar(t types.Type, name string) (text string, isString bool) {
	const timestamp = "2024-02-29T23:59:58Z"
	name = strings.ToLower(name)
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	switch kind := b.TypeOf(t); {
	case b.TypeName(t) == "time.Time" || kind.Kind == b.StringKind && mentions("date", "time", "updated", "created", "published"):
		return timestamp, true
	case kind.Kind == b.StringKind && mentions("url", "uri", "link", "href"):
		return "https://example.com/a", true
	case kind.Kind == b.StringKind:
		return "a", true
	case kind.Kind == b.BoolKind:
		return "true", false
	case kind.Number() || types.IsInterface(t):
		return "1", false
	case kind.Textual() && kind.Kind == b.SliceKind:
		return "YQ==", true
	}
	return "", false
}

// RenderJSON returns a document that decodes into a value of type t, or "" if t is an interface.
func RenderJSON(t types.Type) string {
	if t == nil || types.IsInterface(b.Pointee(t)) {
		return ""
	}
	return (&document{tagKey: "json"}).renderJSONValue(taggedField{typ: t}, 0)
}

// maxDocumentDepth ends a type such as "type T []T".
const maxDocumentDepth = 16

func (d *document) renderJSONValue(field taggedField, depth int) string {
	renderElement := func(t types.Type) string { return d.renderJSONValue(taggedField{name: field.name, typ: t}, depth+1) }
	t := b.Pointee(field.typ)
	if text, isString := formatScalar(t, field.name); text != "" && (isString || slices.Contains(field.options, "string")) {
		return strconv.Quote(text)
	} else if text != "" {
		return text
	} else if depth > maxDocumentDepth {
		return "null"
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		var members []string
		d.visitFields(t, func(field taggedField) {
			members = append(members, fmt.Sprintf("%q:%s", field.name, d.renderJSONValue(field, depth+1)))
		})
		return "{" + strings.Join(members, ",") + "}"
	case *types.Map:
		return `{"1":` + renderElement(t.Elem()) + "}"
	case *types.Pointer:
		return renderElement(t.Elem())
	case interface{ Elem() types.Type }:
		return "[" + renderElement(t.Elem()) + "]"
	}
	return "null"
}

// renderXML returns a document that decodes into a value of type t, or "" if t is an interface.
func renderXML(t types.Type) string {
	if t == nil || types.IsInterface(b.Pointee(t)) {
		return ""
	}
	return (&document{tagKey: "xml"}).renderXMLElement(taggedField{name: "a", typ: t}, "", 0)
}

func (d *document) renderXMLElement(field taggedField, parentNamespace string, depth int) string {
	if depth > maxDocumentDepth {
		return ""
	}
	namespace, name := splitXMLName(field.name, parentNamespace)
	attributes := ""
	content, _ := formatScalar(field.typ, name)
	switch t := field.typ.Underlying().(type) {
	case *types.Struct:
		d.visitFields(t, func(member taggedField) {
			text, _ := formatScalar(b.Pointee(member.typ), member.name)
			switch {
			case b.TypeName(member.typ) == "encoding/xml.Name":
				if member.name != "XMLName" {
					namespace, name = splitXMLName(member.name, namespace)
				}
			case slices.Contains(member.options, "attr"):
				_, local := splitXMLName(member.name, "")
				attributes += fmt.Sprintf(" %s=%q", local, text)
			case slices.ContainsFunc(member.options, func(option string) bool { return option != "omitempty" && option != "any" }):
				content += text // character data
			default:
				content += d.renderXMLElement(member, namespace, depth+1)
			}
		})
	case interface{ Elem() types.Type }:
		if content == "" {
			return d.renderXMLElement(taggedField{name: field.name, typ: t.Elem()}, parentNamespace, depth+1)
		}
	}
	if namespace != parentNamespace {
		attributes = fmt.Sprintf(" xmlns=%q", namespace) + attributes
	}
	for _, element := range slices.Backward(strings.Split(name, ">")) {
		content, attributes = fmt.Sprintf("<%s%s>%s</%[1]s>", element, attributes, content), ""
	}
	return content
}

// splitXMLName splits the name in a struct tag, which is "namespace local" or "local".
func splitXMLName(name, defaultNamespace string) (namespace, local string) {
	if namespace, local, found := strings.Cut(name, " "); found {
		return namespace, local
	}
	return defaultNamespace, name
}
