package test

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

type browser struct {
	*testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	equal(b.T, "the browser's error", chromedp.Do(b.ctx, steps...), nil)
}

// await waits until a script gives the wanted text on a page whose own script has run.
func (b browser) await(script, want string) {
	b.Helper()
	var got string
	for start := time.Now(); got != want && time.Since(start) < 30*time.Second; time.Sleep(20 * time.Millisecond) {
		got, _ = chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.querySelector('body > footer').hidden ? '' : String(`+script+`)`)) // it fails between pages
	}
	equal(b.T, script, got, want)
}

func TestDashboardInABrowser(t *testing.T) {
	t.Parallel()
	b, m := newBrowser(t), busyMission(t)
	site := serve(t, m.Repo)
	home := "/missions/" + m.Slug + "/"
	const listed, tab = `document.querySelectorAll('.missions li:not([hidden])').length`, `document.querySelector('.tabs [aria-current]').textContent`

	// A search survives an update, and the keys alone lead to a work package.
	b.do(chromedp.Navigate(site))
	b.await(listed, "2")
	b.do(chromedp.KeyEvent("/" + kb.Backspace + "LOG")) // the driver types a key even if the page has taken it
	b.await(listed, "1")
	m.Mission("logout", "WP01 out/**")
	b.await(listed, "2")
	b.do(chromedp.KeyEvent("in" + kb.Enter))
	b.await(listed, "1")
	b.do(chromedp.KeyEvent(kb.Enter))
	b.await("location.pathname", home)

	// A card moves while the page is open, and keeps the focus.
	b.do(chromedp.KeyEvent("jj"))
	const focused = `document.activeElement.querySelector('.code').textContent + ' ' + document.activeElement.closest('section').ariaLabel`
	b.await(focused, "WP03 planned")
	m.Start("WP03")
	b.await(focused, "WP03 in progress")
	b.do(chromedp.KeyEvent("2"))
	b.await(`document.querySelectorAll('.node').length + ' ' + document.querySelectorAll('.edge').length`, "4 3")
	b.do(chromedp.KeyEvent("j" + kb.Enter))
	b.await(tab, "Prompt")
	b.do(chromedp.KeyEvent("2"))
	b.await(tab, "Diff")
	b.do(chromedp.KeyEvent("u"))
	b.await(tab, "Board")

	const background = `getComputedStyle(document.body).backgroundColor`
	b.await(background, "rgb(246, 246, 244)")
	b.do(chromedp.KeyEvent("t"), chromedp.EmulateViewport(360, 700))
	for _, page := range []string{"/", home, home + "graph", home + "owners", home + "history", home + "files/spec.md", home + "work/WP01/", home + "work/WP01/diff"} {
		b.do(chromedp.Navigate(site + page))
		b.await(background, "rgb(18, 19, 22)")
		b.await(`'too wide: ' + (document.documentElement.scrollWidth > 360) + ', markup ran: ' + window.ran`, "too wide: false, markup ran: undefined")
	}
}
