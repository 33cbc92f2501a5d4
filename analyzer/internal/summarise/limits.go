package summarise

// Limits bound the work on one function, which keeps the analysis linear in the size of a package.
// The boundaries that they cut off are counted in Summary.Omitted.
type Limits struct {
	// ArrayLength is the greatest length of an array or slice literal whose elements are known.
	ArrayLength int
	// Own and Inherited are the greatest numbers of boundaries from the function itself and from its callees.
	Own, Inherited int
	// Effort is the number of boundaries and uses that a function takes over from all of its calls.
	Effort int
}

// MaxMapLength is the greatest length of a map literal whose entries are known.
const MaxMapLength = 256

var (
	// DefaultLimits are those for the user's own code.
	DefaultLimits = Limits{ArrayLength: 512, Own: 600, Inherited: 300, Effort: 2000}
	// ThirdPartyLimits are lower, because another module is most of a program's code and gets no tests.
	ThirdPartyLimits = Limits{ArrayLength: 64, Own: 64, Inherited: 24, Effort: 150}
)
