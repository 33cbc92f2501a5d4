package diff

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// The library approximates long edit scripts. It must still miss no difference.
func TestAlignMarksEveryNewWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var before, after, added []sourceToken
		editPercent := random.IntN(100)
		for i := range 1 + random.IntN(400) {
			w := sourceToken{text: strconv.Itoa(random.IntN(8))}
			before = append(before, w)
			switch {
			case random.IntN(100) >= editPercent:
				after = append(after, w)
			case i == 0 || random.IntN(2) == 0:
				w.text = "new" + strconv.Itoa(i)
				after = append(after, w)
				added = append(added, w)
			}
		}
		edited, beside := align(before, after)
		if slices.Equal(before, after) != (len(edited)+len(beside) == 0) {
			t.Fatalf("align(%v, %v) = %v, %v", before, after, edited, beside)
		}
		for _, w := range added {
			if !slices.Contains(edited, w) {
				t.Fatalf("align(%v, %v) does not mark %s", before, after, w.text)
			}
		}
	}
}
