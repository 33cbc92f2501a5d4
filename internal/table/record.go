package table

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/randgen/randgen/internal/harness"
	"github.com/randgen/randgen/internal/overlay/rows"
)

// record runs the existing rows and the drafts, and returns the new contents of the files that change, by path.
func (r *run) record(ctx context.Context) (map[string][]byte, error) {
	if len(r.drafts)+len(r.files) == 0 {
		r.reportSurvivors(nil)
		return nil, nil
	}
	driver, drafts, err := r.buildDriver(ctx, r.program, slices.Clone(r.drafts), map[string][]edit{})
	if err != nil {
		return nil, err
	}
	seen, err := drive(ctx, driver, r.listMutants(), nil)
	if err != nil {
		return nil, err
	}
	for _, d := range drafts {
		if row := seen.rows[d.getKey()]; row != nil && row.Panic == "" && !row.HasFailed && !r.showsSourcePath(row) {
			d.observations, d.kills = row.Observations, seen.kills[d.getKey()]
		}
	}
	drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return !d.hasStableResults() })
	existing := r.examineRows(seen)
	if len(r.selectDrafts(drafts, existing)) > 0 || len(collectEdits(existing)) > 0 {
		if drafts, err = r.dropUnportable(ctx, drafts, existing); err != nil {
			return nil, err
		}
	}
	selected := r.selectDrafts(drafts, existing)
	r.nameDrafts(selected)
	r.reportRows(existing, selected)
	r.reportUnstableSubjects(drafts)
	if err := r.scoreExistingTests(ctx, driver); err != nil {
		return nil, err
	}
	return r.renderFinalFiles(ctx, selected, existing)
}

// reportRows fills in the counts, the changes and the survivors of the result.
func (r *run) reportRows(existing []*existingRow, selected []*draft) {
	killed := listKilled(existing)
	for _, d := range selected {
		for _, id := range d.kills {
			killed[id] = true
		}
	}
	for _, row := range existing {
		r.Changes = append(r.Changes, row.changes...)
	}
	r.RowCount, r.AddedCount = len(existing)+len(selected), len(selected)
	r.reportSurvivors(killed)
}

// reportUnstableSubjects adds a skip for each subject that had drafts, but has none among those that can be recorded.
func (r *run) reportUnstableSubjects(recordable []*draft) {
	for _, s := range r.subjects {
		isOwn := func(d *draft) bool { return d.subject == s }
		if slices.ContainsFunc(r.drafts, isOwn) && !slices.ContainsFunc(recordable, isOwn) && r.findTest(s) == nil {
			r.Skipped = append(r.Skipped, Skip{s.Target, "no case can be written so that it gives the same result in every run and on every architecture"})
		}
	}
}

func (r *run) reportSurvivors(killed map[int]bool) {
	for _, g := range r.goals[:r.MutantCount] {
		if !killed[g.ID] {
			isReached := slices.ContainsFunc(r.subjects, func(s *subject) bool { return s.sites[g.Mutant.Site] })
			r.Survivors = append(r.Survivors, Survivor{g.site.Position, g.function, g.site.Text, g.formatMutant(), isReached})
		}
	}
}

// renderFinalFiles returns the files that change, with their checksums, once it has seen them compile.
func (r *run) renderFinalFiles(ctx context.Context, selected []*draft, existing []*existingRow) (map[string][]byte, error) {
	texts, err := r.renderFiles(selected, collectEdits(existing))
	if err != nil || len(texts) == 0 {
		return nil, err
	}
	written := map[rows.Key]bool{}
	for _, d := range selected {
		written[d.getKey()] = true
	}
	for _, row := range existing {
		written[row.key] = written[row.key] || row.edits != nil
	}
	functionSums := r.placeFunctionSums(texts, selected)
	contents, p := map[string][]byte{}, r.withUserTests(r.program.Unprobed())
	for path, text := range texts {
		if strings.HasSuffix(path, fileSuffix) {
			if text, err = r.replaceTrailer(path, text, functionSums[path], written); err != nil {
				return nil, err
			}
		}
		contents[path], p.Overlay[path] = []byte(text), []byte(text)
	}
	return contents, r.checkCompiles(ctx, p)
}

func (r *run) checkCompiles(ctx context.Context, p *harness.Program) error {
	if err := p.Build(ctx, r.scratch); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("the tables would not compile, so none was written: %w", err))
	}
	return nil
}

// placeFunctionSums assigns the checksum of each new function to a file of texts, preferably one with its rows,
// so that deleting that file has its boundaries searched again.
func (r *run) placeFunctionSums(texts map[string]string, selected []*draft) map[string][]string {
	paths := map[string]string{}
	for _, d := range selected {
		paths[d.goal.function] = d.subject.path
	}
	for _, s := range r.subjects {
		if texts[s.path] != "" {
			paths[s.Target] = s.path
		}
	}
	tables := slices.DeleteFunc(sortKeys(texts), func(path string) bool { return !strings.HasSuffix(path, fileSuffix) })
	sums := map[string][]string{}
	for function, sum := range r.functionSums {
		if r.isNew(function) && len(tables) > 0 { // otherwise only the helpers are written
			path := cmp.Or(paths[function], tables[0])
			sums[path] = append(sums[path], sum)
		}
	}
	return sums
}

// replaceTrailer returns text with sums, those of its old checksums that still hold, and those of the rows that this run has written.
func (r *run) replaceTrailer(path, text string, sums []string, written map[rows.Key]bool) (string, error) {
	f, err := parseFile(path, text)
	if err != nil {
		return "", err
	}
	for _, sum := range r.functionSums {
		if f.sums[sum] {
			sums = append(sums, sum)
		}
	}
	for _, t := range f.tests {
		for _, row := range t.rows {
			if sum := f.computeRowChecksum(row); f.sums[sum] || written[rows.Key{Test: t.decl.Name.Name, Name: row.name}] {
				sums = append(sums, sum)
			}
		}
	}
	if at := trailer.FindStringIndex(text); at != nil {
		return text[:at[0]] + formatTrailer(sums) + text[at[1]:], nil
	}
	return text + formatTrailer(sums), nil
}
