package text_test

import (
	"testing"

	"github.com/buddhi/buddhi/internal/base/text"
)

func TestRedactKnowsTheEnvironmentsSecrets(t *testing.T) {
	text.HideEnviron([]string{
		"DEPLOY_TOKEN=k3j4/h5g6+f7", "LONGER_TOKEN= k3j4/h5g6+f7-and-more\r", "db_pass=correcthorsebattery", "STORE=postgres://me:p%40ss-w0rd@db/x",
		"POSTGRES_PASSWORD=postgres", "MAX_TOKENS=1280000", "APP_KEY_FILE=keys/app.pem", "PWD=/home/me/shop", "EDITOR=emacs-nox-29",
	})
	const plain = "postgres 1280000 keys/app.pem /home/me/shop emacs-nox-29\ntoken = os.Getenv(name)\npassword: example123\n"
	for in, want := range map[string]string{
		"Bearer k3j4/h5g6+f7.": "Bearer [secret].", "k3j4/h5g6+f7-and-more": "[secret]", "?t=k3j4%2Fh5g6%2Bf7": "?t=[secret]", "azNqNC9oNWc2K2Y3": "[secret]",
		"k3j4/\x1b[0mh5g6+f7": "[secret]", "correcthorsebattery p@ss-w0rd": "[secret] [secret]", plain: plain,
		"+password = \"z9y8x7w6v5\"\n+API_KEY=z9y8x7w6v5\n+next\n": "+password = \"[secret]\"\n+API_KEY=[secret]\n+next\n",
	} {
		if got := text.Clean(in); got != want {
			t.Errorf("%q gives %q, want %q", in, got, want)
		}
	}
}
