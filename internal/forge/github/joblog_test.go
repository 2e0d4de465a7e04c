package github

import (
	"fmt"
	"strings"
	"testing"
)

// chatter gives lines that differ in more than their numbers.
func chatter(format string, lines int) string {
	var out strings.Builder
	for i := range lines {
		fmt.Fprintf(&out, format+"\n", strings.Map(func(r rune) rune { return r - '0' + 'g' }, fmt.Sprint(i)))
	}
	return out.String()
}

func TestTheFailureIsFoundAnywhereInALog(t *testing.T) {
	const exit = "##[error]Process completed with exit code 1.\n"
	filler := chatter("compiled the module %s", 30_000)
	for name, log := range map[string]string{
		"at the top":                  "--- FAIL: TestSum\n    the cause\n" + filler + exit,
		"above its verdict":           filler + "    the cause\n--- FAIL: TestSum\n" + filler + exit,
		"in unknown words":            filler + "the cause\n" + exit + "##[group]Run logs\n" + filler + exit,
		"in lesser words":             filler + "Error: the cause\n" + filler + exit,
		"in a step that let it pass":  "##[group]Run test\nFAILED the cause\n" + filler + "##[group]Run exit 1\n" + filler + exit,
		"after a noisy step":          chatter("FAILED to reach mirror %s", 2000) + "##[group]Run test\nFAILED the cause\n" + filler + exit,
		"after repeated noise":        strings.Repeat("[ERROR] retry 1\n", 2000) + "FAILED the cause\n" + filler + exit,
		"after tests about a failure": chatter("test_FAIL_%s PASSED", 2000) + "FAILED the cause\n" + filler + exit,
		"before many more errors":     "FAILED the cause\n" + filler + chatter("##[error]no report for %s", 2000),
	} {
		if kept := failureIn(log, keptLogBytes); !strings.Contains(kept, "the cause") || len(kept) > keptLogBytes {
			t.Errorf("%s: %d bytes are kept, which begin %.200q", name, len(kept), kept)
		}
	}
}

func TestNoPartOfAPrivateKeyIsKept(t *testing.T) {
	body := strings.Repeat("QUJD", 16) + "\n"
	log := "-----BEGIN RSA " + "PRIVATE KEY-----\n" + strings.Repeat(body, 30) + "-----END RSA PRIVATE KEY-----\nFAIL\n"
	if kept := failureIn(log, keptLogBytes); strings.Contains(kept, "QUJD") || !strings.HasSuffix(kept, "FAIL") {
		t.Errorf("the log is %q", kept)
	}
}
