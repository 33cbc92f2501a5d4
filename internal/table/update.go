package table

import (
	"cmp"
	"go/ast"
	"slices"
	"strconv"

	"github.com/randgen/randgen/internal/overlay/rows"
	"github.com/randgen/randgen/internal/probe"
)

// An existingRow is a row on disk, with what it does today.
type existingRow struct {
	*row
	file    *file
	key     rows.Key
	changes []Change
	// edits rewrite its results, and are nil unless all of its changes are updated.
	edits []edit
	kills []int
}

// examineRows finds the results of existing rows that have changed.
func (r *run) examineRows(seen outcome) (existing []*existingRow) {
	for _, path := range sortKeys(r.files) {
		f := r.files[path]
		for _, t := range f.tests {
			for _, parsed := range t.rows {
				key := rows.Key{Test: t.decl.Name.Name, Name: parsed.name}
				e := &existingRow{row: parsed, file: f, key: key, kills: seen.kills[key]}
				if ran := seen.rows[key]; ran != nil {
					r.examineRow(e, ran, slices.ContainsFunc(t.rows, func(other *row) bool { return other != parsed && other.name == parsed.name }))
				}
				existing = append(existing, e)
			}
		}
	}
	return existing
}

// examineRow fills in the changes of a row, and with Update its edits. isAmbiguous is set if ran may be of another row of that name.
func (r *run) examineRow(e *existingRow, ran *rows.Row, isAmbiguous bool) {
	newChange := func(node ast.Node) Change {
		return Change{Position: probe.At(e.file.fset, node.Pos()), Test: e.key.Test, Row: e.name}
	}
	obstacle := ran.Panic
	if ran.HasFailed {
		obstacle = cmp.Or(obstacle, "an assertion in it fails")
	}
	for _, o := range ran.Observations {
		obstacle = cmp.Or(obstacle, o.Panic)
		if o.IsUnstable {
			obstacle = cmp.Or(obstacle, "its result varies from run to run")
		}
	}
	if obstacle != "" {
		e.changes = []Change{newChange(e.node)}
		e.refuseUpdate(obstacle)
		return
	}
	for _, o := range ran.Observations {
		if o.IsMismatch {
			change, rewrite := r.rewriteResult(e, o, newChange(e.node))
			change.IsUpdated = true
			e.changes, e.edits = append(e.changes, change), append(e.edits, rewrite)
		}
	}
	switch {
	case !e.file.sums[e.file.computeRowChecksum(e.row)]:
		e.refuseUpdate("you wrote or edited it")
	case slices.ContainsFunc(e.changes, func(c Change) bool { return c.New == "" }):
		e.refuseUpdate("its type has no literal")
	case slices.ContainsFunc(e.edits, e.file.replacesComment):
		e.refuseUpdate("its expected value has a comment in it")
	case isAmbiguous:
		e.refuseUpdate("another row has its name")
	case !r.Update:
		e.refuseUpdate("")
	}
}

// rewriteResult returns the edit that makes a row expect what o has seen, and change with the old and the new value.
func (r *run) rewriteResult(e *existingRow, o rows.Observation, change Change) (Change, edit) {
	if index, err := strconv.Atoi(o.Slot); err == nil && index < len(e.checks) {
		check := e.checks[index]
		got, last := check.Args[1], check.Args[len(check.Args)-1]
		change.Position, change.Slot, change.New = probe.At(e.file.fset, check.Pos()), e.file.getText(got), o.Literal
		if results, ok := got.(*ast.CallExpr); ok && getName(results.Fun) == resultsHelper && len(results.Args) == 1 {
			change.Slot = e.file.getText(results.Args[0])
		}
		if got == last {
			return change, edit{got.End(), got.End(), ", " + o.Literal}
		}
		expected := &ast.BadExpr{From: check.Args[2].Pos(), To: last.End()}
		change.Old = e.file.getText(expected)
		return change, edit{expected.Pos(), expected.End(), o.Literal}
	}
	var owner *subject
	if i := slices.IndexFunc(r.subjects, func(s *subject) bool { return s.testName == e.key.Test }); i >= 0 {
		owner = r.subjects[i]
	}
	change.Slot, change.Old, change.New = o.Slot, "nil", r.formatExpected(owner, o.Slot, o.Literal)
	if value := e.values[o.Slot]; value != nil {
		change.Old = e.file.getText(value)
		return change, edit{value.Pos(), value.End(), change.New}
	}
	end := e.node.End()
	if element, ok := e.node.(*ast.CompositeLit); ok {
		end = element.Elts[len(element.Elts)-1].End()
	}
	return change, edit{end, end, ", " + o.Slot + ": " + change.New}
}

// refuseUpdate leaves the changes of a row as findings.
func (e *existingRow) refuseUpdate(reason string) {
	e.edits = nil
	for i := range e.changes {
		e.changes[i].IsUpdated, e.changes[i].Reason = false, reason
	}
}

// collectEdits returns those of the rows, by path.
func collectEdits(existing []*existingRow) map[string][]edit {
	edits := map[string][]edit{}
	for _, e := range existing {
		if e.edits != nil {
			edits[e.file.path] = append(edits[e.file.path], e.edits...)
		}
	}
	return edits
}

// listKilled returns the IDs of the mutants that are killed by rows that pass, or will once they are updated.
func listKilled(existing []*existingRow) map[int]bool {
	killed := map[int]bool{}
	for _, e := range existing {
		for _, id := range e.kills {
			killed[id] = killed[id] || len(e.changes) == 0 || e.edits != nil
		}
	}
	return killed
}
