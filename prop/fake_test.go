package prop_test

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/randgen/randgen/prop"
)

type fakeRow struct{ Count int }

type rowSource interface{ hasRows() }

type fakeRowSource struct {
	//lint:ignore U1000 the runtime finds it by its type
	calls  prop.Calls
	pages  []prop.Result[[]*fakeRow] `fake:"pages"`
	stream []prop.Result[*fakeRow]   `fake:"stream"`
	cached []prop.Optional[*fakeRow]
	size   []int `fake:"constant" min:"1"`
}

func (*fakeRowSource) hasRows() {}

var errNoRows = errors.New("no rows")

func genRowSource(s *prop.Source) *fakeRowSource {
	s.Hint("len(rows) > 37", 37)
	return prop.Draw[rowSource](s, prop.Fake[rowSource, fakeRowSource](prop.Value("errNoRows", errNoRows))).(*fakeRowSource)
}

func TestFakeKeepsConventions(t *testing.T) {
	prop.Check(t, genRowSource, func(t *prop.T, f *fakeRowSource) {
		for _, page := range f.pages {
			t.True(page.Err == nil || page.Value == nil, "a page with an error is nil")
			t.True(!slices.ContainsFunc(page.Value, func(row *fakeRow) bool { return row == nil || row.Count < 0 }), "rows are valid")
		}
		for _, result := range f.stream {
			t.True((result.Value == nil) == (result.Err != nil), "there is a row or an error")
		}
		for _, result := range f.cached {
			t.True((result.Value != nil) == result.OK, "ok says whether there is a row")
		}
		t.Equal(f.pages[len(f.pages)-1], prop.Result[[]*fakeRow]{})
		t.True(f.stream[len(f.stream)-1].Err == io.EOF, "the stream ends")
		t.True(len(f.size) == 1 && f.size[0] >= 1, "the size is one positive number")
	})
}

func TestFakeReachesBoundaries(t *testing.T) {
	reaches(t, genRowSource, map[string]func(*fakeRowSource) bool{
		"one page of 37 rows": func(f *fakeRowSource) bool { return len(f.pages[0].Value) == 37 },
		"a sentinel error":    func(f *fakeRowSource) bool { return f.pages[0].Err == errNoRows },
		"an error after 37 rows": func(f *fakeRowSource) bool {
			return slices.IndexFunc(f.stream, func(result prop.Result[*fakeRow]) bool { return result.Err != nil }) == 37
		},
	})
}

func TestCallsSelectResults(t *testing.T) {
	var calls prop.Calls
	repeating, ending, keyed := []int{1, 2}, []int{1, 2}, []int{1, 2}
	var results []int
	for _, key := range []string{"a", "a", "b"} {
		results = append(results, calls.Next(repeating), calls.Take(ending), calls.Lookup(keyed, key))
	}
	if expected := []int{1, 1, 1, 2, 2, 1, 1, 2, 2}; !slices.Equal(results, expected) {
		t.Errorf("results = %v, expected %v", results, expected)
	}
	rows := [][]*fakeRow{{{Count: 1}}}
	calls.Next(rows)[0].Count++
	if count := calls.Next(rows)[0].Count; count != 1 {
		t.Errorf("count = %d after the caller changed an earlier result, expected 1", count)
	}
}

func TestFileTreeIsValid(t *testing.T) {
	genTree := func(s *prop.Source) fs.FS {
		return prop.Draw[fs.FS](s, prop.FileTree[fs.FS, fstest.MapFS]([]string{"pages/*.md"}))
	}
	prop.Check(t, genTree, func(t *prop.T, tree fs.FS) {
		fileCount := 0
		t.NoError(fs.WalkDir(tree, ".", func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				fileCount++
			}
			return err
		}))
		t.Equal(fileCount, len(tree.(fstest.MapFS)))
	})
}
