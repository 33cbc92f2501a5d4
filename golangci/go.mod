module github.com/randgen/randgen/golangci

go 1.27.0

require (
	github.com/golangci/plugin-module-register v0.1.2
	github.com/randgen/randgen v0.0.0
	golang.org/x/tools v0.54.0
)

require (
	github.com/dave/jennifer v1.7.1 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	golang.org/x/exp/typeparams v0.0.0-20261113113407-e3970619a1a4 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
)

replace github.com/randgen/randgen => ../
