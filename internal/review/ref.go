// Package review holds the vocabulary of the review loop: what the forge shows,
// what the journal records, and the state that the journal folds into.
// Nothing here reads a clock, the environment, a file or the network.
package review

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
)

// Repo names a repository on one host.
type Repo struct {
	Host  string `json:"host"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

// String gives OWNER/NAME or, for a repository that is on no forge, its folder's name.
func (r Repo) String() string {
	if r.Host == NoHost {
		return r.Name
	}
	return r.Owner + "/" + r.Name
}

// Key is the same for every spelling of one repository, since forges ignore letter case.
func (r Repo) Key() string { return strings.ToLower(r.Host + "/" + r.Owner + "/" + r.Name) }

// Ref names a pull request, or a review of local work.
type Ref struct {
	Repo
	// Number is negative for local work, and is then shown to nobody.
	Number int  `json:"number"`
	Work   Work `json:"work,omitzero"`
}

// String gives OWNER/NAME#N or, for local work, OWNER/NAME@BRANCH.
func (r Ref) String() string { return r.Repo.String() + r.Suffix() }

// Suffix is the part of the name that follows the repository.
func (r Ref) Suffix() string {
	if r.Local() {
		return "@" + cmp.Or(r.Work.Branch, "HEAD")
	}
	return "#" + strconv.Itoa(r.Number)
}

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
