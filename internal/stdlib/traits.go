package stdlib

// Calls that are evidence about the code that makes them.
var (
	// Panics holds the functions that always panic.
	Panics = parseNames(`log.Panic* log.Logger.Panic*`)
	// Waits holds the methods that wait for another goroutine.
	Waits = parseNames(`sync.*.Wait*`)
	// CreatesError holds the functions that return a new error.
	CreatesError = parseNames(`errors.New* fmt.Errorf`)
	// DecodesUTF8 holds the functions that treat text as UTF-8, which loses invalid bytes.
	DecodesUTF8 = parseNames(`unicode/utf8.* unicode/utf16.* encoding/json.* encoding/xml.* strings.Map bytes.Map bytes.Runes
		strings.Reader.ReadRune bytes.Reader.ReadRune bufio.Reader.ReadRune io.RuneReader.ReadRune`)
	// NormalizesText holds the functions that change or ignore the case, the spacing or the spelling of text.
	NormalizesText = parseNames(`
		strings.ToLower* strings.ToUpper* strings.ToTitle* strings.EqualFold strings.TrimSpace strings.Fields*
		bytes.ToLower* bytes.ToUpper* bytes.ToTitle* bytes.EqualFold bytes.TrimSpace bytes.Fields*
		unicode.ToLower unicode.ToUpper unicode.ToTitle
		path.Clean path/filepath.Clean net/textproto.Canonical* net/http.Canonical*`)
	// TakesCharacterSet holds the functions whose text argument is a set of characters.
	TakesCharacterSet = parseNames(`strings.*Any strings.Trim strings.TrimLeft strings.TrimRight bytes.*Any bytes.Trim bytes.TrimLeft bytes.TrimRight`)
	// ConcatenatesText holds the functions of strings and bytes that do not search for their arguments.
	ConcatenatesText = parseNames(`strings.Repeat strings.Join bytes.Repeat bytes.Join`)
)
