package infer

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"time"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
)

var (
	expiryRule          = &Rule{"expiry", "the entries of a map depend on the time, so its model advances the clock"}
	lifetimeRule        = &Rule{"entry-lifetime", "one parameter, field or constant says how long an entry is present"}
	unknownLifetimeRule = &Rule{"unknown-lifetime", "the lifetime of an entry is computed, limited or extended, so the time at which it ends is not checked"}
)

var (
	expiryTopic       = newTopic(`expir|ttl|time[- ]to[- ]live|lifetime`)
	staleEntryTopic   = newTopic(`stale|grace|even if|regardless`)
	keptLifetimeTopic = newTopic(`(?:keep|preserv|retain)\w* (?:\w+ ){0,3}(?:ttl|expir|lifetime|deadline)|(?:not|never) (?:reset|extend|refresh|renew)|first (?:set|stored|added|inserted)`)
	liveListingTopic  = newTopic(`unexpired|non-expired|not (?:yet )?expired|expired \w+ are (?:filtered|skipped|omitted|excluded)`)
	drainingTopic     = newTopic(`drain|consum|remov|clear|empt(?:ies|y the)`)
)

// periodPhrase matches words that describe the keys of other maps, but the timing of one with expiry.
var periodPhrase = regexp.MustCompile(`interval|default value|fall(?:s|ing)? ?back`)

var expiringInsertNames = []string{"set with ttl", "put with ttl", "add with ttl", "set with expire", "set with expiry", "set with expiration", "set ex"}

var lifetimeWords = []string{"ttl", "expire", "expires", "expiry", "expiration", "lifetime", "life", "age", "timeout", "duration", "validity"}

// An Expiry describes a map whose entries leave as time passes.
type Expiry struct {
	// Lifetimes has an entry for each insert that gives a known one.
	Lifetimes map[*Target]Lifetime
	// Evicts is set if an insert may remove other entries before their time.
	Evicts bool
	// IsEnforced is set if the first lookup finds no entry after its lifetime.
	IsEnforced bool
	// Margin is how far the end of a lifetime may be rounded.
	Margin   time.Duration
	Listings []ExpiryListing
}

// A Lifetime is a constant, a field of the receiver, or else the third parameter of an insert.
type Lifetime struct {
	Constant time.Duration
	Field    FieldPath
	// IsUnconditional is set if the insert always stores the entry.
	IsUnconditional bool
}

// An ExpiryListing is a listing of the keys or the values of a map with expiry.
type ExpiryListing struct {
	*Listing
	OmitsExpired bool
}

// takesLifetime reports whether a duration follows the key and the value of f, with at most variadic options after it.
func takesLifetime(f *Target) bool {
	params := f.Params()
	return len(params) >= 3 && isDuration(params[2].Type()) && (len(params) == 3 || len(params) == 4 && f.IsVariadic())
}

// isTimedInsert reports whether the parameters of f after its key and its value may say when the entry expires.
func (x *containerSearch) isTimedInsert(f *Target) bool {
	return takesLifetime(f) || len(f.Params()) == 3 && expiryTopic.matches(x.doc, f.Doc) && x.FindClockUse(x.Machine) != nil &&
		!gotype.IsString(f.Params()[2].Type()) && !types.Identical(f.Params()[2].Type(), f.Params()[1].Type())
}

// findExpiry sets Keyed.Expiry if the machine is a map whose entries depend on the time.
func (x *containerSearch) findExpiry() {
	model := x.Keyed
	if model == nil || model.Value == nil || model.Exact || gotype.IsBytes(model.Key) || len(model.Persistent) > 0 || x.FindClockUse(x.Machine) == nil {
		return
	}
	all := x.reachableFromAll(slices.Concat(x.Machine.Constructors, x.Machine.Methods))
	if !x.followsSystemClock(all) {
		return
	}
	x.cite(expiryRule.Explainf(x.Machine.Object.Pos(), "the entries of %s depend on the time", x.Subject))
	model.Expiry = &Expiry{Lifetimes: map[*Target]Lifetime{}, Evicts: x.mayEvict(all), Listings: x.findExpiryListings()}
	if all.roundsTime() {
		model.Expiry.Margin = time.Second
	}
	// A method such as Purge may remove only what has expired.
	x.Clears = slices.DeleteFunc(x.Clears, func(f *Target) bool { return x.dependsOnClock(x.reachableFrom(f.Func)) })
	for _, f := range x.candidates {
		if len(f.Params()) == 0 && hasWord(f.Object.Name(), "expired", "sweep", "cleanup", "prune") && hasNode(x.reachableFrom(f.Func), all.measuresTime) {
			x.Neutral = append(x.Neutral, f)
		}
	}
	for _, insert := range model.Inserts {
		x.findLifetime(insert)
	}
	model.Expiry.IsEnforced = len(model.Expiry.Lifetimes) > 0 && x.enforcesLifetime()
}

