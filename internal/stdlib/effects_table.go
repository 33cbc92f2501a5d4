package stdlib

import "strings"

// Code passed to the standard library needs no entry here: the effect analysis
// attributes it to the function that takes its address.

var (
	harmless = Effect{}
	printing = Effect{Flags: Prints}
	varying  = Effect{Flags: Varies}
	spawning = Effect{Flags: Spawns}
	asserts  = Effect{Flags: Asserts}
	reflects = Effect{Flags: Asserts | Reflects}

	files     = Effect{External | Files, "uses the file system"}
	processes = Effect{External, "starts or controls a process"}
	network   = Effect{External, "uses the network"}
	database  = Effect{External, "uses a database"}
	system    = Effect{External, "calls the operating system"}
	byName    = Effect{External, "calls methods chosen at run time"}
	// A random limit would make the worker fail, and the failure would be blamed on the caller.
	runtimeLimits = Effect{External, "changes a setting of the Go runtime"}

	exits         = Effect{Internal, "can exit the process"}
	endsGoroutine = Effect{Internal, "ends the calling goroutine"}
	stdin         = Effect{Internal, "reads standard input"}
	environment   = Effect{Internal | WritesState, "changes the environment"}
	signals       = Effect{Internal, "handles signals"}
	settings      = Effect{Internal | WritesState, "changes a setting of the standard library"}

	registers      = Effect{Internal | WritesState | WritesRegistry, settings.Description}
	registered     = Effect{Flags: ReadsRegistry}
	setsAndCalls   = Effect{Internal | WritesState | ReadsRegistry, settings.Description}
	setsLogHandler = Effect{Internal | SetsLogHandler, settings.Description}
)

// harmlessPackages have no part that leaves the process, except as effectRules says. The
// packages that do have one are in effectRules alone, where each name that is harmless
// is listed. Whatever is in neither place is an effect, so a new release adds none unseen.
var harmlessPackages = strings.Fields(`archive/tar bufio bytes cmp
	compress/bzip2 compress/flate compress/gzip compress/lzw compress/zlib
	container/heap container/list container/ring context
	crypto crypto/aes crypto/cipher crypto/des crypto/dsa crypto/ecdh crypto/ecdsa crypto/ed25519
	crypto/elliptic crypto/fips140 crypto/hkdf crypto/hmac crypto/hpke crypto/md5 crypto/mldsa crypto/mlkem
	crypto/pbkdf2 crypto/rc4 crypto/rsa crypto/sha1 crypto/sha256 crypto/sha3 crypto/sha512 crypto/subtle
	crypto/x509/pkix database/sql/driver debug/dwarf debug/gosym embed
	encoding encoding/ascii85 encoding/asn1 encoding/base32 encoding/base64 encoding/binary encoding/csv
	encoding/gob encoding/hex encoding/json encoding/json/jsontext encoding/json/v2 encoding/pem encoding/xml
	errors go/ast go/build/constraint go/constant go/doc go/doc/comment go/format go/printer go/scanner
	go/token go/types go/version hash hash/adler32 hash/crc32 hash/crc64 hash/fnv hash/maphash html
	image image/color image/color/palette image/draw image/gif image/jpeg image/png index/suffixarray
	io io/fs iter maps math math/big math/bits math/cmplx math/rand math/rand/v2 mime/quotedprintable
	net/mail net/netip net/url path reflect regexp regexp/syntax slices sort strconv strings structs
	sync sync/atomic testing/fstest testing/iotest text/scanner text/tabwriter text/template/parse
	unicode unicode/utf16 unicode/utf8 unique unsafe uuid weak`)

