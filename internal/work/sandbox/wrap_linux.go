package sandbox

import (
	"maps"
	"os"
	"os/exec"
	"slices"
)

// Bubblewrap comes first for its private /tmp and list of processes. Landlock needs no namespaces, and nothing installed.
var systemMeans = []Means{Bubblewrap, Landlock}

// wrap gives the words that go before a command, and the name under which it sees its temporary folder.
func wrap(means Means, v view, tmp string) (wrapper []string, seenTmp string, err error) {
	if means == Landlock {
		wrapper, err = landlockWrapper(v, tmp)
		return wrapper, tmp, err
	}
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, "", err
	}
	// Abstract sockets belong to the network, which is shared. Landlock closes them where the kernel can.
	return slices.Concat(landlockRules{ScopesOnly: true}.wrapper(), []string{bwrap}, bubblewrapArgs(v, tmp)), "/tmp", nil
}

func bubblewrapArgs(v view, tmp string) []string {
	args := []string{"--unshare-all", "--share-net", "--die-with-parent", "--cap-drop", "ALL", "--dev", "/dev", "--proc", "/proc", "--bind", tmp, "/tmp"}
	for _, path := range v.changes() {
		switch info, err := os.Stat(path); {
		case err != nil:
		case v.paths[path] == readable:
			args = append(args, "--ro-bind", path, path)
		case v.paths[path] == writable:
			args = append(args, "--bind", path, path)
		case info.IsDir():
			args = append(args, "--tmpfs", path)
		default:
			args = append(args, "--ro-bind", os.DevNull, path)
		}
	}
	var made []string
	for _, name := range slices.Sorted(maps.Keys(v.links)) {
		if v.around(name) == hidden && !slices.ContainsFunc(made, func(link string) bool { return within(name, link) }) {
			args, made = append(args, "--symlink", v.links[name], name), append(made, name)
		}
	}
	return append(args, "--remount-ro", "/", "--chdir", "{dir}", "--")
}