// mayEvict reports whether src may limit the number or the size of the entries, or keeps them where it does not show.
func (x *containerSearch) mayEvict(src funcSet) bool {
	flow := traceClock(src)
	isSize := func(e ast.Expr) bool {
		t, value := src.info.TypeOf(e), src.constantValue(e)
		call, isCall := e.(*ast.CallExpr)
		// What holds a time has a size too, so only a count of seconds or nanoseconds itself is no size.
		isTime := flow.carriesTime(e) && (isNode[*ast.Ident](e) && hasWord(types.ExprString(e), "now") || isCall && src.measuresTime(call))
		return gotype.IsNumber(t) && !isDuration(t) && !isTime && (value == nil || value.String() != "0")
	}
	storesInMap := hasNode(src, func(s *ast.AssignStmt) bool {
		index, ok := s.Lhs[0].(*ast.IndexExpr)
		return ok && boundaries.Is[*types.Map](src.info.TypeOf(index.X))
	})
	return !storesInMap || src.hasOperation(func(a, b ast.Expr) bool { return isSize(a) && isSize(b) }, slices.Concat(inequalities, []token.Token{token.EQL, token.REM})...)
}

// findLifetime adds the lifetime that insert gives an entry to Keyed.Expiry, or cites why it is unknown.
func (x *containerSearch) findLifetime(insert Insert) {
	own, lookup := x.reachableFrom(insert.Func), x.reachableFrom(x.Keyed.Gets[0].Func)
	src := x.reachableFrom(insert.Func, x.Keyed.Gets[0].Func)
	params := boundaries.Inputs(insert.Object)
	lifetime := Lifetime{IsUnconditional: insert.Replaces && !insert.MayIgnore && len(insert.Results) == 0 &&
		!x.Keyed.Expiry.Evicts && !x.bodyOf(insert.Func).branchesOn(params[1:3]...)}
	fields, constants := src.listDurationFields(), src.listDurationConstants()
	var name, objection string
	switch {
	case !hasNode(own, own.readsClock) && !hasNode(own, own.schedulesCallback):
		objection = "does not read the clock"
	case len(params) > 3 && !takesLifetime(insert.Target):
		objection = "takes the lifetime in another form than a duration"
	case src.adjustsDuration():
		objection = "computes with durations"
	case keptLifetimeTopic.matches(x.doc, insert.Doc):
		objection = "may keep the lifetime of an earlier entry"
	case takesLifetime(insert.Target) && len(lookup.listDurationConstants()) == 0 && !slices.ContainsFunc(lookup.listDurationFields(), x.isReceiverField):
		name = insert.Params()[2].Name()
	case !takesLifetime(insert.Target) && len(fields) == 0 && len(constants) == 1:
		lifetime.Constant = constants[0]
		name = constants[0].String()
	case !takesLifetime(insert.Target) && len(fields) == 1 && len(constants) == 0 && x.isReceiverField(fields[0]) && hasWord(fields[0].Name(), lifetimeWords...):
		lifetime.Field = x.findFieldPath(x.Machine.Type, fields[0])
		name = fields[0].Name()
	default:
		objection = "has no single duration for all entries"
	}
	if objection != "" {
		x.cite(unknownLifetimeRule.Explainf(insert.Object.Pos(), "%s %s", insert.Name(), objection))
		return
	}
	x.cite(lifetimeRule.Explainf(insert.Object.Pos(), "an entry that %s stores lasts for %s", insert.Name(), name))
	x.Keyed.Expiry.Lifetimes[insert.Target] = lifetime
}

