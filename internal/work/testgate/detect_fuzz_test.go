package testgate

import (
	"strings"
	"testing"
	"testing/fstest"
)

// A manifest is the author's text. It may choose among the known commands, but never write one.
func FuzzDetect(f *testing.F) {
	const planted = "planted"
	f.Add(uint8(0), `{"scripts":{"test":"planted"},"packageManager":"planted@1"}`)
	f.Add(uint8(0), `{"scripts":{"test":"jest"},"packageManager":"pnpm@9; planted"}`)
	f.Add(uint8(1), "[tool.pytest.ini_options]\nplanted")
	f.Add(uint8(2), "test planted:\n\tplanted\n")
	manifests := []string{"package.json", "pyproject.toml", "Makefile", "setup.cfg", "tox.ini"}
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		suite, found := Detect(fstest.MapFS{manifests[int(which)%len(manifests)]: {Data: []byte(content)}})
		if found != (suite.Command != "") || strings.Contains(suite.Setup+suite.Command, planted) {
			t.Errorf("%q gives %+v, %t", content, suite, found)
		}
	})
}
