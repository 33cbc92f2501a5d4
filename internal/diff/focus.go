package diff

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/randgen/randgen/internal/overlay/wire"
	"github.com/randgen/randgen/internal/probe"
)

// focus returns the words of a function where a change shows: its own, and the uses of variables that a change can fill.
func (c *comparison) focus(d *decl) []sourceToken {
	if _, ok := d.object.(*types.Func); !ok {
		return slices.Concat(c.edited[d], c.beside[d])
	}
	return slices.Concat(c.edited[d], c.beside[d], slices.DeleteFunc(slices.Clone(d.words), func(w sourceToken) bool {
		used := c.work.decls[w.uses]
		if _, reaches := c.named[w.uses]; used == nil || !reaches {
			return true
		}
		_, isVar := used.object.(*types.Var)
		return !isVar
	}))
}

// selectProbes tells the fuzzing jobs which probes are on the change.
func (c *comparison) selectProbes() {
	job, probes := &c.job, c.probed.Probes
	job.Search = wire.Search{Seed: c.Seed, Sites: probes.Comparisons()}
	job.Words = c.tableWords()
	type position struct {
		file         string
		line, column int
	}
	affected, words, firstLine := map[Line]bool{}, map[position]bool{}, map[Line]int{}
	for _, d := range c.work.order {
		focus := c.focus(d)
		for _, w := range focus {
			words[position{d.file, w.line, w.column}] = true
		}
		for i := 0; i < len(d.words) && len(focus) > 0; i++ {
			line := Line{File: d.file, Line: d.words[i].line}
			affected[line], firstLine[line] = true, d.words[0].line
		}
	}
	// A line without a statement, such as a case or a closing brace, is reached from the statement before it.
	before, covered := map[Line]int{}, map[Line]bool{}
	for n, s := range probes.Statements {
		at := Line{File: s.File, Line: s.Line}
		if affected[at] {
			job.Affected, before[at] = append(job.Affected, n), n+1
		}
		for ; at.Line <= s.EndLine; at.Line++ {
			if c.focusLines[at] {
				job.Focus, covered[at] = append(job.Focus, n), true
			}
		}
	}
	precise := map[Line]bool{}
	for _, site := range probes.Sites {
		if words[position{site.File, site.Line, site.Column}] {
			precise[Line{File: site.File, Line: site.Line}] = true
		}
	}
	for n, site := range probes.Sites {
		at := Line{File: site.File, Line: site.Line}
		if c.focusLines[at] && !site.Guard && (!precise[at] || words[position{site.File, site.Line, site.Column}]) {
			job.Edges = append(job.Edges, n)
			if site.Statement >= 0 {
				job.Focus, covered[at] = append(job.Focus, site.Statement), true
			}
		}
	}
	for line := range c.focusLines {
		for at := line; !covered[line] && at.Line >= firstLine[line]; at.Line-- {
			if before[at] > 0 {
				job.Focus, covered[line] = append(job.Focus, before[at]-1), true
			}
		}
	}
	slices.Sort(job.Focus)
	job.Focus = slices.Compact(job.Focus)
	job.Path = c.listPathStatements()
	job.Everywhere = len(c.removed) > 0 || slices.ContainsFunc(c.changed, func(d *decl) bool {
		_, isConst := d.object.(*types.Const)
		return !isConst && (len(c.statementsOf(d)) == 0 || d.object.Name() == "init")
	})
}

// statementsOf returns the probes in a declaration of the work tree.
func (c *comparison) statementsOf(d *decl) (list []int) {
	for _, n := range c.job.Affected {
		if s := c.probed.Probes.Statements[n]; s.File == d.file && d.words[0].line <= s.Line && s.Line <= d.words[len(d.words)-1].line {
			list = append(list, n)
		}
	}
	return list
}

// tableWords returns the strings in the variables that changed code uses. The
// keys of a table are compared where no probe can see it.
func (c *comparison) tableWords() (words []string) {
	const most = 8192
	seen := map[*decl]bool{}
	for queue := slices.Clone(c.changed); len(queue) > 0; queue = queue[1:] {
		_, isVar := queue[0].object.(*types.Var)
		for _, w := range queue[0].words {
			if text, err := strconv.Unquote(w.text); err == nil && isVar && len(text) > 1 && len(words) < most {
				words = append(words, text)
			} else if used := c.work.decls[w.uses]; used != nil && !seen[used] {
				seen[used], queue = true, append(queue, used)
			}
		}
	}
	return words
}

// listPathStatements returns the statements that come before a changed one in the blocks around it.
func (c *comparison) listPathStatements() (path []int) {
	statements, focus := map[probe.Position]int{}, map[probe.Position]bool{}
	for _, n := range c.job.Affected {
		at := c.probed.Probes.Statements[n].Position
		statements[at], focus[at] = n, slices.Contains(c.job.Focus, n)
	}
	for _, pkg := range c.work.packages {
		for _, f := range pkg.Funcs {
			if d := c.work.decls[keyOf(f.Object)]; d == nil || len(c.focus(d)) == 0 {
				continue
			}
			ast.PreorderStack(f.Decl, nil, func(node ast.Node, around []ast.Node) bool {
				if _, ok := node.(ast.Stmt); !ok || !focus[probe.At(pkg.Fset, node.Pos())] {
					return true
				}
				for _, outer := range around {
					var list []ast.Stmt
					if block, ok := outer.(*ast.BlockStmt); ok {
						list = block.List
					} else if clause, ok := outer.(*ast.CaseClause); ok {
						list = clause.Body
					}
					for _, stmt := range list {
						if n, ok := statements[probe.At(pkg.Fset, stmt.Pos())]; ok && stmt.Pos() < node.Pos() {
							path = append(path, n)
						}
					}
				}
				return true
			})
		}
	}
	slices.Sort(path)
	return slices.Compact(path)
}
