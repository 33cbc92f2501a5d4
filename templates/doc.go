// Package templates writes the test of each property: inferred data in, test
// code out. It makes no guess of its own. The rules of package infer decide where
// a law applies, and package codegen, which calls [Tests] with an [Env], supplies
// the generators that the tests draw from.
//
// # Layout
//
// The files of a law start with its name in [boundaries.Laws]: alias.go,
// roundtrip.go, roundtrip_stream.go. The rest serve every law:
//
//   - planner.go runs the laws, and collects their tests and gaps.
//   - builder.go, status.go, names.go, restrict.go, equal.go and render.go write
//     the body of a test, and check.go wraps it in a call of the runtime.
//
// # Adding a property
//
// A property is a rule in package infer and a template here. This one would say
// that normalising twice changes nothing more. The rule returns nil where the law
// is not considered, and a rejected [infer.Finding] where it is dropped:
//
//	var idempotenceRule = &Rule{"idempotent-name", "a function named Normalize maps a string to a string"}
//
//	func (p *Package) FindIdempotence(f *Target) *Finding {
//		mapsStrings := len(f.Inputs) == 1 && gotype.IsString(f.Inputs[0].Type()) && f.ReturnsOnly(gotype.IsString)
//		if !mapsStrings || !startsWithWord(f.Object.Name(), "normalize") {
//			return nil
//		}
//		finding := &Finding{Subject: f.Name()}
//		finding.cite(idempotenceRule.explainKeyword(f.Object, "normalize"))
//		if p.isNondeterministic(f) {
//			finding.reject(explainNondeterminism(f))
//		}
//		return finding
//	}
//
// In the template, start handles rejections, //randgen:skip and the evidence:
//
//	func (c *planner) addIdempotence(f *Target) {
//		finding := c.rules.FindIdempotence(f)
//		if finding == nil {
//			return
//		}
//		d := c.start("idempotent", *finding, f)
//		if d == nil {
//			return
//		}
//		once := d.let("once", c.env.Call(f, d.inputs(f)...))
//		d.do("Equal", c.env.Call(f, d.pass(once, f.Results[0].Type(), f, 0)), once)
//		d.check(Test{Target: f, Law: "idempotent", Suffix: "Idempotent", Why: f.Name() + " leaves its own result as it is."})
//	}
//
// Call it from [Tests], before the crash tests, and add its name to
// [boundaries.Laws] so that //randgen:skip knows it. Then:
//
//   - If the template needs more data, return a struct that embeds the finding, as [infer.Order] does.
//   - Get any other function that the test calls from [infer.Package.FindPartner],
//     which refuses one with effects, and list the call in [Test.Feeds], so that
//     its boundaries and contracts reach the generator.
//   - Let the builder name the variables, since the package may have taken any name.
//   - Add a row, with a lookalike, to the table in internal/infer/laws_test.go, and
//     name the rule in docs/properties.md.
//   - Add a script to testdata/script in which a wrong version fails and the right one passes.
package templates
