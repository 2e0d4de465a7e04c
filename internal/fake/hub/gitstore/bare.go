package gitstore

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Bare is a real bare repository, which git can fetch from and push to at any moment.
// Merging branches that have both moved needs git 2.38 or later.
type Bare struct {
	dir      string
	commits  map[string]Commit
	files    map[string]Files
	blobs    map[string]string
	branches map[string]string
	stamps   map[string]time.Time // see unchanged
}

// NewBare creates the repository path+".git".
func NewBare(path, defaultBranch string) (*Bare, error) {
	dir, err := filepath.Abs(path + ".git")
	if err != nil {
		return nil, err
	}
	b := &Bare{dir: dir, commits: map[string]Commit{}, files: map[string]Files{}, blobs: map[string]string{}}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	if _, err := b.git("", "init", "--quiet", "--bare", "--template=", "--initial-branch="+defaultBranch); err != nil {
		return nil, err
	}
	config, err := os.OpenFile(filepath.Join(dir, "config"), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	_, err = config.WriteString("[receive]\nautogc = false\nhideRefs = refs/pull\n[gc]\nauto = 0\n" +
		"[maintenance]\nauto = false\n[uploadpack]\nallowAnySHA1InWant = true\nallowFilter = true\n")
	return b, errors.Join(err, config.Close())
}

// URL implements Store.
func (b *Bare) URL() string {
	path := strings.TrimSuffix(filepath.ToSlash(b.dir), ".git")
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()
}

// Read implements Store. One process loads a commit's whole history.
func (b *Bare) Read(sha string) (Commit, error) {
	if c, ok := b.commits[sha]; ok {
		return c, nil
	}
	if raw, err := hex.DecodeString(sha); err != nil || len(raw) != 20 {
		return Commit{}, fmt.Errorf("%w: %q", ErrNoCommit, sha)
	}
	out, err := b.git("", "log", "-z", "--format=%H%n%P%n%an%n%at%n%B", sha, "--")
	if err != nil {
		return Commit{}, errors.Join(ErrNoCommit, err)
	}
	for entry := range strings.SplitSeq(out, "\x00") {
		if part := strings.SplitN(entry, "\n", 5); len(part) == 5 {
			seconds, _ := strconv.ParseInt(part[3], 10, 64)
			b.commits[part[0]] = Commit{strings.Fields(part[1]), strings.TrimSpace(part[4]), part[2], time.Unix(seconds, 0).UTC()}
		}
	}
	return b.commits[sha], nil
}

// Files implements Store.
func (b *Bare) Files(sha string) (Files, error) {
	if files, ok := b.files[sha]; ok {
		return files, nil
	}
	if _, err := b.Read(sha); err != nil {
		return nil, err
	}
	listing, err := b.git("", "ls-tree", "-r", "-z", sha)
	if err != nil {
		return nil, err
	}
	files := Files{}
	var missing []string
	for entry := range strings.SplitSeq(listing, "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		if _, blob, ok := strings.Cut(about, " blob "); ok {
			files[path] = blob
			if _, have := b.blobs[blob]; !have {
				missing = append(missing, blob)
			}
		}
	}
	if err := b.loadBlobs(missing); err != nil {
		return nil, err
	}
	for path, blob := range files {
		files[path] = b.blobs[blob]
	}
	b.files[sha] = files
	return files, nil
}

func (b *Bare) loadBlobs(blobs []string) error {
	if len(blobs) == 0 {
		return nil
	}
	out, err := b.git(strings.Join(blobs, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	for _, blob := range blobs {
		header, rest, _ := strings.Cut(out, "\n")
		size, err := strconv.Atoi(header)
		if err != nil {
			return fmt.Errorf("git cat-file: %s", header)
		}
		b.blobs[blob], out = rest[:size], rest[size+1:]
	}
	return nil
}

// Write implements Store.
func (b *Bare) Write(c Commit, changes Files) (string, error) {
	var edits strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for _, path := range Paths(changes) {
		if text := changes[path]; text == Deleted {
			fmt.Fprintf(&edits, "D \"%s\"\n", quote.Replace(path))
		} else {
			fmt.Fprintf(&edits, "M 100644 inline \"%s\"\ndata %d\n%s\n", quote.Replace(path), len(text), text)
		}
	}
	return b.save(c, edits.String())
}

// Combine implements Store.
func (b *Bare) Combine(c Commit, base, ours, theirs string) (string, error) {
	out, err := b.git("", "rev-parse", base+"^{tree}", ours+"^{tree}", theirs+"^{tree}")
	if err != nil {
		return "", errors.Join(ErrNoCommit, err)
	}
	trees := strings.Fields(out)
	tree, ok := pick(trees[0], trees[1], trees[2])
	if !ok {
		if tree, err = b.mergeTrees(base, trees[1:]); err != nil {
			return "", err
		}
	}
	return b.save(c, wholeTree(tree))
}

// mergeTrees hangs both trees below base, since merge-tree takes no merge base before git 2.40.
func (b *Bare) mergeTrees(base string, trees []string) (string, error) {
	args := []string{"merge-tree", "--write-tree"}
	for _, tree := range trees {
		side, err := b.save(Commit{Parents: []string{base}, Author: "merge", At: time.Unix(0, 0)}, wholeTree(tree))
		if err != nil {
			return "", err
		}
		args = append(args, side)
	}
	out, err := b.git("", args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", ErrConflict
	}
	return strings.TrimSpace(out), err
}

func wholeTree(tree string) string { return "M 040000 " + tree + " \"\"\n" }

func (b *Bare) save(c Commit, edits string) (string, error) {
	var script strings.Builder
	fmt.Fprintf(&script, "commit refs/scratch\nmark :1\ncommitter %s <%[1]s@example.com> %d +0000\ndata %d\n%s\n",
		c.Author, c.At.Unix(), len(c.Message), c.Message)
	verb := "from"
	for _, parent := range c.Parents {
		if _, err := b.Read(parent); err != nil {
			return "", err
		}
		fmt.Fprintln(&script, verb, parent)
		verb = "merge"
	}
	script.WriteString(edits + "\nget-mark :1\nreset refs/scratch\n")
	out, err := b.git(script.String(), "-c", "fastimport.unpackLimit=10000", "fast-import", "--quiet")
	if err != nil {
		return "", err
	}
	sha := strings.TrimSpace(out)
	b.commits[sha] = c
	return sha, nil
}

// Import implements Store.
func (b *Bare) Import(from Store, sha string) error {
	if _, have := b.commits[sha]; have {
		return nil
	}
	_, err := b.git("", "fetch", "--quiet", "--no-tags", from.URL()+".git", sha)
	return err
}

// git runs with none of the user's git settings.
func (b *Bare) git(input string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = b.dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GIT_DIR="+b.dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(out), nil
}
