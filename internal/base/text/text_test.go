package text_test

import (
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/buddhi/buddhi/internal/base/text"
)

var token = "ghp_" + strings.Repeat("a1", 18)

func TestTransforms(t *testing.T) {
	for name, c := range map[string]struct{ got, want string }{
		"colours":           {text.Plain("\x1b[1;31mred\x1b[0m"), "red"},
		"terminal link":     {text.Plain("\x1b]8;;https://example.com\x1b\\here\x1b]8;;\x07"), "here"},
		"controls":          {text.Plain("a\r\n\tb\x00\x08\u009b\u202ec"), "a\n\tbc"},
		"emoji and scripts": {text.Plain("👩\u200d💻 שלום"), "👩\u200d💻 שלום"},
		"one line":          {text.Line(" a\n\n b\tc ", 80), "a b c"},
		"fits":              {text.Cut("héllo", 6), "héllo"},
		"cut in a rune":     {text.Cut("héllo", 5), "h…"},
		"tail in a rune":    {text.Tail("hellé!", 5), "…!"},
		"no room":           {text.Cut("hello", 2) + text.Tail("hello", 2), ""},
		"markup":            {text.Inert("<b>[a](b) | `c`", 80), "&lt;b&gt;\\[a\\](b) \\| \\`c\\`"},
		"mention":           {text.Unmention("**ask** @codex"), "**ask** @\u2060codex"},
		"command":           {text.Unmention("/gemini review a/b"), "/\u2060gemini review a/b"},
		"commands in a row": {text.Unmention("cursor bugbot run"), "cursor\u2060 bugbot\u2060 run"},
		"split token":       {text.Inert(token[:9]+"\x00"+token[9:], 80), `\[secret\]`},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
}

func TestRedact(t *testing.T) {
	long := strings.Repeat("Ab1", 12)
	for _, secret := range []string{
		token, "github_pat_" + long, "sk-ant-api03-" + long, "sk-" + long, "sk_live_" + long, "AKIA" + strings.Repeat("A1", 8),
		"AIza" + long[:35], "xoxb-" + long, "hooks.slack.com/services/T0/B0/" + long, "glpat-" + long, "npm_" + long,
		"-----BEGIN RSA PRIVATE KEY-----\n+" + long + "\n+" + long,
	} {
		if got := text.Redact("key=" + secret + ";"); got != "key=[secret];" {
			t.Errorf("got %q", got)
		}
	}
	const innocent = "task-list-item-checkbox-with-a-long-name, ghp_short, ASIA and npm_config_registry"
	if got := text.Redact(innocent); got != innocent {
		t.Errorf("got %q", got)
	}
}

func TestReaderDropsTheByteOrderMark(t *testing.T) {
	for _, saved := range []string{"é", "\ufeffé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if got, err := io.ReadAll(text.Reader(strings.NewReader(saved))); err != nil || string(got) != "é" {
			t.Errorf("%q gives %q, %v", saved, got, err)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("\x1b[2J@claude \x1b]0;title\x07 <img src=x>", uint8(20))
	f.Add("cursor cursor review\n/ /gemini", uint8(200))
	f.Add("ghp_\x7f"+token[4:]+"\xff", uint8(200))
	f.Add("naïve", uint8(1))
	live := regexp.MustCompile(`(?i)[<\n]|@\w|(^|\s)(/\w|(bugbot|cursor)\s+\w)|(?-i:ghp_[A-Za-z0-9]{20})`)
	f.Fuzz(func(t *testing.T, s string, room uint8) {
		plain, limit := text.Plain(s), int(room)
		control := func(r rune) bool { return r != '\n' && r != '\t' && unicode.IsControl(r) }
		if !utf8.ValidString(plain) || strings.ContainsFunc(plain, control) || text.Plain(plain) != plain {
			t.Errorf("Plain gives %q", plain)
		}
		for _, cut := range []string{text.Cut(plain, limit), text.Tail(plain, limit), text.Line(s, limit)} {
			if len(cut) > limit || !utf8.ValidString(cut) {
				t.Errorf("%q is no clean cut to %d bytes", cut, limit)
			}
		}
		if inert := text.Inert(s, limit); live.MatchString(inert) {
			t.Errorf("Inert gives %q", inert)
		}
	})
}
