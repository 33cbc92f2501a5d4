package infer_test

import "testing"

func TestRoundTripExceptions(t *testing.T) {
	runRuleTests(t, "roundtrips.md", []inputRuleTest{{
		"empty-read", `import "io"
var _ io.Reader
func Encode(n byte) []byte { return []byte{n} }
func Decode(r io.Reader) (byte, error) { var buf [1]byte; _, err := r.Read(buf[:]); return buf[0], err }`,
		"Encode: roundtrip is tested", "r io.Reader) (byte, error) { var buf [1]byte; _, err := r.Read(buf[:]); return buf[0], err", "data []byte) (byte, error) { return data[0], nil",
	}, {
		"append-prefix", `func AppendNil(b []byte) []byte { return append(b, 0xc0) }
func ReadNil(b []byte) ([]byte, error) { return b[1:], nil }`,
		"AppendNil: roundtrip is tested", "append(b, 0xc0)", "append([]byte{0xc0}, b...)",
	}, {
		"append-prefix", `func AppendEnd(b []byte) []byte { b = append(b, 0xc0); return b }
func ReadEnd(b []byte) ([]byte, error) { return b[1:], nil }`,
		"AppendEnd: roundtrip is tested", "b[1:]", "b[:len(b)-1]",
	}, {
		"scratch-buffer", `func AppendBlob(dst, blob []byte) []byte { return append(dst, blob...) }
func ReadBlob(src, scratch []byte) ([]byte, error) { return append(scratch[:0], src...), nil }`,
		"AppendBlob: roundtrip is tested", "scratch", "prefix",
	}, {
		"sibling-encoder", `func AppendBytes(dst, b []byte) []byte { return append(append(dst, 'b'), b...) }
func AppendString(dst []byte, s string) []byte { return append(append(dst, 's'), s...) }
func ReadString(src []byte) (string, error) { return string(src[1:]), nil }`,
		"AppendBytes: roundtrip is not tested", "AppendString", "AppendLabel",
	}, {
		"sibling-encoder", `func AppendBytes(dst []byte, n int) []byte { return append(dst, byte(n)) }
func AppendStringFromBytes(dst, s []byte) []byte { return append(append(dst, 's'), s...) }
func ReadBytes(src []byte) ([]byte, error) { return src[1:], nil }`,
		"AppendStringFromBytes: roundtrip is not tested", "ReadBytes", "ReadString",
	}})
}
