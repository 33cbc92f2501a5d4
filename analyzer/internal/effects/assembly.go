package effects

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An assemblyIndex describes the assembly files of a package, for all architectures.
// It fails closed: whatever the scan does not understand may make a system call.
type assemblyIndex map[string]*assemblyUnit

// An assemblyUnit is all the functions, or all the macros, that have one name.
type assemblyUnit struct {
	isOpaque bool     // it may leave the process by itself
	callees  []string // symbols, which must be units too
	words    []string // identifiers, which may be macros
	// machineCode is what its BYTE, WORD, LONG and QUAD directives emit, in little-endian order.
	machineCode []byte
}

var (
	assemblyComment = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)
	assemblyLabel   = regexp.MustCompile(`^\s*[\pL_][\pL\d_]*:`)
	assemblyWord    = regexp.MustCompile(`[\pL_][\pL\d_]*`)
	assemblySymbol  = regexp.MustCompile(`([\pL\d_·∕./]+)(?:<\w*>)?(?:[+-]\w+)?\(SB\)`)
	macroDefinition = regexp.MustCompile(`^#\s*define\s+(\w+)(?:\([^)]*\))?(.*)`)
	includedFile    = regexp.MustCompile(`^#\s*include\s+"(.*)"`)
	// localTarget matches a label or an offset, and registerName the labels that are not.
	localTarget  = regexp.MustCompile(`^([\pL_][\pL\d_]*|[+-]?\d+\(PC\))$`)
	registerName = regexp.MustCompile(`^([A-D]X|[SD]I|[SB]P|[RXATS]\d+|LR|CTR|RA|g)$`)
)

var (
	// trapInstructions enter the kernel or the host, or do port I/O, on some architecture.
	trapInstructions = strings.Fields(`SYSCALL SYSENTER SYSENTER64 INT SVC SWI HVC SMC ECALL SCALL SC SCV CALLIMPORT
		VMCALL VMMCALL INB INW INL INSB INSW INSL OUTB OUTW OUTL OUTSB OUTSW OUTSL`)
	callInstructions = strings.Fields(`CALL CALLNORESUME CALLINDIRECT BL BLR BLX BX JMP B BR JAL JALR JIRL`)
	directiveSizes   = map[string]int{"BYTE": 1, "WORD": 4, "LONG": 4, "QUAD": 8, "DWORD": 8}
	// toolchainHeaders define only constants.
	toolchainHeaders = strings.Fields("textflag.h funcdata.h go_asm.h")
)

// readAssembly scans the assembly files in directory.
func readAssembly(directory string) assemblyIndex {
	index := assemblyIndex{}
	entries, _ := os.ReadDir(directory) // without files, no function is known to be harmless
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".s" {
			index.scanFile(directory, entry.Name())
		}
	}
	return index
}

func (index assemblyIndex) getUnit(name string) *assemblyUnit {
	if index[name] == nil {
		index[name] = new(assemblyUnit)
	}
	return index[name]
}

// scanFile adds the functions and macros of the named file and of its headers.
func (index assemblyIndex) scanFile(directory, name string) {
	isX86 := strings.HasSuffix(name, "_amd64.s") || strings.HasSuffix(name, "_386.s")
	var functions []*assemblyUnit
	current := new(assemblyUnit)
	isComplete := true
	files := []string{name}
	for i := 0; i < len(files); i++ {
		content, err := os.ReadFile(filepath.Join(directory, files[i]))
		isComplete = isComplete && err == nil
		for line := range strings.Lines(normalizeAssembly(string(content))) {
			line = strings.TrimSpace(line)
			include := includedFile.FindStringSubmatch(line)
			macro := macroDefinition.FindStringSubmatch(line)
			symbol := assemblySymbol.FindStringSubmatch(line)
			switch {
			case include != nil:
				if !slices.Contains(toolchainHeaders, include[1]) && !slices.Contains(files, include[1]) {
					files = append(files, include[1])
				}
			case macro != nil:
				index.getUnit("#"+macro[1]).scanStatements(macro[2], isX86)
			case strings.HasPrefix(line, "TEXT") && symbol != nil:
				current = index.getUnit(symbol[1])
				functions = append(functions, current)
				_, statements, _ := strings.Cut(line, ";")
				current.scanStatements(statements, isX86)
			default:
				current.scanStatements(line, isX86)
			}
		}
	}
	for _, function := range functions {
		function.isOpaque = function.isOpaque || !isComplete
	}
}

