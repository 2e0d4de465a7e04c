package testgate

import (
	"strings"
	"testing"
)

// A manifest is the author's text. It may choose among the known commands, but what is shown and run first is never its own.
func FuzzDetect(f *testing.F) {
	const planted = "planted"
	f.Add(uint8(0), `{"scripts":{"test":"planted && npm test"},"packageManager":"planted@1"}`)
	f.Add(uint8(0), `{"scripts":{"test":"jest"},"packageManager":"pnpm@9; planted"}`)
	f.Add(uint8(1), "[tool.pytest.ini_options]\nplanted")
	f.Add(uint8(2), "test planted: test\n\tplanted <<x\n")
	manifests := []string{"package.json", "pyproject.toml", "Makefile", "justfile", "Taskfile.yml", "deno.jsonc", "tox.ini"}
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		for _, suite := range Detect(tree(manifests[int(which)%len(manifests)], content)).Suites() {
			if suite.Command == "" || strings.Contains(suite.Command, planted) {
				t.Errorf("%q gives %+v", content, suite)
			}
		}
	})
}
