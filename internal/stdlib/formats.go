package stdlib

import "strings"

// FormatSamples holds valid texts in well-known formats, by the word for the format.
var FormatSamples = map[string][]string{
	"json":     {`{"a":1,"b":{"a":"x\n\u00e9\ud83d\ude00"},"c":[true,null,-1.5e3]}`, `[{"a":[]}, "b", 2]`},
	"xml":      {`<?xml version="1.0"?><a b="1"><c>x &amp; y</c><!-- z --><d/><![CDATA[e]]></a>`},
	"html":     {`<!DOCTYPE html><p class="a">x &amp; <a href="/b">y</a><br><!-- z --></p>`},
	"csv":      {"a,b,c\r\n1,\"x \"\"y\"\"\",\n"},
	"url":      {"https://user:key@example.com:8080/a/b%20c?d=1&e=2#f", "/a/../b?c"},
	"query":    {"a=1&b=x+y&b=%20"},
	"ip":       {"192.0.2.1", "2001:db8::1", "::ffff:192.0.2.1"},
	"cidr":     {"192.0.2.0/24", "2001:db8::/32"},
	"hostport": {"192.0.2.1:80", "[2001:db8::1]:443"},
	"mac":      {"00:00:5e:00:53:01"},
	"email":    {"a.b@example.com", `"A B" <a@example.com>`},
	"mime":     {`text/plain; charset="utf-8"`},
	"duration": {"1h2m3.5s", "-10ms"},
	"date":     {"2024-02-29", "2024-02-29T23:59:59.123+05:30", "Thu, 29 Feb 2024 23:59:59 GMT"},
	"uuid":     {"01234567-89ab-4def-8123-456789abcdef"},
	"base64":   {"YWJjZA==", "YWJj"},
	"hex":      {"0123abCD"},
	"float":    {"-1.5", "2.5e3"},
}

// parserFormats gives the format that a function parses, or "" if its arguments decide that.
var parserFormats = map[string]string{
	"encoding/json.Unmarshal": "json", "encoding/json.Decoder.Decode": "json", "encoding/json.Decoder.Token": "json", "encoding/json.Valid": "json",
	"encoding/json/v2.Unmarshal": "json", "encoding/json/v2.UnmarshalRead": "json", "encoding/json/jsontext.NewDecoder": "json",
	"encoding/xml.Unmarshal": "xml", "encoding/xml.NewDecoder": "xml", "encoding/csv.NewReader": "csv",
	"encoding/base64.Encoding.DecodeString": "base64", "encoding/base64.Encoding.Decode": "base64",
	"encoding/hex.DecodeString": "hex", "encoding/hex.Decode": "hex",
	"net/url.Parse": "url", "net/url.ParseRequestURI": "url", "net/url.ParseQuery": "query",
	"net.ParseIP": "ip", "net/netip.ParseAddr": "ip", "net.ParseCIDR": "cidr", "net/netip.ParsePrefix": "cidr",
	"net.SplitHostPort": "hostport", "net/netip.ParseAddrPort": "hostport", "net.ParseMAC": "mac",
	"net/mail.ParseAddress": "email", "net/mail.ParseAddressList": "email", "mime.ParseMediaType": "mime",
	"time.ParseDuration": "duration", "time.Parse": "", "time.ParseInLocation": "", "uuid.Parse": "uuid",
	"strconv.ParseFloat": "float", "fmt.Sscanf": "", "fmt.Fscanf": "",
}

// FindParserSamples reports whether the function with a qualified name parses text, and returns any samples of its format.
func FindParserSamples(name string) (samples []string, parses bool) {
	format, parses := parserFormats[name]
	return FormatSamples[format], parses || strings.HasPrefix(name, "regexp.Regexp.Find") || strings.HasPrefix(name, "regexp.Regexp.Match")
}

// ImpliedSeparators gives the separator at which a function splits text without an argument that names it.
var ImpliedSeparators = map[string]string{
	"strings.Fields": " ", "strings.FieldsSeq": " ", "bytes.Fields": " ", "bytes.FieldsSeq": " ", "unicode.IsSpace": " ",
	"strings.Lines": "\n", "bytes.Lines": "\n", "bufio.NewScanner": "\n", "bufio.Reader.ReadLine": "\n",
}

// SyntaxKind says how the argument of a standard function describes a text.
type SyntaxKind int

// The kinds of description.
const (
	RegexpSyntax SyntaxKind = iota + 1
	LayoutSyntax            // of package time
	ScanSyntax              // of package fmt
	JSONTarget              // a pointer to decode into
	XMLTarget
)

// A SyntaxArgument is the argument of a standard function that describes the text which it parses.
type SyntaxArgument struct {
	Kind  SyntaxKind
	Index int
}

// SyntaxArguments is keyed by the qualified name of the function.
var SyntaxArguments = map[string]SyntaxArgument{
	"regexp.Compile": {RegexpSyntax, 0}, "regexp.MustCompile": {RegexpSyntax, 0}, "regexp.CompilePOSIX": {RegexpSyntax, 0},
	"regexp.MustCompilePOSIX": {RegexpSyntax, 0}, "regexp.Match": {RegexpSyntax, 0}, "regexp.MatchString": {RegexpSyntax, 0},
	"time.Parse": {LayoutSyntax, 0}, "time.ParseInLocation": {LayoutSyntax, 0},
	"fmt.Sscanf": {ScanSyntax, 1}, "fmt.Fscanf": {ScanSyntax, 1},
	"encoding/json.Unmarshal": {JSONTarget, 1}, "encoding/json.Decoder.Decode": {JSONTarget, 0},
	"encoding/json/v2.Unmarshal": {JSONTarget, 1}, "encoding/json/v2.UnmarshalRead": {JSONTarget, 1},
	"encoding/xml.Unmarshal": {XMLTarget, 1}, "encoding/xml.Decoder.Decode": {XMLTarget, 0}, "encoding/xml.Decoder.DecodeElement": {XMLTarget, 0},
}
