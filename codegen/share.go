package codegen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/internal/wording"
)

// This file moves the aims and the recipes that several generators have in common into functions.

// sharedPart stands for all such functions. If one does not compile, nothing is shared.
var sharedPart = part{argumentsPart, "shared functions"}

// functionLineCount is the number of lines that a shared function takes apart from its statements.
const functionLineCount = 4

// sharing says which parts of a generator are in shared functions.
type sharing struct {
	// declarations are the functions of which it is the first caller.
	declarations []declaration
	// aimCalls holds the statement for each shared aim, which is nil for all but one aim of a function.
	aimCalls map[*aim]jen.Code
	labels   labelSet
	// recipeCalls add the recipes whose indexes are in sharedRecipes.
	recipeCalls   []jen.Code
	sharedRecipes map[int]bool
}

// A use is an aim or a recipe in one generator.
type use struct {
	target *target
	index  int   // among the target's aims or recipes
	inputs []int // those that an aim mentions; it sets the first
	text   string
}

// groupUses returns the groups of texts that have the same users, if a function for them saves lines.
// In a group, element [i][j] is text i as user j has it.
func groupUses(uses []use) (groups [][][]use) {
	var texts []string
	byText := map[string][]use{}
	for _, u := range uses {
		if byText[u.text] == nil {
			texts = append(texts, u.text)
		}
		byText[u.text] = append(byText[u.text], u)
	}
	hasSameUsers := func(x, y []use) bool {
		return slices.EqualFunc(x, y, func(u, v use) bool { return u.target == v.target && slices.Equal(u.inputs, v.inputs) })
	}
	for _, text := range texts {
		users := byText[text]
		if i := slices.IndexFunc(groups, func(group [][]use) bool { return hasSameUsers(group[0], users) }); i >= 0 {
			groups[i] = append(groups[i], users)
		} else if len(users) > 1 {
			groups = append(groups, [][]use{users})
		}
	}
	return slices.DeleteFunc(groups, func(group [][]use) bool {
		lineCount, userCount := 0, len(group[0])
		for _, users := range group {
			lineCount += 1 + strings.Count(users[0].text, "\n")
		}
		return lineCount*userCount <= lineCount+functionLineCount+userCount
	})
}

// shareCode sets the sharing of each generator that is written.
func (s *Suite) shareCode() {
	if _, failed := s.exclusions[sharedPart]; failed {
		return
	}
	var aims, recipes []use
	for _, t := range s.targets {
		// Code under a build constraint would make the other files differ between platforms.
		if t.skip != "" || t.file.Constraint != "" || !s.isNeeded(t) {
			continue
		}
		t.sharing = sharing{aimCalls: map[*aim]jen.Code{}, labels: labelSet{}, sharedRecipes: map[int]bool{}}
		aims = append(aims, s.listAimUses(t)...)
		for i, recipe := range t.recipes {
			if len(t.recipes) > maxInlineRecipes || strings.Contains(renderText(recipe), "\n") {
				recipes = append(recipes, use{target: t, index: i, text: renderText(recipe)})
			}
		}
	}
	for _, group := range groupUses(recipes) {
		s.shareRecipes(group)
	}
	for _, group := range groupUses(aims) {
		s.shareAims(group)
	}
}

// shareRecipes declares the function for a group of recipes, and has each of its users call it.
func (s *Suite) shareRecipes(group [][]use) {
	owner := group[0][0].target
	var recipes []jen.Code
	for _, uses := range group {
		recipes = append(recipes, owner.recipes[uses[0].index])
		for _, u := range uses {
			u.target.sharedRecipes[u.index] = true
		}
	}
	// A recipe first names its type, or a package and its constants.
	subject := identifier.FindAllString(group[0][0].text, 3)
	name := s.nameSharedFunc("use" + wording.UpperFirst(strings.TrimPrefix(subject[len(subject)-1], "gen")) + "Recipes")
	code := jen.Func().Id(name).Params(s.sourceParam()).Block(s.onSource("Use").Add(withRecipes(recipes[0], recipes[1:])))
	owner.declarations = append(owner.declarations, newDeclaration(code, name, sharedPart))
	for _, u := range group[0] {
		u.target.recipeCalls = append(u.target.recipeCalls, jen.Id(name).Call(s.source()))
	}
}

// nameSharedFunc returns name, with a number if another function has it.
func (s *Suite) nameSharedFunc(name string) string {
	for base, n := name, 2; s.taken[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	return s.unique(name)
}

// listOwnRecipes returns the recipes of t that are in no shared function.
func (t *target) listOwnRecipes() (recipes []jen.Code) {
	for i, recipe := range t.recipes {
		if !t.sharedRecipes[i] {
			recipes = append(recipes, recipe)
		}
	}
	return recipes
}
