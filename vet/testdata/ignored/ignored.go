package ignored

func IgnoredAbove(xs []int, i int) int {
	//randgen:ignore guard callers never pass len(xs)
	if i > len(xs) {
		return 0
	}
	return xs[i]
}

func IgnoredBeside(n, m int) (a, b byte) {
	if n <= 256 { //randgen:ignore guard 0 stands for 256
		if a = byte(n); m <= 256 { // want `lets m == 256 through`
			b = byte(m)
		}
	}
	return a, b
}

//randgen:ignore guard 0 stands for 256
func IgnoredWhole(n int) byte {
	n++
	if n > 256 {
		return 1
	}
	return byte(n)
}

func NoReason(n int) byte {
	//randgen:ignore guard
	if n > 256 { // want `lets n == 256 through`
		return 1
	}
	return byte(n)
}
