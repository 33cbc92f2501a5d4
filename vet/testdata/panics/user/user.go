package user

import "example.com/checks/panics/broken"

func Wider(n int) bool { return broken.Wide(n) && n > 2000 }
