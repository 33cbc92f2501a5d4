package codegen

import (
	"fmt"

	"github.com/randgen/randgen/internal/config"
	"github.com/randgen/randgen/internal/infer"
)

// findExemption returns why the settings of the module leave t without a test, or "".
func (s *Suite) findExemption(t *target) string {
	importPath := t.Object.Pkg().Path()
	if pattern := s.opts.Config.FindExclusion(importPath, t.Name()); pattern != "" && t.File != nil {
		return fmt.Sprintf("is excluded by %s: %s", config.FileName, pattern)
	}
	if t.File == nil || s.opts.Config.IncludeTestHelpers || t.Contract.AsksForTest() || s.stubbed(t) {
		return ""
	}
	evidence, isHelper := infer.FindTestHelper(s.pkg, t.Func, importPath == s.opts.ModulePath)
	if !isHelper {
		return ""
	}
	t.skipEvidence = evidence
	return "is a mock or a test helper"
}
