package publish

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

// Change is one file that is not committed yet.
type Change struct {
	Path string     `json:"path"`
	Kind ChangeKind `json:"kind"`
	// Secret marks a new file whose name or content is that of a credential.
	Secret bool `json:"secret,omitempty"`
}

// ChangeKind is what happened to a file.
type ChangeKind string

// The kinds of change.
const (
	Added      ChangeKind = "added"
	Modified   ChangeKind = "modified"
	Deleted    ChangeKind = "deleted"
	Conflicted ChangeKind = "conflicted"
	// StagedOnly is content that is in the index and no longer in the file, which staging everything would erase.
	StagedOnly ChangeKind = "staged only"
)

// SecretsError lists new files that look like credentials. Request.AllowSecrets commits them all the same.
type SecretsError struct{ Paths []string }

func (e *SecretsError) Error() string {
	return fmt.Sprintf("these look like secrets, so nothing was committed: %s; add them to .gitignore", list(e.Paths))
}

func list(paths []string) string { return text.Line(strings.Join(paths, ", "), 500) }

func pathsOf(changes []Change, wanted func(Change) bool) []string {
	var paths []string
	for _, change := range changes {
		if wanted(change) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

func readStatus(root, status string) (changes []Change, nested []string) {
	for _, entry := range splitZ(status) {
		code, change := entry[:2], Change{Path: entry[3:], Kind: Modified}
		switch {
		case strings.HasSuffix(change.Path, "/"):
			nested = append(nested, change.Path)
			continue
		case strings.Contains(code, "U") || code == "AA" || code == "DD":
			change.Kind = Conflicted
		case code == "AD" || code == "MD":
			change.Kind = StagedOnly
		case strings.Contains(code, "D"):
			change.Kind = Deleted
		case code == "??" || strings.Contains(code, "A"):
			change.Kind = Added
			change.Secret = secretName(change.Path) || secretContent(filepath.Join(root, change.Path))
		}
		changes = append(changes, change)
	}
	return changes, nested
}

func secretName(file string) bool {
	name := strings.ToLower(path.Base(file))
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	}
	return slices.ContainsFunc([]string{
		".env", ".env.*", "*.env", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.kdbx",
		".netrc", ".pgpass", ".pypirc", ".git-credentials", "credentials.json", "client_secret*.json", "*.tfstate", "*.tfstate.backup",
	}, matches) && !slices.ContainsFunc([]string{"*example*", "*sample*", "*template*", "*.dist"}, matches)
}

const largestScanned = 1 << 20

func secretContent(file string) bool {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largestScanned {
		return false
	}
	content, err := os.ReadFile(file)
	return err == nil && text.HoldsToken(string(content))
}
