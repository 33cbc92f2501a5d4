package prop

import (
	"io"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
)

const (
	maxTreeFiles     = 300
	maxFileNameBytes = 255
)

// FileTree serves the interface I with an M, which is fstest.MapFS. Most paths match one
// of the patterns, in which * stands for part of a name. Files hold text like the samples.
func FileTree[I any, M ~map[string]*F, F any](patterns []string, samples ...string) Recipe {
	return Recipe{typ: reflect.TypeFor[I](), id: "tree", make: func(s *Source) reflect.Value {
		tree := M{}
		count := oneOf(&s.rng, 0, 1, 1, 2, 3, s.below(8), len(patterns))
		if n, ok := s.takePendingCount(maxTreeFiles); ok {
			count = n
		}
		var names []string
		for i := range maxTreeFiles + 1 {
			start := len(s.currentChoices())
			if !s.chooseBool(i < count) {
				break
			}
			name, data := s.drawPath(patterns, i), s.drawText(ofBytes)
			if len(samples) > 0 {
				s.Sample(&data, "FileTree(data)", samples...)
			}
			s.endSpan(start, -1)
			// No file is the directory of another.
			if fs.ValidPath(name) && name != "." && !slices.ContainsFunc(names, func(other string) bool {
				return strings.HasPrefix(name, other+"/") || strings.HasPrefix(other, name+"/")
			}) {
				tree[name], names = new(F), append(names, name)
				reflect.ValueOf(tree[name]).Elem().FieldByName("Data").SetBytes(data)
				s.texts = remember(remember(s.texts, name), path.Dir(name)) // for the arguments that follow
			}
		}
		return valueOf(tree)
	}}
}

// drawPath draws the path of file number index. Some have another suffix than their pattern, or are one directory deeper.
func (s *Source) drawPath(patterns []string, index int) string {
	pattern := "*"
	if len(patterns) > 0 {
		pattern = patterns[s.chooseIndex(len(patterns), oneOf(&s.rng, index%len(patterns), s.below(len(patterns))))]
	}
	switch s.chooseIndex(4, oneOf(&s.rng, 0, 0, s.below(4))) {
	case 1:
		pattern = path.Join(path.Dir(pattern), "*")
	case 2:
		pattern = path.Join(path.Dir(pattern), "*", path.Base(pattern))
	case 3:
		pattern += "/*"
	}
	parts := strings.Split(pattern, "*")
	name := parts[0]
	for _, part := range parts[1:] {
		name += s.drawFileName() + part
	}
	return name
}

// drawFileName draws part of a file name: numbers, words and the tokens of the code.
func (s *Source) drawFileName() string {
	if s.isFresh() {
		name := ""
		for range oneOf(&s.rng, 1, 1, 2, 3, s.below(6)) {
			length, ok := s.takePendingCount(maxFileNameBytes)
			if !ok {
				length = 1 + s.below(5)
			}
			if len(s.tokens) > 0 && name != "" && s.percent(50) {
				name += oneOf(&s.rng, s.tokens...)
			}
			for characters := oneOf(&s.rng, "0123456789", "0123456789", "001", "abcxyz", "aZ0_-. "); length > 0; length-- {
				name += string(characters[s.below(len(characters))])
			}
		}
		s.queued = ofString.encodeText(newSingleText(name))
	}
	name := s.drawText(ofString)
	return strings.NewReplacer("/", "", "\x00", "").Replace(string(name[:min(len(name), maxFileNameBytes)]))
}

// Reading makes the result of a constructor that reads text like the samples.
func Reading[V any](name string, constructor func(io.Reader) V, samples ...string) Recipe {
	return Recipe{typ: reflect.TypeFor[V](), id: name, make: func(s *Source) reflect.Value {
		reader := s.drawReader()
		s.Sample(&reader, name+"(r)", samples...)
		v := valueOf(constructor(reader))
		if r := s.reproducer; r != nil {
			variable := r.newName(v.Type())
			r.recordStatement(variable + " := " + name + "(" + r.formatLiteral(valueOf(reader), true) + ")")
			r.bindName(v, variable)
		}
		return v
	}}
}
