package stdlib

// Constructors lists the constructors that give harmless values of std types. An
// empty list means that the runtime knows the type, or that its zero value will do.
var Constructors = map[string][]string{
	"time.Time": {}, "time.Duration": {}, "context.Context": {}, "strings.Builder": {}, "net.IPNet": {},
	"time.Location": {},

	"bytes.Buffer":          {"bytes.NewBuffer"},
	"bytes.Reader":          {"bytes.NewReader"},
	"strings.Reader":        {"strings.NewReader"},
	"bufio.Reader":          {"bufio.NewReader"},
	"bufio.Writer":          {"bufio.NewWriter"},
	"bufio.Scanner":         {"bufio.NewScanner"},
	"container/list.List":   {"container/list.New"},
	"math/big.Int":          {"math/big.NewInt"},
	"math/big.Rat":          {"math/big.NewRat"},
	"math/big.Float":        {"math/big.NewFloat"},
	"math/rand.Source":      {"math/rand.NewSource"},
	"math/rand.Rand":        {"math/rand.New", "math/rand.NewSource"},
	"math/rand/v2.Source":   {"math/rand/v2.NewPCG"},
	"math/rand/v2.Rand":     {"math/rand/v2.New", "math/rand/v2.NewPCG"},
	"net/netip.Addr":        {"net/netip.AddrFrom4", "net/netip.AddrFrom16"},
	"net/netip.AddrPort":    {"net/netip.AddrPortFrom", "net/netip.AddrFrom4", "net/netip.AddrFrom16"},
	"net/netip.Prefix":      {"net/netip.PrefixFrom", "net/netip.AddrFrom4", "net/netip.AddrFrom16"},
	"net/http.ServeMux":     {"net/http.NewServeMux"},
	"net/url.URL":           {"net/url.Parse"},
	"regexp.Regexp":         {"regexp.Compile"},
	"crypto/elliptic.Curve": {"crypto/elliptic.P256"},
	"go/token.FileSet":      {"go/token.NewFileSet"},
	"hash.Hash":             {"crypto/sha256.New"},
	"hash.Hash32":           {"hash/fnv.New32a"},
	"hash.Hash64":           {"hash/fnv.New64a"},
	"reflect.Type":          {"reflect.TypeOf"},
	"reflect.Value":         {"reflect.ValueOf"},
}

// Placeholders are the types that are drawn as zero values. Every method has an effect, so code without effects can only store them.
const Placeholders Patterns = "database/sql.DB database/sql.Tx database/sql.Conn database/sql.Stmt"

// Conversions holds, for a constructor of [Constructors] whose result is needed as an interface, the
// names of that interface and of the type that the result points to. Both are in the constructor's package.
var Conversions = map[string][2]string{"math/rand/v2.NewPCG": {"Source", "PCG"}}
