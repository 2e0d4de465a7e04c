// Package version says which build of Buddhi is running.
package version

import (
	"runtime/debug"
	"strings"
)

// release is set by the linker in a release build.
var release string

// String gives the release or, for a build by the go command, the version that it derived from the module or the commit.
func String() string {
	info, _ := debug.ReadBuildInfo()
	return choose(release, info)
}

func choose(release string, info *debug.BuildInfo) string {
	switch {
	case release != "":
		return strings.TrimPrefix(release, "v")
	case info != nil && strings.HasPrefix(info.Main.Version, "v"):
		return info.Main.Version[1:]
	}
	return "devel"
}