// effectRules are tried in order.
var effectRules = map[string][]effectRule{
	"archive/zip": {
		{files, "OpenReader ReadCloser.Close"}, {registers, "Register*"},
		{registered, "File.Open Reader.Open Writer.Create Writer.CreateHeader Writer.AddFS"},
		{harmless, "NewReader NewWriter FileInfoHeader File.* FileHeader.* Reader.* Writer.*"},
	},
	"context":      {{spawning, "AfterFunc"}, {varying, "WithDeadline* WithTimeout*"}},
	"crypto":       {{registers, "RegisterHash"}, {registered, "Hash.New"}},
	"crypto/ecdh":  {{varying, "*GenerateKey"}},
	"crypto/ecdsa": {{varying, "GenerateKey Sign* *.Sign"}},
	"crypto/hpke":  {{varying, "*"}},
	"crypto/mldsa": {{varying, "GenerateKey *.Sign"}},
	"crypto/mlkem": {{varying, "Generate* *.Encapsulate"}},
	"crypto/rand":  {{varying, "*"}},
	"crypto/rsa":   {{varying, "Generate* Encrypt* SignPSS *.Sign"}},
	"crypto/tls":   {{harmless, "CipherSuite* InsecureCipherSuites VersionName X509KeyPair Config.Clone *.String *Error.* *.Error"}, {files, "LoadX509KeyPair"}, {network, "*"}},
	"crypto/x509": {
		{files, "SystemCertPool Certificate.Verify"}, {settings, "SetFallbackRoots"},
		{harmless, "Parse* Marshal* Create* *PEMBlock OIDFrom* NewCertPool *.*"},
	},
	"database/sql":     {{harmless, "Null* Named ConvertAssign *.String"}, {database, "*"}},
	"encoding/gob":     {{registers, "Register*"}, {registered, "Decoder.Decode*"}},
	"encoding/json/v2": {{reflects, "MarshalFunc MarshalToFunc UnmarshalFunc UnmarshalFromFunc"}},
	"errors":           {{asserts, "As AsType"}},
	"expvar":           {{registers, "New* Publish"}, {registered, "Get"}, {harmless, "Int.* Float.* String.* Map.*"}},
	"flag": {
		{exits, "FlagSet.Parse"}, {printing, "*PrintDefaults"}, {registers, "Var Func BoolFunc TextVar"},
		{registered, "Lookup CommandLine"}, {setsAndCalls, "Parse Set Visit*"},
		{harmless, "NewFlagSet FlagSet.* Arg Args NArg NFlag Parsed"}, {settings, "*"},
	},
	"fmt":           {{printing, "Print*"}, {stdin, "Scan Scanf Scanln"}, {harmless, "[FS]print* [FS]scan* Append* Errorf FormatString *.*"}},
	"go/ast":        {{printing, "Print"}},
	"go/parser":     {{files, "ParseDir ParseFile ParseExprFrom"}, {harmless, "ParseExpr"}},
	"hash/maphash":  {{varying, "MakeSeed Hash.*"}},
	"html/template": templateRules,
	"image":         {{registers, "RegisterFormat"}, {registered, "Decode DecodeConfig"}},
	"io/ioutil":     {{harmless, "ReadAll NopCloser Discard"}, {files, "*"}},
	"log": {
		{exits, "Fatal* Logger.Fatal*"}, {settings, "Set*"},
		{harmless, "New Default Flags Prefix Logger.Set* Logger.Flags Logger.Prefix"}, {printing, "Print* Panic* Output Writer Logger.*"},
	},
	"log/slog": {
		{setsLogHandler, "SetDefault"}, {settings, "Set*"}, {printing, "Debug* Info* Warn* Error* Log* Default With"},
		{harmless, `Any Bool Duration Float64 Group GroupAttrs Int Int64 String Time Uint64 *Value *.* DiscardHandler
			New NewJSONHandler NewTextHandler NewMultiHandler NewLogLogger NewRecord`},
	},
	"math/rand":    {{settings, "Seed"}, {harmless, "New* *.*"}, {varying, "*"}},
	"math/rand/v2": {{harmless, "New* *.*"}, {varying, "*"}},
	"mime":         {{settings, "AddExtensionType"}, {harmless, "*MediaType TypeByExtension ExtensionsByType Word*.*"}},
	"mime/multipart": {
		// Form.RemoveAll and FileHeader.Open reach only the files that ReadForm has written.
		{files, "Reader.ReadForm"}, {varying, "NewWriter"},
		{harmless, "NewReader FileContentDisposition Part.* Reader.* Writer.* Form.RemoveAll FileHeader.Open"},
	},
	"net": {
		{harmless, `Parse* IP.* IPMask.* IPNet.* IPv4* CIDRMask SplitHostPort JoinHostPort HardwareAddr.*
			*Addr.* *AddrFromAddrPort *Error.* Flags.* Buffers.* Pipe`},
		{network, "*"},
	},
	"net/http": {
		{files, "Request.ParseMultipartForm ServeFile Dir.*"},
		{settings, "Handle HandleFunc"}, {spawning, "TimeoutHandler"},
		{harmless, `Header.* Cookie.* Request.* Response.* ServeMux.* HandlerFunc.* *Error.* *.String NoBody noBody.*
			CanonicalHeaderKey DetectContentType StatusText Parse* NewRequest* NewServeMux ReadRequest ReadResponse
			Error NotFound* Redirect* SetCookie StripPrefix MaxBytes* AllowQuerySemicolons ServeContent ServeFileFS FileServer* FS
			*ResponseController ResponseController.* *CrossOriginProtection CrossOriginProtection.*`},
		{network, "*"},
	},
	"net/http/cookiejar": {{varying, "New Jar.*"}},
	"net/http/httputil":  {{harmless, "DumpRequest DumpResponse NewChunked*"}, {network, "*"}},
	"net/http/httptest":  {{harmless, "NewRecorder NewRequest* ResponseRecorder.*"}, {network, "*"}},
	"net/textproto":      {{network, "Dial"}, {harmless, "CanonicalMIMEHeaderKey NewConn NewReader NewWriter Trim* *.*"}},
	"os": {
		{harmless, `IsExist IsNotExist IsPermission IsTimeout IsPathSeparator NewSyscallError *Error.* *Error Expand ExpandEnv
			Getenv LookupEnv Environ Getpagesize Getuid Geteuid Getgid Getegid Hostname TempDir File.Name Stdout Stderr
			Interrupt Kill Args DevNull Path*Separator Err* Mode* FileMode FileInfo O_*`},
		{varying, "Getpid Getppid"}, {exits, "Exit"}, {stdin, "Stdin"},
		{environment, "Setenv Unsetenv Clearenv Chdir"}, {processes, "*Process*"}, {system, "NewFile Pipe"}, {files, "*"},
	},
	"os/exec":       {{harmless, "*Error.*"}, {processes, "*"}},
	"os/signal":     {{signals, "*"}},
	"path/filepath": {{harmless, "Base Clean Dir Ext FromSlash IsAbs IsLocal Join Localize Match Rel Split* ToSlash VolumeName"}, {files, "*"}},
	"reflect": {
		{byName, "*.Method *.MethodByName *.Methods"},
		{reflects, "TypeAssert MakeFunc Append* Copy Value.Interface Value.Set Value.SetMapIndex Value.Call* Value.Convert Value.*Send"},
	},
	"runtime": {
		{harmless, `Caller* Frames.* FuncForPC Func.* Stack GC Gosched KeepAlive NumCPU Version GOROOT
			SetFinalizer AddCleanup Cleanup.* Pinner.* *Error.*`},
		{endsGoroutine, "Goexit"},
		{varying, "NumGoroutine ReadMemStats"}, {runtimeLimits, "GOMAXPROCS Set*"},
	},
	"runtime/pprof": {{harmless, "Label Labels WithLabels ForLabels Do SetGoroutineLabels"}},
	"runtime/debug": {{harmless, "Stack ReadBuildInfo ParseBuildInfo BuildInfo.*"}, {printing, "PrintStack"}, {runtimeLimits, "Set*"}},
	"sync":          {{spawning, "WaitGroup.Go"}},
	"syscall":       {{harmless, "Errno.* Signal.* WaitStatus.* Timespec.* Timeval.* NsecTo* Getpagesize Getpid Getppid Getuid Geteuid Getgid Getegid Errno Signal E[A-Z]* SIG* O_*"}, {files, "Flock FcntlFlock Fsync Fdatasync Rename Unlink"}, {system, "*"}},
	"testing":       {{harmless, "Testing"}},
	"text/template": templateRules,
	"time": {
		// LoadLocation only reads the zone database, as time.Local does, and rejects a name that would leave it.
		{harmless, "LoadLocation"}, {Effect{Flags: Varies | Spawns}, "AfterFunc"},
		{varying, "Now Since Until After Tick NewTimer NewTicker"},
		{harmless, "Date Duration FixedZone LoadLocationFromTZData Parse* Sleep Unix* *.*"},
	},
	"uuid": {{varying, "New*"}},
}

