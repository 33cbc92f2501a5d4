package left // want `^gone_randgen_test.go is stale \(no longer needed\); run "randgen" in this directory$`
