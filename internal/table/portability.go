package table

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/overlay/rows"
)

// An architecture is a setting of the go command under which results can differ.
type architecture struct {
	settings []string
	// question is what a run there answers.
	question string
}

// listArchitectures returns those that this host can run besides its own.
func (r *run) listArchitectures() (list []architecture) {
	if runtime.GOARCH != "amd64" || runtime.GOOS == "darwin" {
		return nil
	}
	list = append(list, architecture{[]string{"GOARCH=386", "CGO_ENABLED=0"}, "the size of int"})
	if r.multipliesFloats() {
		// It fuses multiplication and addition, as arm64 does.
		list = append(list, architecture{[]string{"GOAMD64=v3"}, "fused floating-point operations"})
	}
	return list
}

// multipliesFloats reports whether the package does so, or calls a function that may.
func (r *run) multipliesFloats() bool {
	isFloat := func(e ast.Expr) bool {
		value := r.analysis.Info.Types[e]
		return value.Value == nil && value.Type != nil && getBasicInfo(value.Type)&(types.IsFloat|types.IsComplex) != 0
	}
	isProduct := func(e *ast.BinaryExpr) bool { return e.Op == token.MUL && isFloat(e) }
	isScaling := func(s *ast.AssignStmt) bool { return s.Tok == token.MUL_ASSIGN && isFloat(s.Lhs[0]) }
	isComputation := func(call *ast.CallExpr) bool {
		return isFloat(call) && !r.analysis.Info.Types[call.Fun].IsType() && slices.ContainsFunc(call.Args, isFloat)
	}
	return slices.ContainsFunc(r.analysis.Files, func(f *boundaries.File) bool {
		return !f.Test && (slices.ContainsFunc(findAll[*ast.BinaryExpr](f.Syntax), isProduct) ||
			slices.ContainsFunc(findAll[*ast.AssignStmt](f.Syntax), isScaling) || slices.ContainsFunc(findAll[*ast.CallExpr](f.Syntax), isComputation))
	})
}

// otherEnvironment shows the results that depend on what a package reads of the environment while it is initialized.
var otherEnvironment = []string{"TZ=Pacific/Chatham"}

// dropUnportable runs drafts and updated rows with their results, without probes and on other architectures. It keeps those that pass.
func (r *run) dropUnportable(ctx context.Context, drafts []*draft, existing []*existingRow) ([]*draft, error) {
	check := func(settings []string) error {
		base := r.program.Unprobed()
		base.BuildEnv = settings
		driver, compiled, err := r.buildDriver(ctx, base, drafts, collectEdits(existing))
		if err != nil {
			return err
		}
		seen, err := drive(ctx, driver, nil, otherEnvironment)
		if err != nil { // TestMain may need the user's
			seen, err = drive(ctx, driver, nil, nil)
		}
		if err != nil {
			return err
		}
		drafts = slices.DeleteFunc(compiled, func(d *draft) bool { return !hasPassed(seen.rows[d.getKey()]) })
		for _, row := range existing {
			if row.edits != nil && !hasPassed(seen.rows[row.key]) {
				row.refuseUpdate("the new result depends on the build or the architecture")
			}
		}
		return nil
	}
	isChecked := false
	for _, a := range r.listArchitectures() {
		if err := check(a.settings); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			r.Notes = append(r.Notes, fmt.Sprintf("the tests do not build or run with %s, so rows may depend on %s", a.settings[0], a.question))
		} else {
			isChecked = true
		}
	}
	if isChecked {
		return drafts, nil
	}
	if len(r.Notes) == 0 {
		r.Notes = append(r.Notes, "this host runs no other architecture, so rows may depend on the size of int or on fused floating-point operations")
	}
	err := check(nil)
	return drafts, err
}

// showsSourcePath reports whether a result of row names a file of the package, as runtime.Caller does.
func (r *run) showsSourcePath(row *rows.Row) bool {
	return slices.ContainsFunc(row.Observations, func(o rows.Observation) bool {
		return slices.ContainsFunc(r.analysis.Files, func(f *boundaries.File) bool {
			return strings.Contains(o.Literal, "/"+f.Name) || strings.Contains(o.Literal, f.Name+":")
		})
	})
}

func hasPassed(row *rows.Row) bool {
	return row != nil && row.Panic == "" && !row.HasFailed && !slices.ContainsFunc(row.Observations, func(o rows.Observation) bool {
		return o.IsMismatch || !isRecordable(o)
	})
}