// ExecutesTemplate names, by package name, the methods that call methods of their last argument by name.
const ExecutesTemplate Patterns = "template.Template.Execute template.Template.ExecuteTemplate"

var templateRules = []effectRule{
	{files, "*ParseFiles *ParseGlob"}, {byName, "Template.Execute*"},
	{harmless, "*Escape* IsTrue Must New ParseFS *.*"},
}

// modifiers are the External names that change the outside world. Initialisers that only read it can run again in a worker.
var modifiers = map[string]Patterns{
	"crypto/tls":        "Dial* Listen Dialer.*",
	"database/sql":      "DB.Begin* DB.Conn DB.Exec* DB.Ping* DB.Prepare* DB.Query*",
	"io/ioutil":         "Temp* WriteFile",
	"log/syslog":        "Dial New NewLogger",
	"net":               "Dial DialTimeout DialIP DialTCP DialUDP DialUnix Dialer.Dial* Listen ListenConfig.Listen* Listen[IMPTU]*",
	"net/http":          "Get Head Post PostForm Client.Do Client.Get Client.Head Client.Post* ListenAndServe* Serve ServeTLS Server.*Serve*",
	"net/http/httptest": "New*Server",
	"net/rpc":           "Dial*",
	"net/smtp":          "Dial SendMail",
	"os": `Chmod Chown Chtimes CopyFS Create* Lchown Link Mkdir* OpenFile Remove* Rename StartProcess Symlink Truncate WriteFile
		Root.Ch* Root.Create Root.Link Root.Mkdir* Root.OpenFile Root.Remove* Root.Rename Root.Symlink Root.WriteFile Process.Kill Process.Signal`,
	"os/exec": "Cmd.CombinedOutput Cmd.Output Cmd.Run Cmd.Start",
	"syscall": "Bind Connect Creat Exec ForkExec Kill Mkdir* Mkfifo Rename* Rmdir StartProcess Unlink*",
}

