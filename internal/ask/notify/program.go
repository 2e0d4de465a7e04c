package notify

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/store"
)

type command struct {
	argv  []string
	inbox string
}

func (command) Name() string { return "command" }

func (c command) Notify(ctx context.Context, questions []store.Question) (bool, error) {
	body, err := encodePayload(questions, c.inbox)
	if err != nil {
		return false, err
	}
	return run(ctx, proc.Command{Argv: c.argv, Stdin: string(body) + "\n"})
}

const (
	desktopQuestions = 3

	// Windows shows toasts only for a registered application, so this borrows PowerShell's own ID.
	toastScript = `$ErrorActionPreference = 'Stop'; ` +
		`$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; ` +
		`$toast = $manager::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02); ` +
		`$lines = $toast.GetElementsByTagName('text'); ` +
		`$lines.Item(0).InnerText = $env:BUDDHI_TOAST_TITLE; ` +
		`$lines.Item(1).InnerText = $env:BUDDHI_TOAST_BODY; ` +
		`$manager::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe')` +
		`.Show([Windows.UI.Notifications.ToastNotification]::new($toast))`
)

type desktop struct {
	system string // as in GOOS
	inbox  string
}

func (desktop) Name() string { return "desktop" }

func (d desktop) Notify(ctx context.Context, questions []store.Question) (bool, error) {
	return run(ctx, desktopCommand(d.system, headline(questions), summary(questions, desktopQuestions, d.inbox)))
}

// desktopCommand passes the text as arguments or environment. The scripts are constants.
func desktopCommand(system, title, body string) proc.Command {
	switch system {
	case "darwin":
		return proc.Command{Argv: []string{
			"osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
			"--", title, body,
		}}
	case "windows":
		return proc.Command{
			Argv: []string{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", toastScript},
			Env:  []string{"BUDDHI_TOAST_TITLE=" + title, "BUDDHI_TOAST_BODY=" + body},
		}
	default:
		// notify-send expands backslash escapes in the body, which could spell markup.
		body = strings.ReplaceAll(escapeMarkup(body), `\`, `\\`)
		return proc.Command{Argv: []string{"notify-send", "--app-name=Buddhi", "--", title, body}}
	}
}

// run adds the user's environment, less the keys that a notifier has no use for.
func run(ctx context.Context, c proc.Command) (retry bool, err error) {
	c.Env = append(proc.Environ(os.Environ(), proc.ForTests), c.Env...)
	result, err := proc.Run(ctx, c)
	switch {
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist):
		return false, fmt.Errorf("%s was not found: install it, or turn this notifier off", c.Argv[0])
	case err != nil:
		return true, err
	case result.Code != 0:
		said := text.Tail(strings.Join(strings.Fields(text.Clean(result.Stderr)), " "), lineLimit)
		return true, errors.New(strings.TrimSuffix(fmt.Sprintf("%s exited with status %d: %s", c.Argv[0], result.Code, said), ": "))
	}
	return false, nil
}
