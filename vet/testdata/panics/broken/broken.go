package broken

func Wide(n int) bool { return n > 1000 }
