// Package review holds the vocabulary of the review loop: what the forge shows,
// what the journal records, and the state that the journal folds into.
// Nothing here reads a clock, the environment, a file or the network.
package review

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// Repo names a repository on one the forge host.
type Repo struct {
	Host  string `json:"host"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

// String gives OWNER/NAME.
func (r Repo) String() string { return r.Owner + "/" + r.Name }

// Key is the same for every spelling of one repository, since the forge ignores letter case.
func (r Repo) Key() string { return strings.ToLower(r.Host + "/" + r.String()) }

// Ref names a pull request.
type Ref struct {
	Repo
	Number int `json:"number"`
}

// String gives OWNER/NAME#N.
func (r Ref) String() string { return fmt.Sprintf("%s#%d", r.Repo, r.Number) }

// Key identifies the pull request in the store.
func (r Ref) Key() string { return r.Repo.Key() + "#" + strconv.Itoa(r.Number) }

// SHA is a commit's name. Reviewers sometimes abbreviate it.
type SHA string

// Short is the form shown to people.
func (s SHA) Short() string { return string(s[:min(len(s), shortestSHA)]) }

// Names reports whether s is full, or an abbreviation of it.
func (s SHA) Names(full SHA) bool {
	return len(s) >= shortestSHA && strings.HasPrefix(string(full), string(s))
}

const shortestSHA = 7

// Digest makes a short, stable key from parts.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
