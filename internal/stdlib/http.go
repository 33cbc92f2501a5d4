package stdlib

// An HTTPAccessor is a field or a function that gives a part of an HTTP message.
type HTTPAccessor struct {
	Kind string // as in package boundaries
	// Key is that of the part. If HasKeyArgument is set, the last argument is.
	Key            string
	HasKeyArgument bool
}

// HTTPAccessors holds the accessors by qualified name. The fields of url.URL count only for the URL of a request.
var HTTPAccessors = map[string]HTTPAccessor{
	"net/http.Request.Method":     {Kind: "method"},
	"net/http.Request.URL":        {Kind: "url"},
	"net/http.Request.RequestURI": {Kind: "path"},
	"net/http.Request.Host":       {Kind: "host"},
	"net/http.Request.RemoteAddr": {Kind: "remote"},
	"net/http.Request.TLS":        {Kind: "tls"},
	"net/http.Request.Body":       {Kind: "body"},
	"net/http.Request.Form":       {Kind: "form values"},
	"net/http.Request.PostForm":   {Kind: "form values"},
	"net/http.Request.BasicAuth":  {Kind: "user"},
	"net/http.Request.UserAgent":  {Kind: "header", Key: "User-Agent"},
	"net/http.Request.Referer":    {Kind: "header", Key: "Referer"},
	"net/http.Request.Cookies":    {Kind: "cookie", Key: "a"},

	"net/http.Response.StatusCode": {Kind: "status"},
	"net/http.Response.Body":       {Kind: "body"},
	"net/http.Response.Location":   {Kind: "header", Key: "Location"},
	"net/http.Response.Cookies":    {Kind: "header", Key: "Set-Cookie"},

	"net/url.URL.Path":        {Kind: "path"},
	"net/url.URL.EscapedPath": {Kind: "path"},

	"net/http.Request.Cookie":        {Kind: "cookie", HasKeyArgument: true},
	"net/http.Request.CookiesNamed":  {Kind: "cookie", HasKeyArgument: true},
	"net/http.Request.FormValue":     {Kind: "form", HasKeyArgument: true},
	"net/http.Request.PostFormValue": {Kind: "form", HasKeyArgument: true},
	"net/http.Request.FormFile":      {Kind: "file", HasKeyArgument: true},
	"net/http.Request.PathValue":     {Kind: "wildcard", HasKeyArgument: true},
	"net/http.Header.Get":            {Kind: "header", HasKeyArgument: true},
	"net/http.Header.Values":         {Kind: "header", HasKeyArgument: true},
	"net/url.Values.Get":             {Kind: "query", HasKeyArgument: true},
	"net/url.Values.Has":             {Kind: "query", HasKeyArgument: true},
}

// SendsHTTPStatus holds the functions whose last argument is the status of a response. They panic unless it has three digits.
var SendsHTTPStatus = parseNames(`net/http.ResponseWriter.WriteHeader net/http.Error net/http.Redirect net/http.RedirectHandler`)

const httpDate = "Sat, 01 Jan 2000 00:00:00 GMT"

// HTTPHeaderSamples holds valid values of standard headers, by canonical key.
var HTTPHeaderSamples = map[string][]string{
	"Accept":                         {"application/json", "text/html, */*;q=0.8"},
	"Accept-Charset":                 {"utf-8"},
	"Accept-Encoding":                {"gzip", "br, deflate;q=0.5, *;q=0"},
	"Accept-Language":                {"en-US,en;q=0.9"},
	"Access-Control-Request-Headers": {"content-type,x-a"},
	"Access-Control-Request-Method":  {"GET", "PUT"},
	"Authorization":                  {"Bearer a.b.c", "Basic YTpi"},
	"Cache-Control":                  {"no-cache", "public, max-age=60"},
	"Connection":                     {"keep-alive, Upgrade"},
	"Content-Disposition":            {`attachment; filename="a.txt"`},
	"Content-Encoding":               {"gzip"},
	"Content-Range":                  {"bytes 0-9/20", "bytes */20"},
	"Content-Type":                   {"application/json", "text/html; charset=utf-8"},
	"Cookie":                         {"a=1; b=2"},
	"Date":                           {httpDate},
	"Etag":                           {`"a"`, `W/"a"`},
	"Expires":                        {httpDate},
	"Forwarded":                      {`for=192.0.2.2;proto=https;host=example.com, for="[2001:db8::1]:80"`},
	"If-Match":                       {`"a"`, "*"},
	"If-Modified-Since":              {httpDate},
	"If-None-Match":                  {`"a", W/"b"`, "*"},
	"If-Unmodified-Since":            {httpDate},
	"Last-Modified":                  {httpDate},
	"Link":                           {`<https://example.com/?page=2>; rel="next"`},
	"Location":                       {"/a", "https://example.com/a"},
	"Origin":                         {"http://example.com", "https://a.example.com:8080", "null"},
	"Range":                          {"bytes=0-9", "bytes=5-", "bytes=-5,0-0"},
	"Referer":                        {"https://example.com/a"},
	"Retry-After":                    {"1", httpDate},
	"Sec-Fetch-Site":                 {"same-origin", "cross-site"},
	"Set-Cookie":                     {"a=1; Path=/; Max-Age=60"},
	"Traceparent":                    {"00-0123456789abcdef0123456789abcdef-0123456789abcdef-01"},
	"Upgrade":                        {"websocket"},
	"User-Agent":                     {"Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0"},
	"X-Forwarded-For":                {"192.0.2.2", "2001:db8::1, 10.0.0.1"},
	"X-Forwarded-Host":               {"example.com"},
	"X-Forwarded-Proto":              {"https"},
	"X-Real-Ip":                      {"192.0.2.2"},
}

// HTTPHostSamples are valid values of the field Host of a request.
var HTTPHostSamples = []string{"a.example.com:8080", "[2001:db8::1]:80"}

// CallsHTTPTransport names, by package name, the methods whose only effect is that of their client's transport.
const CallsHTTPTransport Patterns = "http.Client.Do http.Client.Get http.Client.Head http.Client.Post http.Client.PostForm"

// HTTPMethods are the standard request methods.
var HTTPMethods = []string{"GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS", "CONNECT", "TRACE"}
