package gotype

import (
	"go/types"

	"github.com/randgen/randgen/boundaries"
)

// IsHandlerFunc reports whether t is a function with the signature of http.HandlerFunc.
func IsHandlerFunc(t types.Type) bool {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok || signature == nil || signature.Params().Len() != 2 || signature.Results().Len() != 0 {
		return false
	}
	writer, request := signature.Params().At(0).Type(), signature.Params().At(1).Type()
	return IsNamed(writer, "net/http", "ResponseWriter") && boundaries.IsPointer(request) && IsNamed(boundaries.Pointee(request), "net/http", "Request")
}

// HasServeHTTP reports whether t has the method of http.Handler.
func HasServeHTTP(t types.Type) bool {
	signature := MethodSignature(t, "ServeHTTP")
	return signature != nil && IsHandlerFunc(signature)
}

// IsHandler reports whether a value of type t serves requests, as a function or by its method ServeHTTP.
func IsHandler(t types.Type) bool { return IsHandlerFunc(t) || HasServeHTTP(t) }
