package effects

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

// An http.Client calls its transport, which is the network unless one is set. As with any callback, that effect
// belongs to the function that supplies the client. So code that only uses a client that it is given has none.

// minMultipartMemory is more than the files of any drawn request, so ParseMultipartForm writes none of them to disk.
const minMultipartMemory = 1 << 20

// scanHTTPCall is scanStdCall for net/http.
func (b *body) scanHTTPCall(call *ssa.CallCommon) bool {
	switch name := b.stdName(call); {
	case name == "http.Request.ParseMultipartForm":
		limit, ok := call.Args[1].(*ssa.Const)
		return ok && constant.Compare(limit.Value, token.GEQ, constant.MakeInt64(minMultipartMemory))
	case stdlib.CallsHTTPTransport.Match(name):
		// An initialiser that sends a request must not run again in a worker.
		b.run(b.leaf(reach{Modification: convertStdEffect(calledObject(call), lookupStdEffect(calledObject(call))).Modification}), callTraits)
		return true
	}
	return false
}

func isClient(t types.Type) bool { return gotype.IsNamed(t, "net/http", "Client") }

func pointsToClient(v ssa.Value) bool {
	pointer, ok := v.Type().Underlying().(*types.Pointer)
	return ok && isClient(pointer.Elem())
}

// scanClientSupply charges the network to an instruction that gives a client which may have no transport.
func (b *body) scanClientSupply(operands []*ssa.Value) {
	if !suppliesClient(b.instr) && !slices.ContainsFunc(operands, isClientSource) {
		return
	}
	effect, _ := stdlib.LookupEffect("net/http", "Client")
	network := b.leaf(newExternalReach(effect.Description, "http.Client"))
	var fields []*field
	if client, ok := b.instr.(*ssa.Alloc); ok {
		fields = b.listPrivateDestinations(client, nil)
	}
	for _, f := range fields {
		f.holds.link(network, allTraits)
	}
	if fields == nil {
		b.takeAddress(network, allTraits)
	}
}

// suppliesClient reports whether instr makes a pointer to a client that may have no transport, or changes the transport of a client.
func suppliesClient(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Alloc:
		return pointsToClient(instr) && !hasConcreteTransport(instr)
	case *ssa.FieldAddr:
		_, isLocal := instr.X.(*ssa.Alloc)
		return pointsToClient(instr) || !isLocal && isTransportField(instr) && !isOnlyLoaded(instr)
	case *ssa.IndexAddr:
		return pointsToClient(instr)
	case *ssa.Convert:
		return pointsToClient(instr) || pointsToClient(instr.X)
	case *ssa.ChangeType:
		return pointsToClient(instr) || pointsToClient(instr.X)
	case *ssa.Store:
		_, isLocal := instr.Addr.(*ssa.Alloc)
		return !isLocal && pointsToClient(instr.Addr)
	}
	return false
}

// isClientSource reports whether operand is a package-level http.Client, or generic code for that type, which can make a zero one.
func isClientSource(operand *ssa.Value) bool {
	switch v := (*operand).(type) {
	case *ssa.Global:
		return pointsToClient(v)
	case *ssa.Function:
		return slices.ContainsFunc(v.TypeArgs(), isClient)
	}
	return false
}

func isTransportField(address *ssa.FieldAddr) bool {
	return pointsToClient(address.X) && boundaries.FieldOf(address.X.Type(), address.Field).Name() == "Transport"
}

func isOnlyLoaded(address ssa.Value) bool {
	return !slices.ContainsFunc(users(address), func(user ssa.Instruction) bool {
		_, isLoad := user.(*ssa.UnOp)
		return !isLoad
	})
}

// hasConcreteTransport reports whether client is a literal whose transport is a value of a concrete type, and so not nil.
func hasConcreteTransport(client *ssa.Alloc) (found bool) {
	for _, user := range users(client) {
		if store, ok := user.(*ssa.Store); ok && store.Addr == client {
			return false
		}
		address, ok := user.(*ssa.FieldAddr)
		if !ok || !isTransportField(address) || isOnlyLoaded(address) {
			continue
		}
		store, ok := users(address)[0].(*ssa.Store)
		if !ok || len(users(address)) > 1 || client.Comment != "complit" || store.Block() != client.Block() {
			return false
		}
		if _, found = store.Val.(*ssa.MakeInterface); !found {
			return false
		}
	}
	return found
}

// listPrivateDestinations returns the unexported fields in which client is stored, or nil if it is also used in another way.
// Only the functions that use those fields are charged then, so a constructor keeps its tests.
func (b *body) listPrivateDestinations(client ssa.Value, visited []ssa.Value) (fields []*field) {
	for _, user := range users(client) {
		switch user := user.(type) {
		case *ssa.FieldAddr:
		case *ssa.Phi:
			if slices.Contains(visited, ssa.Value(user)) {
				return nil
			}
			more := b.listPrivateDestinations(user, append(visited, user))
			if more == nil {
				return nil
			}
			fields = append(fields, more...)
		case *ssa.Store:
			address, ok := user.Addr.(*ssa.FieldAddr)
			if !ok || b.fieldOf(address.X, address.Field).exported {
				return nil
			}
			fields = append(fields, b.fieldOf(address.X, address.Field))
		default:
			return nil
		}
	}
	return fields
}