// stateReaders read what the WritesState names of their package write.
var stateReaders = map[string]Patterns{
	"archive/zip":  "File.Open Reader.Open Writer.Create Writer.CreateHeader Writer.AddFS",
	"crypto":       "Hash.New Hash.Available",
	"encoding/gob": "Decoder.Decode* Encoder.Encode*",
	"expvar":       "Get New* Publish",
	"flag":         "Arg Args Lookup NArg NFlag Parsed Visit*",
	"image":        "Decode DecodeConfig",
	"mime":         "TypeByExtension ExtensionsByType",
	"os":           "Environ ExpandEnv Getenv LookupEnv TempDir",
	"time":         "Now Parse Unix UnixMicro UnixMilli Time.Local",
}

var stateVariables = map[string]string{"flag": "flag.CommandLine", "os": "os.Environ", "time": "time.Local"}

// Symbols of the runtime, and of reflect, that make no system call that a test could observe.
const (
	computingSymbols Patterns = `runtime.*hash runtime.*hash[0-9]* runtime.memhash* runtime.memmove runtime.memequal* runtime.memclr*
		runtime.typedmem* runtime.typedslicecopy runtime.mallocgc runtime.newobject runtime.newarray runtime.growslice
		runtime.makemap* runtime.map* runtime.noescape runtime.add runtime.roundupsize runtime.findnull runtime.cmpstring
		runtime.procPin runtime.procUnpin runtime.procyield runtime.panic[A-Z]* runtime.goPanic* sync.runtime_proc*
		reflect.unsafe_New* reflect.typedmem* reflect.typedslicecopy reflect.memmove reflect.makemap reflect.map*
		reflect.ifaceE2I reflect.typelinks reflect.rtypeOff reflect.toType`
	varyingSymbols Patterns = `runtime.nanotime runtime.nanotime1 runtime.walltime runtime.cputicks runtime.fastrand* runtime.cheaprand* runtime.rand time.now`
)
