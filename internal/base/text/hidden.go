package text

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// hidden holds the process's own secrets, longest first, so that one which holds another is masked whole.
var hidden struct {
	sync.RWMutex
	values []string
}

// Hide has Redact mask some values from now on, also as they are written in an address or in base64.
// It passes over a short word or number, to mask which would garble ordinary text.
func Hide(values ...string) {
	var forms []string
	for _, value := range values {
		// A token that is renewed each hour has a known shape, and need not be kept.
		if value = strings.TrimSpace(value); distinct(value) && maskShapes(value) != mask {
			forms = append(forms, value, url.QueryEscape(value), base64.RawStdEncoding.EncodeToString([]byte(value)))
		}
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); line != value && len(line) >= 32 && !strings.Contains(line, " ") {
				forms = append(forms, line) // of a key, which a log may indent
			}
		}
	}
	hidden.Lock()
	defer hidden.Unlock()
	forms = append(forms, hidden.values...)
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	hidden.values = slices.Compact(forms)
}

func distinct(value string) bool {
	word := strings.TrimFunc(value, unicode.IsLetter) == "" || strings.TrimFunc(value, unicode.IsDigit) == ""
	return len(value) >= 12 || len(value) >= 7 && !word
}

func maskHidden(s string) string {
	hidden.RLock()
	defer hidden.RUnlock()
	for _, value := range hidden.values {
		s = strings.ReplaceAll(s, value, mask)
	}
	return s
}

var (
	secretVariable = Pattern(`(?i)token|secret|passw(or)?d|passphrase|credential|api_?key|(^|_)(key|pass|pwd|pat|auth|dsn|cookie|webhook(_url)?)$|_key_`)
	// These say where a secret is, or whose.
	aboutSecret = Pattern(`(?i)_(file|path|dir|name|user|username|id|host|type|helper|store|uri|endpoint|(token|auth)_url)$`)
	urlPassword = Pattern(`://[^\s:/@]*:([^\s/]+)@`)
)

// SecretName reports whether a variable's name says that it holds a secret.
func SecretName(name string) bool {
	return name != "PWD" && !strings.HasPrefix(name, "GIT_CONFIG_KEY_") && secretVariable().MatchString(name)
}

// HideEnviron hides the values of the variables that are named as secrets, and the password in any address.
func HideEnviron(environ []string) {
	var values []string
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if SecretName(name) && !aboutSecret().MatchString(name) {
			values = append(values, value)
		}
		for _, match := range urlPassword().FindAllStringSubmatch(value, -1) {
			decoded, _ := url.PathUnescape(match[1]) // if that fails, it is used as it is written
			values = append(values, match[1], decoded)
		}
	}
	Hide(values...)
}