// normalizeAssembly removes comments and a byte order mark, and joins the lines of each macro.
func normalizeAssembly(source string) string {
	source = strings.NewReplacer("\r", "", "\ufeff", "").Replace(source)
	source = assemblyComment.ReplaceAllString(source, "")
	return lineContinuation.ReplaceAllString(source, ";")
}

var lineContinuation = regexp.MustCompile(`\\[ \t]*\n`)

// scanStatements adds a list of statements that semicolons separate.
func (unit *assemblyUnit) scanStatements(line string, isX86 bool) {
	for statement := range strings.SplitSeq(line, ";") {
		fields := strings.Fields(assemblyLabel.ReplaceAllString(statement, ""))
		if len(fields) == 0 {
			continue
		}
		instruction, _, _ := strings.Cut(strings.ToUpper(fields[0]), ".") // without a condition suffix
		operands := strings.Join(fields[1:], "")
		// A macro may get an instruction as its argument, so every word counts.
		for _, word := range assemblyWord.FindAllString(statement, -1) {
			unit.words = append(unit.words, word)
			unit.isOpaque = unit.isOpaque || slices.Contains(trapInstructions, word)
		}
		switch {
		case slices.Contains(trapInstructions, instruction):
			unit.isOpaque = true
		case directiveSizes[instruction] > 0:
			unit.addMachineCode(instruction, operands, isX86)
		case slices.Contains(callInstructions, instruction), instruction == "RET" && operands != "":
			unit.addCall(operands)
		}
	}
}

func (unit *assemblyUnit) addCall(operands string) {
	target := operands[strings.LastIndex(operands, ",")+1:]
	if symbol := assemblySymbol.FindStringSubmatch(target); symbol != nil {
		unit.callees = append(unit.callees, symbol[1])
	} else if !localTarget.MatchString(target) || registerName.MatchString(target) {
		unit.isOpaque = true
	}
}

// addMachineCode adds an instruction that is given as a number.
func (unit *assemblyUnit) addMachineCode(directive, operand string, isX86 bool) {
	value, err := strconv.ParseUint(strings.Trim(operand, "$()"), 0, 64)
	size := directiveSizes[directive]
	if isX86 && directive == "WORD" {
		size = 2
	}
	unit.machineCode = append(unit.machineCode, binary.LittleEndian.AppendUint64(nil, value)[:size]...)
	hasX86Trap := slices.ContainsFunc(x86Traps, func(trap []byte) bool { return bytes.Contains(unit.machineCode, trap) })
	isWordTrap := !isX86 && (size != 4 || slices.ContainsFunc(wordTraps, func(trap wordEncoding) bool { return value&trap.mask == trap.bits }))
	if err != nil || hasX86Trap || isWordTrap {
		unit.isOpaque = true
	}
}

// x86Traps encode SYSCALL, SYSENTER and INT $0x80.
var x86Traps = [][]byte{{0x0f, 0x05}, {0x0f, 0x34}, {0xcd, 0x80}}

type wordEncoding struct{ mask, bits uint64 }

// wordTraps encode a system call on the architectures with 32-bit instructions.
var wordTraps = []wordEncoding{
	{0xffe0001c, 0xd4000000}, // arm64
	{0xff000000, 0xef000000}, // arm
	{0xfc000000, 0x44000000}, // ppc64
	{0xffffffff, 0x00000073}, // riscv64
	{0xfc00003f, 0x0000000c}, // mips
	{0xffff8000, 0x002b0000}, // loong64
	{0xff000000, 0x0a000000}, // s390x
}

// computesOnly reports whether the function called name is written in assembly that cannot leave the process.
func (index assemblyIndex) computesOnly(name string) bool {
	pending := []string{"·" + name}
	seen := map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		if seen[name] || isComputingSymbol(strings.ReplaceAll(name, "·", ".")) {
			continue
		}
		seen[name] = true
		unit := index[name]
		if unit == nil || unit.isOpaque {
			return false
		}
		pending = append(pending, unit.callees...)
		for _, word := range unit.words {
			if index["#"+word] != nil {
				pending = append(pending, "#"+word)
			}
		}
	}
	return true
}
