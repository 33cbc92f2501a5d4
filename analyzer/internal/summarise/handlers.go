package summarise

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	b "github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/stdlib"
)

// escapeHandler follows a value in an interface that is handed on, if it is an http.Handler or an http.ResponseWriter.
func (f *frame) escapeHandler(v *b.Term) {
	t := f.boxed[v.Text]
	if t == nil || b.NameOf(t) == nil || f.idle() {
		return
	}
	if v.Args[0].Op == b.Closure && gotype.IsHandler(t) {
		f.escape(v.Args[0])
		return
	}
	var names []string
	if gotype.IsHandler(t) {
		names = []string{"ServeHTTP"}
	} else if gotype.HasMethod(t, "WriteHeader") {
		names = []string{"Write", "WriteHeader"}
	}
	for _, name := range names {
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		if method, ok := method.(*types.Func); ok && !f.Std(method.Pkg()) {
			site := callSite{results: method.Signature().Results(), later: true}
			for param := range method.Signature().Params().Variables() {
				site.args = append(site.args, b.Opaque(f.kind(param.Type())))
			}
			f.invoke(method, v, site)
		}
	}
}

// A routing says where the call that is being followed registers its arguments.
type routing struct {
	route  string // of a handler
	prefix string // of a function that registers further routes
}

// mount returns route below the prefix.
func (r routing) mount(route string) string {
	index := strings.Index(route, "/")
	return route[:index] + strings.TrimSuffix(r.prefix, "/") + route[index:]
}

// escapeArguments follows the functions and the handlers among args, as those of a route if call registers one.
func (f *frame) escapeArguments(call *ssa.CallCommon, args []*b.Term) {
	f.noteGenericDocument(call.StaticCallee())
	f.routing = f.noteRoute(call, args)
	for _, arg := range args {
		f.escape(arg)
	}
	f.routing = routing{}
}

// noteRoute notes a constant path or pattern that call passes together with a handler, as it does to any router.
// A function that is named for a method, as Get is, gives the route that method.
func (f *frame) noteRoute(call *ssa.CallCommon, args []*b.Term) routing {
	index := slices.IndexFunc(args, func(arg *b.Term) bool { return arg.Type.Kind == b.StringKind && isRoute(findLastConstant(arg)) })
	if index < 0 {
		return routing{}
	}
	if hasParameter(call.Signature(), registersRoutes) && findLastConstant(args[index])[0] == '/' {
		return routing{prefix: findLastConstant(args[index])}
	} else if !hasParameter(call.Signature(), gotype.IsHandler) {
		return routing{}
	}
	route, name := findLastConstant(args[index]), ""
	if call.IsInvoke() {
		name = call.Method.Name()
	} else if callee := call.StaticCallee(); callee != nil {
		name = callee.Name()
	}
	if index > 0 && args[index-1].Op == b.Const {
		name = args[index-1].Text
	}
	if method := strings.ToUpper(name); slices.Contains(stdlib.HTTPMethods, method) && route[0] == '/' {
		route = method + " " + route
	}
	f.recordHTTPRead(b.NewHTTPPart(b.HTTPPath, noKey), b.String(route))
	return routing{route: route}
}

// findLastConstant returns the text that t is, or that a concatenation ends with.
func findLastConstant(t *b.Term) string {
	if t.Op == b.Sum {
		return findLastConstant(t.Args[len(t.Args)-1])
	} else if t.Op != b.Const {
		return ""
	}
	return t.Text
}

func isRoute(text string) bool {
	method, _, hasMethod := strings.Cut(text, " /")
	return strings.HasPrefix(text, "/") || hasMethod && slices.Contains(stdlib.HTTPMethods, method)
}

// hasParameter reports whether the type of a parameter matches, or that of its elements.
func hasParameter(signature *types.Signature, matches func(types.Type) bool) bool {
	return slices.ContainsFunc(slices.Collect(signature.Params().Variables()), func(param *types.Var) bool {
		list, isList := param.Type().Underlying().(*types.Slice)
		return matches(param.Type()) || isList && matches(list.Elem())
	})
}

// registersRoutes reports whether t is a function whose only parameter is a router, and that has no result.
func registersRoutes(t types.Type) bool {
	callback, ok := t.Underlying().(*types.Signature)
	return ok && callback.Params().Len() == 1 && callback.Results().Len() == 0 && gotype.HasServeHTTP(callback.Params().At(0).Type())
}
