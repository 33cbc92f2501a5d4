package codegen

import (
	"go/types"
	"path"
	"regexp"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/randgen/randgen/boundaries"
	"github.com/randgen/randgen/internal/gotype"
	"github.com/randgen/randgen/internal/samples"
	"github.com/randgen/randgen/internal/stdlib"
)

// This file supplies the loggers, coders, connections and file trees of the standard library, all in memory.

const fileTreeKey = "file tree"

// planInMemory is plan for such a type. It reports whether t is one.
func (s *Suite) planInMemory(d *drawing, t *types.Named) bool {
	pkg := t.Obj().Pkg()
	if pkg == s.pkg.Types || !s.pkg.Std(pkg) {
		return false
	}
	name := pkg.Path() + "." + t.Obj().Name()
	if coder, ok := stdlib.Coders[name]; ok {
		d.add("coder "+name, s.renderCoderRecipe(t, coder))
		d.hasText = true
		return true
	}
	for _, value := range stdlib.Values[name] {
		code := s.renderExpression(value)
		if types.IsInterface(t) {
			d.add(value.Code, s.renderValueRecipe(t, nil, code))
		} else {
			d.add(value.Code, s.renderValueRecipe(t, t, code))
		}
	}
	return stdlib.Values[name] != nil
}

var qualifiedName = regexp.MustCompile(`\b([a-z]+)\.([A-Z]\w*)`)

func (s *Suite) renderExpression(e stdlib.Expression) *jen.Statement {
	code, end := jen.Null(), 0
	for _, match := range qualifiedName.FindAllStringSubmatchIndex(e.Code, -1) {
		qualifier := e.Code[match[2]:match[3]]
		imported := e.Imports[slices.IndexFunc(e.Imports, func(imported string) bool { return path.Base(imported) == qualifier })]
		s.nameImport(imported, qualifier)
		code.Op(e.Code[end:match[0]]).Qual(imported, e.Code[match[4]:match[5]])
		end = match[1]
	}
	return code.Op(e.Code[end:])
}

// renderCoderRecipe wraps the constructor in a function literal, which leaves out its options.
func (s *Suite) renderCoderRecipe(t *types.Named, coder stdlib.Coder) jen.Code {
	pkg := t.Obj().Pkg()
	s.nameImport(pkg.Path(), pkg.Name())
	recipe, param, stream := "Made", s.local("w"), "Writer"
	if coder.Samples != nil {
		recipe, param, stream = "Reading", s.local("r"), "Reader"
	}
	constructor := jen.Func().Params(jen.Id(param).Qual("io", stream)).Op("*").Add(s.spell(t)).
		Custom(jen.Options{Open: "{", Close: "}"}, jen.Return(jen.Qual(pkg.Path(), coder.Constructor).Call(jen.Id(param))))
	args := []jen.Code{jen.Lit(pkg.Name() + "." + coder.Constructor), constructor}
	return s.prop(recipe).Add(wrapped(append(args, renderSamples(coder.Samples)...)...))
}

func renderSamples(texts []string) (codes []jen.Code) {
	for i, text := range texts {
		if slices.Index(texts, text) == i {
			codes = append(codes, jen.Id(quoteSample(text)))
		}
	}
	return codes
}

// isFileTree reports whether an fstest.MapFS implements iface.
func isFileTree(iface *types.Interface) bool { return satisfies(fileTreeMethods, iface) }

var fileTreeMethods = []string{
	"Open(string)(io/fs.File,error)", "ReadFile(string)([]uint8,error)", "ReadDir(string)([]io/fs.DirEntry,error)", "Stat(string)(io/fs.FileInfo,error)",
	"Glob(string)([]string,error)", "Sub(string)(io/fs.FS,error)", "ReadLink(string)(string,error)", "Lstat(string)(io/fs.FileInfo,error)",
}

// planFileTree adds to d the recipe that serves the interface t with an fstest.MapFS.
func (s *Suite) planFileTree(d *drawing, t types.Type) {
	if s.fileTreeArgs == nil {
		s.fileTree = s.packageIndex.FindFileTree()
		if s.sampleIndex == nil {
			s.sampleIndex = samples.NewIndex(s.pkg)
		}
		texts := s.sampleIndex.DeriveSyntax(s.fileTree.Readers).Samples
		for _, f := range s.fileTree.Readers {
			texts = slices.Concat(texts, f.Summary.Samples)
		}
		s.fileTreeArgs = append([]jen.Code{jen.Index().String().Values(renderSamples(s.fileTree.Patterns)...)}, renderSamples(texts)...)
	}
	s.nameImport("testing/fstest", "fstest")
	d.add(fileTreeKey, nil)
	d.add(fileTreeKey+" "+t.String(), s.prop("FileTree").Types(s.spell(t), jen.Qual("testing/fstest", "MapFS")).Add(wrapped(s.fileTreeArgs...)))
	d.hasText = true
}

// findConnType returns *prop.Conn[net.Addr] if t is net.Conn, and otherwise nil.
func (s *Suite) findConnType(t types.Type) types.Type {
	if !gotype.IsNamed(t, "net", "Conn") || boundaries.IsPointer(t) {
		return nil
	}
	runtime := types.NewPackage(s.opts.PropPath, "prop")
	data := types.NewField(0, runtime, boundaries.StreamData, gotype.Bytes, false)
	conn := types.NewNamed(types.NewTypeName(0, runtime, "Conn", nil), types.NewStruct([]*types.Var{data}, nil), nil)
	conn.SetTypeParams([]*types.TypeParam{types.NewTypeParam(types.NewTypeName(0, runtime, "Address", nil), types.NewInterfaceType(nil, nil))})
	address := gotype.MethodSignature(t, "LocalAddr").Results().At(0).Type()
	instance, _ := types.Instantiate(nil, conn, []types.Type{address}, false) // it fails only in validating
	return types.NewPointer(instance)
}