func (x *containerSearch) isReceiverField(field *types.Var) bool {
	return x.findFieldPath(x.Machine.Type, field) != nil
}

// adjustsDuration reports whether src may scale, randomize, round or clamp a duration.
func (src funcSet) adjustsDuration() bool {
	flow := traceClock(src)
	isVariable := func(e ast.Expr) bool { return isDuration(src.info.TypeOf(e)) && src.constantValue(e) == nil }
	isLimit := func(e ast.Expr) bool {
		value, isConstant := src.getDurationConstant(e)
		return isDuration(src.info.TypeOf(e)) && !flow.carriesTime(e) && (!isConstant || value > 0)
	}
	return src.hasOperation(func(a, _ ast.Expr) bool { return isVariable(a) }, token.ADD, token.SUB, token.MUL, token.QUO, token.SHL, token.SHR) ||
		src.hasOperation(func(a, b ast.Expr) bool { return isLimit(a) && isLimit(b) }, inequalities...) ||
		hasNode(src, func(call *ast.CallExpr) bool {
			return isVariable(call) && (src.info.Types[call.Fun].IsType() || isOneOf(src.calleeName(call), "min", "max"))
		}) ||
		src.calls("rand.", "time.Truncate", "time.Round", "time.Minutes", "time.Hours")
}

// enforcesLifetime reports whether the first lookup is documented to miss an entry that has expired, and no method of the model extends one.
func (x *containerSearch) enforcesLifetime() bool {
	model, get := x.Keyed, x.Keyed.Gets[0]
	docs := []string{x.doc, get.Doc, model.Inserts[0].Doc}
	if !expiryTopic.matches(docs...) || staleEntryTopic.matchesAffirmed(docs...) || !hasNode(x.reachableFrom(get.Func), x.bodyOf(get.Func).readsClock) {
		return false
	}
	readers := x.reachableFromAll(slices.Concat(model.Gets, model.MembershipTests, x.Neutral))
	flow := traceClock(readers)
	extends := hasNode(readers, func(s *ast.AssignStmt) bool {
		return !isNode[*ast.Ident](s.Lhs[0]) && (gotype.IsTime(readers.info.TypeOf(s.Lhs[0])) || flow.anyCarriesTime(s.Rhs))
	}) || readers.calls("time.Reset", "atomic.Store")
	if extends {
		x.cite(unknownLifetimeRule.Explainf(get.Object.Pos(), "reading an entry of %s may extend its lifetime", x.Subject))
	}
	return !extends
}

// findExpiryListings returns the methods that list the keys or the values. Each may show entries that others do not.
func (x *containerSearch) findExpiryListings() (listings []ExpiryListing) {
	key, value := x.Keyed.Key, x.Keyed.Value
	for _, f := range x.candidates {
		name, listing := f.Object.Name(), parseListing(f, 0)
		if listing == nil || listing.Form == AppendForm || !isListingName(name) || drainingTopic.matchesAffirmed(f.Doc) || f.SideEffects.Stateful {
			continue
		}
		listing.KeyColumn, listing.ValueColumn = -1, -1
		switch first := listing.Columns[0]; {
		case types.Identical(first, key) && (len(listing.Columns) == 2 && !gotype.IsInteger(key) || hasWord(name, "keys")):
			listing.KeyColumn = 0
		case types.Identical(first, value) && len(listing.Columns) == 1 && hasWord(name, "values"):
			listing.ValueColumn = 0
		default:
			continue
		}
		listings = append(listings, ExpiryListing{listing, liveListingTopic.matches(f.Doc) || x.dependsOnClock(x.reachableFrom(f.Func))})
	}
	return listings
}

// mayMergeKeys reports whether src gives a key to a function value or an interface, whose result may decide which entry is meant.
func (src funcSet) mayMergeKeys(key *types.Var) bool {
	return hasNode(src, func(call *ast.CallExpr) bool {
		callee := src.info.Types[call.Fun]
		isDynamic := callee.IsValue() && typeutil.StaticCallee(src.info, call) == nil && !src.info.Types[call].IsVoid()
		return isDynamic && slices.ContainsFunc(call.Args, func(e ast.Expr) bool {
			t := src.info.TypeOf(e)
			return identifyDeclared(t) == identifyDeclared(key.Type())
		})
	})
}
