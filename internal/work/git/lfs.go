package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

const (
	largestPointer = 1024
	mostLargeBytes = 5 << 30
)

var pointer = text.Pattern(`\Aversion https://git-lfs\.github\.com/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\nsize (\d{1,12})\s*\z`)

// addLargeFiles puts each Git LFS file in the place of its pointer. No filter runs: git-lfs only downloads, into the clone.
func (f *Folder) addLargeFiles(ctx context.Context, p part, items []item) error {
	stored, err := p.clone.pointers(ctx, items)
	if err != nil || len(stored) == 0 {
		return err
	}
	complete := func() bool {
		return !slices.ContainsFunc(slices.Collect(maps.Values(stored)), func(object string) bool {
			_, err := os.Stat(object)
			return err != nil
		})
	}
	addresses := []string{p.address}
	if p.clone == f.clone && f.clone.pr.HeadURL != "" {
		addresses = slices.Compact(append(addresses, f.clone.pr.HeadURL))
	}
	var failure error
	for _, address := range addresses {
		if !complete() {
			failure = f.fetchLargeFiles(ctx, p, address)
		}
	}
	root, err := os.OpenRoot(f.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	for name, object := range stored {
		if copyErr := copyInto(root, path.Join(p.dir, name), object); err == nil {
			err = copyErr
		}
	}
	if err != nil && failure != nil {
		return failure
	}
	return err
}

// pointers gives, for each file that is kept in Git LFS, where the clone stores it.
func (c *Clone) pointers(ctx context.Context, items []item) (map[string]string, error) {
	read := func(wanted func(item) bool) (map[string]string, error) {
		var objects []string
		for _, i := range items {
			if i.kind == "blob" && wanted(i) {
				objects = append(objects, i.object)
			}
		}
		return c.texts(ctx, objects)
	}
	attributes, err := read(func(i item) bool { return path.Base(i.path) == ".gitattributes" })
	if !slices.ContainsFunc(slices.Collect(maps.Values(attributes)), func(s string) bool { return strings.Contains(s, "filter=lfs") }) {
		return nil, err
	}
	small, err := read(func(i item) bool { return i.size < largestPointer })
	stored, total := map[string]string{}, int64(0)
	for _, i := range items {
		if match := pointer().FindStringSubmatch(small[i.object]); match != nil {
			size, _ := strconv.ParseInt(match[2], 10, 64)
			stored[i.path], total = filepath.Join(c.dir, "lfs", "objects", match[1][:2], match[1][2:4], match[1]), total+size
		}
	}
	if total > mostLargeBytes {
		return nil, fmt.Errorf("they come to more than %d GiB", mostLargeBytes>>30)
	}
	return stored, err
}

func (f *Folder) fetchLargeFiles(ctx context.Context, p part, address string) error {
	settings := []setting{{"remote.origin.url", address}, {"lfs.transfer.maxRetries", "2"}}
	if server := p.clone.configIn(ctx, p.vouched, ".lfsconfig")["lfs.url"]; strings.HasPrefix(server, "https://") || origin(server) != "" && origin(server) == origin(address) {
		address, settings = server, append(settings, setting{"lfs.url", server})
	}
	k, err := f.clone.elsewhere(ctx, address, p.trusted, "lfs", "fetch", "origin", string(p.commit))
	if err != nil {
		return err
	}
	// A download has a header of its own, beside which a second one is refused. A helper is asked only where the server wants a login.
	k.settings = append(slices.DeleteFunc(k.settings, func(s setting) bool { return strings.HasPrefix(s.value, "Authorization:") }), settings...)
	if k.token != "" {
		k.env = append(k.env, "BUDDHI_GIT_TOKEN="+k.token)
		k.settings = append(k.settings, setting{"credential." + origin(address) + ".helper", `!f() { echo username=x-access-token; echo "password=$BUDDHI_GIT_TOKEN"; }; f`})
	}
	return p.clone.locked(ctx, func() error {
		res, err := p.clone.cache.run(ctx, p.clone.dir, k)
		if text.ContainsAny(res.Stderr, "'lfs' is not a git command") {
			return errors.New("git-lfs is not installed")
		}
		return err
	})
}

func copyInto(root *os.Root, name, source string) error {
	from, err := os.Open(source)
	if err != nil {
		return fmt.Errorf("%s was not downloaded", name)
	}
	defer from.Close()
	to, err := root.OpenFile(name, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
