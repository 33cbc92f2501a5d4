package infer_test

import (
	"testing"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/infer"
)

func TestFindAccessor(t *testing.T) {
	pkg := analyzePackage(t, `
import ("context"; "errors"; "sync"; "sync/atomic")

type User struct{ Name string; Manager *User }
func (u *User) Error() string { return u.Name }
type Request struct{ user *User; users []User; byName map[string]*User; current atomic.Pointer[User] }
type Finder interface{ Find() *User }
type key struct{}
var (admin = &User{}; pool sync.Pool)

func lookUp(ctx context.Context, k any) any { return ctx.Value(k) }
func newRequest(name string) *Request { return &Request{user: &User{Name: name}} }

func FromContext(ctx context.Context) *User { user, _ := ctx.Value(key{}).(*User); return user }
func FromHelper(ctx context.Context) (*User, bool) { user, ok := lookUp(ctx, key{}).(*User); return user, ok }
func FromField(r *Request) *User { return r.user }
func FromMap(r *Request, name string) *User { return r.byName[name] }
func FromAtomic(r *Request) *User { return r.current.Load() }
func FromInterface(f Finder) *User { return f.Find() }
func FromSelect(users chan *User) *User { select { case user := <-users: return user; default: return nil } }
func FromGlobal() *User { return admin }
func FromError(err error) *User { var user *User; errors.As(err, &user); return user }
func FromLoop(r *Request, name string) (User, bool) {
	for _, user := range r.users {
		if user.Name == name { return user, true }
	}
	return User{}, false
}

func NewLiteral(name string) *User { return &User{Name: name} }
func NewEmpty() *User { return new(User) }
func NewZero() User { return User{} }
func NewFromPool() *User { return pool.Get().(*User) }
func NewFromHelper(name string) *User { return newRequest(name).user }
func NewChangedCopy(r *Request) *User { user := *r.user; user.Name = ""; return &user }
func NewOrCached(r *Request) *User { if r.user != nil { return r.user }; return &User{} }
`)
	for _, f := range pkg.Funcs {
		name := f.Object.Name()
		if prefix := name[:3]; prefix == "Fro" || prefix == "New" {
			if _, actual := infer.FindAccessor(f); actual != (prefix == "Fro") {
				t.Errorf("%s is an accessor: %v, expected %v", name, actual, !actual)
			}
		}
	}
}

// An accessor is the source of a type with private state only if it can find a value.
func TestAccessorAsOnlySource(t *testing.T) {
	const declarations = `
type State struct{ term *int }
type Store struct{ state *State }
func load() *State { return &State{new(int)} }
func (s *Store) GetState() *State { return s.state }
`
	for filler, expected := range map[string]int{
		"func NewStore() *Store { return &Store{load()} }":           1,
		"func NewStore() *Store { return &Store{state: load()} }":    1,
		"func (s *Store) Load() { s.state = load() }":                1,
		"func NewStore() *Store { return &Store{state: nil} }":       0,
		"func (s *Store) SetState(state *State) { s.state = state }": 0,
	} {
		pkg := analyzePackage(t, declarations+filler)
		constructors := infer.NewPackageIndex(pkg).ChooseConstructors(pkg.Named[0].Object, []*b.Func{findFunc(t, pkg, "GetState")})
		if len(constructors) != expected {
			t.Errorf("with %s, State has %d constructors, expected %d", filler, len(constructors), expected)
		}
	}
}

func TestUncheckedConstructorIsLastResort(t *testing.T) {
	const unchecked = `
type Set struct{ length int }
// FromLength is for callers who are responsible for the length.
func FromLength(length int) *Set { return &Set{length} }
`
	for other, expected := range map[string]string{"": "FromLength", "func New() *Set { return &Set{} }": "New"} {
		pkg := analyzePackage(t, unchecked+other)
		chosen := infer.NewPackageIndex(pkg).ChooseConstructors(pkg.Named[0].Object, pkg.Funcs)
		if len(chosen) != 1 || chosen[0].Name() != expected {
			t.Errorf("beside %q, %d constructors were chosen, expected only %s", other, len(chosen), expected)
		}
	}
}
