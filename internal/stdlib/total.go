package stdlib

// IsTotal holds functions that return for all arguments, and call none of the user's code.
var IsTotal = parseNames(`errors.New math.Abs math.Floor math.Ceil math.Round math.Sqrt math.IsNaN math.IsInf math.Float*
	strconv.Itoa strconv.FormatBool strconv.Quote
	math/bits.Len* math/bits.LeadingZeros* math/bits.TrailingZeros* math/bits.OnesCount* math/bits.Reverse* math/bits.RotateLeft*
	strings.HasPrefix strings.HasSuffix strings.Contains strings.EqualFold strings.TrimSpace strings.TrimPrefix strings.TrimSuffix
	strings.ToLower strings.ToUpper bytes.Equal`)
