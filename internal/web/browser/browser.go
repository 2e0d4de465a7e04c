// Package browser drives a headless Chromium that can reach nothing but loopback, for the web pages' tests and pictures.
package browser

import (
	"context"
	"os"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// Start runs the Chromium at a path, with a new profile in dir, until stop is called.
func Start(ctx context.Context, path, dir string) (tab context.Context, stop func(), err error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.UserDataDir(dir), chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(2*time.Minute), // a busy machine can need more than the usual 20 s to start it
		chromedp.NoInheritEnv, chromedp.Env("HOME="+dir, "PATH="+os.Getenv("PATH")),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// Containers seldom allow Chromium's sandbox, and it is shown only Buddhi's own pages.
		chromedp.NoSandbox,
	)
	allocator, kill := chromedp.NewExecAllocator(ctx, options...)
	tab, _ = chromedp.NewContext(allocator)
	stop = func() {
		_ = chromedp.Cancel(tab)
		kill()
	}
	// A headless window may not have the focus, and its pages would then show none.
	if _, err := chromedp.Call(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}); err != nil {
		stop()
		return nil, nil, err
	}
	return tab, stop, nil
}

// Screen is a size and a colour scheme.
type Screen struct {
	Name          string
	Width, Height int64
	Phone, Dark   bool
}

// Screens gives a desktop and a phone, each light and dark.
func Screens() []Screen {
	return []Screen{
		{"desktop-light", 1200, 860, false, false}, {"desktop-dark", 1200, 860, false, true},
		{"phone-light", 375, 780, true, false}, {"phone-dark", 375, 780, true, true},
	}
}

// Use has the tab show pages as this screen would.
func (s Screen) Use(tab context.Context) error {
	var device []chromedp.EmulateViewportOption
	if s.Phone {
		device = append(device, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	scheme := "light"
	if s.Dark {
		scheme = "dark"
	}
	_, err := chromedp.Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	if err != nil {
		return err
	}
	return chromedp.Do(tab, chromedp.EmulateViewport(s.Width, s.Height, device...))
}
