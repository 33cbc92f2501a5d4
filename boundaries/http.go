package boundaries

import "slices"

// The kinds of [HTTPPart]. The first group has no key. Those of the first two are known to prop.Source.HTTP.
const (
	HTTPMethod   = "method"
	HTTPPath     = "path"
	HTTPHost     = "host"
	HTTPRemote   = "remote"
	HTTPTLS      = "tls"
	HTTPUser     = "user"
	HTTPPassword = "password"
	HTTPCancel   = "cancel" // the code waits for a context, or checks it
	HTTPBody     = "body"
	HTTPStatus   = "status"

	HTTPHeader   = "header"
	HTTPQuery    = "query"
	HTTPForm     = "form"
	HTTPFile     = "file"
	HTTPCookie   = "cookie"
	HTTPWildcard = "wildcard"

	HTTPURL        = "url"         // marks the URL of a request
	HTTPFormValues = "form values" // marks the fields Form and PostForm
	HTTPDocument   = "document"    // its values are JSON documents that the code decodes, from any source
	HTTPContext    = "context"     // a value of a context
	HTTPPathIndex  = "path index"  // the path, or a list of its segments, is indexed by a constant
	HTTPSentStatus = "sent status" // its values are the status codes that the code responds with
)

// An HTTPRead says that a function reads a part of an HTTP message. Messages are not told apart.
type HTTPRead struct {
	Part *Term // an HTTPPart
	// Value is one that the function expects there, or nil. It is a constant or a subject.
	Value *Term
	// Route is the pattern of the handler that reads it, or "".
	Route string
}

// maxPartSources bounds the parts that an unknown value is known to derive from.
const maxPartSources = 2

// NewHTTPPart returns the part of a message that has a kind and a key, which is the empty string for a kind without keys.
//
//randgen:skip each Op needs its own number and types of operands
func NewHTTPPart(kind string, key *Term) *Term { return Labelled(HTTPPart, Type{}, kind, key) }

// ListHTTPParts returns the parts of messages that the terms derive from, without those that only decide a Choice.
//
//randgen:skip each Op needs its own number and types of operands
func ListHTTPParts(terms ...*Term) (parts []*Term) {
	for _, t := range terms {
		switch {
		case !t.Has(HasHTTPPart):
		case t.Op == HTTPPart:
			parts = AppendNew(parts, t)
		case t.Op == When:
			parts = AppendNew(parts, ListHTTPParts(t.Args[0])...)
		default:
			parts = AppendNew(parts, ListHTTPParts(t.Args...)...)
		}
	}
	return parts[:min(len(parts), maxPartSources)]
}

// ListHTTPValues returns the texts that cond looks for in parts of messages, or the numbers parsed from them at which it changes.
//
//randgen:skip each Op needs its own number and types of operands
func ListHTTPValues(cond *Term) (reads []HTTPRead) {
	cond, _ = StripNegation(cond)
	if !cond.Has(HasHTTPPart) || cond.Op < Eql || len(cond.Args) != 2 {
		return nil
	}
	var values []*Term
	varying := cond
	if ComparesNumbers(cond) {
		// The Unknown of a length is a sequence, and a byte is a piece of the text.
		varying = cond.Find(func(t *Term) bool { return t.Op == Unknown && t.Type.Number() && t.Has(HasHTTPPart) })
		if varying == nil || varying.Type == ByteType {
			return nil
		}
		values = edges(cond, varying)
	} else if token := Token(cond); token != "" {
		values = []*Term{String(token)}
	} else if cond.Op == Eql {
		values = slices.Concat(listKnownTexts(cond.Args[0]), listKnownTexts(cond.Args[1]))
	}
	for _, part := range ListHTTPParts(varying) {
		for _, value := range values {
			reads = append(reads, HTTPRead{Part: part, Value: value})
		}
	}
	return reads
}

// listKnownTexts returns the constants and the subjects of which t is a concatenation, as "Bearer " + token is.
func listKnownTexts(t *Term) (texts []*Term) {
	switch {
	case !t.Type.Textual() || t.Has(HasHTTPPart):
		return nil
	case t.Op == Sum || t.Op == Convert:
		for _, arg := range t.Args {
			texts = append(texts, listKnownTexts(arg)...)
		}
	case t.Op == Const || StripViews(t).Root() != nil:
		texts = append(texts, StripViews(t))
	}
	return texts
}
