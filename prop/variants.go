package prop

// VaryWord returns text, and copies in which one word is replaced by words that numeric and alphabetical order rank differently.
func VaryWord(s *Source, text string) []string {
	from, to := findWord(text, Index(s, max(countWords(text), 1)))
	variants := []string{text}
	for _, word := range []string{"2", "10", "1a", "a", OneOf(s, "0", "02", "B", "a2", "a10", "", "9223372036854775808", "18446744073709551616")} {
		variants = append(variants, text[:from]+word+text[to:])
	}
	return variants
}
