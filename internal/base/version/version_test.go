package version

import (
	"runtime/debug"
	"testing"
)

func TestReleaseThenModuleThenDevel(t *testing.T) {
	module := func(version string) *debug.BuildInfo { return &debug.BuildInfo{Main: debug.Module{Version: version}} }
	for _, c := range [][2]string{
		{choose("1.2.0", module("v1.1.0")), "1.2.0"},
		{choose("", module("v1.1.0+dirty")), "1.1.0+dirty"},
		{choose("", module("(devel)")), "devel"},
		{choose("", nil), "devel"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
