package guided

import (
	"context"
	"errors"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/generate"
	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/prop/engine"
)

const (
	hugeLimit  = 1 << 12
	smallLimit = 16
)

// A lowered program has the huge capacities of its package made small, so that their edges are cheap to reach.
type lowered struct {
	*harness.Program
	limits []wire.Limit
}

// prepareLowered returns nil if the package has no huge capacity.
func prepareLowered(plan *generate.Plan) (*lowered, error) {
	pkg, capacities := plan.Analysis, capacities(plan)
	var limits []wire.Limit
	var exprs []ast.Expr
	var sizes []uint64
	for _, file := range pkg.Files {
		for node := range ast.Preorder(file.Syntax) {
			spec, ok := node.(*ast.ValueSpec)
			for i := 0; ok && i < len(spec.Values) && i < len(spec.Names); i++ {
				if c, ok := pkg.Info.Defs[spec.Names[i]].(*types.Const); ok && capacities[c] && !file.Test {
					size, _ := constant.Uint64Val(constant.ToInt(c.Val()))
					limits, exprs, sizes = append(limits, wire.Limit{Real: size}), append(exprs, spec.Values[i]), append(sizes, size)
				}
			}
		}
	}
	if len(limits) == 0 {
		return nil, nil
	}
	// Limits keep their order, and a power of two stays one.
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	values := map[ast.Expr]uint64{}
	for i := range limits {
		limits[i].Lowered = smallLimit << min(slices.Index(sizes, limits[i].Real), 6)
		values[exprs[i]] = limits[i].Lowered
	}
	p, err := harness.Prepare(plan, values)
	return &lowered{p, limits}, err
}

// capacities returns the huge constants that are compared with a length or
// with a state that calls build up, or that size an array or a buffer.
func capacities(plan *generate.Plan) map[*types.Const]bool {
	pkg, found, gauged := plan.Analysis, map[*types.Const]bool{}, map[token.Pos]bool{}
	for _, entry := range plan.Suite.Entries() {
		for _, b := range entry.Boundaries {
			gauged[b.Pos] = gauged[b.Pos] || b.Kind == boundaries.Capacity.String()
		}
	}
	note := func(e ast.Expr) {
		for node := range ast.Preorder(e) {
			id, _ := node.(*ast.Ident)
			if c, ok := pkg.Info.Uses[id].(*types.Const); ok {
				n, exact := constant.Int64Val(constant.ToInt(c.Val()))
				found[c] = exact && n >= hugeLimit
			}
		}
	}
	calls := func(e ast.Expr, names ...string) bool {
		call, ok := ast.Unparen(e).(*ast.CallExpr)
		return ok && pkg.Info.Types[call.Fun].IsBuiltin() && slices.Contains(names, types.ExprString(call.Fun))
	}
	for _, file := range pkg.Files {
		for node := range ast.Preorder(file.Syntax) {
			switch n := node.(type) {
			case *ast.BinaryExpr:
				if n.Op.Precedence() == token.EQL.Precedence() && (gauged[n.OpPos] || calls(n.X, "len", "cap") || calls(n.Y, "len", "cap")) {
					note(n)
				}
			case *ast.ArrayType:
				if n.Len != nil {
					note(n.Len)
				}
			case *ast.CallExpr:
				if calls(n, "make") {
					note(n)
				}
			}
		}
	}
	return found
}

// confirm takes the failures of a search with lowered limits to the real
// sizes. It adds those that fail there too to r's failures, and the rest to its leads.
func (r *Result) confirm(ctx context.Context, small *Result, limits []wire.Limit) error {
	isKnown := func(result engine.Result) bool {
		return slices.ContainsFunc(r.Failures, func(f Failure) bool { return f.Failure.Cause == result.Failure.Cause })
	}
	r.Cases += small.Cases
	for _, lead := range small.Failures {
		if isKnown(lead.Result) {
			continue
		}
		confirmed := false
		worker := r.Program.NewWorker(ctx, lead.Test.TestID, r.Program.FindTest(lead.Test.TestID).Isolation)
		replayer := r.Program.NewWorker(ctx, lead.Test.TestID, r.Program.FindTest(lead.Test.TestID).Isolation)
		supervisor := &engine.Supervisor{Host: worker, Replayer: replayer, OnFailure: func(result engine.Result) {
			confirmed = true
			if !isKnown(result) {
				r.Failures = append(r.Failures, newFailure(r.Program, lead.Test, result))
			}
		}}
		fatal := wire.StretchJob.Attempt(supervisor, wire.Stretch{Choices: lead.Choices, Limits: limits}, nil)
		worker.Close()
		replayer.Close()
		if fatal != nil && fatal.Status == engine.Errored && ctx.Err() == nil {
			return errors.New(fatal.Reason)
		}
		if !confirmed {
			lead.Replay = "" // it would run at the real size
			r.Leads = append(r.Leads, lead)
		}
	}
	return nil
}
