package untargeted

import "os"

func Wide(n int) bool {
	return n > 1000 // want `no generated test aims at n > 1000: Wide has none yet; run "randgen" to write one \(n: 1000\)`
}

func Save(name string, n int) error {
	if n > 77 { // want `no generated test aims at n > 77: Save is skipped: .*`
		return nil
	}
	_, err := os.StartProcess(name, nil, nil)
	return err
}

func Known(n int) bool {
	return n > 2000 //randgen:ignore untargeted tested by hand
}
