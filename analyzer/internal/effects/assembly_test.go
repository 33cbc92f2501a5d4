package effects

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAssemblyComputesOnly(t *testing.T) {
	const header = "#include \"textflag.h\"\nTEXT ·f(SB), NOSPLIT, $0-8\n"
	for _, test := range []struct {
		name, file, source string
		expected           bool
	}{
		{"arithmetic", "a_amd64.s", header + "loop: ADDQ $1, AX // no SYSCALL\nJMP loop\nRET\n", true},
		{"system call", "a_amd64.s", header + "MOVQ $1, AX; SYSCALL\nRET\n", false},
		{"after a label", "a_arm64.s", header + "again: SVC\n", false},
		{"in another function", "a_amd64.s", header + "RET\nTEXT ·g(SB), 4, $0\nSYSCALL\n", true},
		{"in a callee", "a_amd64.s", header + "CALL g<>(SB)\nRET\nTEXT g<>(SB), 4, $0\nSYSCALL\n", false},
		{"harmless callee", "a_amd64.s", header + "CALL ·g(SB)\nCALL runtime·memmove(SB)\nRET\nTEXT ·g(SB), 4, $0\nRET\n", true},
		{"Go callee", "a_amd64.s", header + "CALL ·helper(SB)\n", false},
		{"tail call", "a_amd64.s", header + "JMP syscall·Syscall(SB)\n", false},
		{"indirect call", "a_amd64.s", header + "CALL AX\n", false},
		{"indirect jump", "a_arm64.s", header + "B (R1)\n", false},
		{"in a macro", "a_amd64.s", "#define ENTER(n) \\\n MOVQ n, AX \\\n SYSCALL\n" + header + "ENTER($1)\n", false},
		{"unused macro", "a_amd64.s", "#define ENTER SYSCALL\n" + header + "RET\n", true},
		{"macro argument", "a_amd64.s", "#define RUN(op) op\n" + header + "RUN(SYSCALL)\n", false},
		{"in a header", "a_amd64.s", "#include \"trap.h\"\n" + header + "TRAP\n", false},
		{"missing header", "a_amd64.s", "#include \"missing.h\"\n" + header + "RET\n", false},
		{"encoded XGETBV", "a_amd64.s", header + "BYTE $0x0f; BYTE $0x01; BYTE $0xd0\n", true},
		{"encoded SYSCALL", "a_amd64.s", header + "BYTE $0x0f\nBYTE $0x05\n", false},
		{"encoded SVC", "a_arm64.s", header + "WORD $0xd4000001\n", false},
		{"computed encoding", "a_arm64.s", header + "WORD $(BASE|1)\n", false},
		{"not defined", "a_amd64.s", "TEXT ·g(SB), 4, $0\nRET\n", false},
	} {
		for _, source := range []string{test.source, "\ufeff" + strings.ReplaceAll(test.source, "\n", "\r\n")} {
			directory := t.TempDir()
			for name, content := range map[string]string{test.file: source, "trap.h": "#define TRAP INT $0x80\n"} {
				if err := os.WriteFile(filepath.Join(directory, name), []byte(content), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if actual := readAssembly(directory).computesOnly("f"); actual != test.expected {
				t.Errorf("%s: computesOnly = %v, expected %v for %q", test.name, actual, test.expected, source)
			}
		}
	}
}
