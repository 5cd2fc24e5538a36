package test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const jobText = `document.querySelector('.job > div')?.innerText.replace(/ · [^:]*/, '').split('\n')[0]`

func (b browser) open(address string) {
	b.Helper()
	b.do(chromedp.Navigate(address))
	b.await("document.readyState", "complete")
}

func (b browser) keys(keys string) { b.Helper(); b.do(chromedp.KeyEvent(keys)) }

// command presses one of the page's own keys. KeyEvent would also type it, wherever the focus has gone.
func (b browser) command(key string) {
	b.Helper()
	b.await(fmt.Sprintf(`document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: %q, bubbles: true, cancelable: true}))`, key), "false")
}

// tabTo presses Tab until the control with a label has the focus.
func (b browser) tabTo(label string) {
	b.Helper()
	b.await(fmt.Sprintf(`[...document.querySelectorAll('button, textarea, a')].some((e) => (e.ariaLabel ?? e.textContent) === %q)`, label), "true")
	for range 100 {
		focused, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.activeElement.ariaLabel ?? document.activeElement.textContent`))
		if focused == label {
			return
		}
		b.keys(kb.Tab)
	}
	b.Fatalf("Tab does not lead to %q", label)
}

func (b browser) press(label string) {
	b.Helper()
	b.tabTo(label)
	b.keys(kb.Enter)
}

func (b browser) requireFit() {
	b.Helper()
	b.await(`'too wide: ' + (document.documentElement.scrollWidth > innerWidth)`, "too wide: false")
}

// A whole review, with the keyboard alone and at a phone's width.
func TestAReviewInABrowser(t *testing.T) {
	t.Parallel()
	b, r := newBrowser(t), newSandbox(t).Project()
	r.Commit(".kittify/config.yaml", "merge: {test_command: 'until test -e $KITTY_ROOT/../go; do sleep 0.1; done'}\n")
	m := r.Mission("m", "WP01")
	lane := m.HandIn("WP01", "src/wp01/a.go", "package a\n\nvar x = 1\n")
	site := startDashboard(t, r)
	b.do(chromedp.EmulateViewport(360, 700))
	b.open(site.ActionURL)
	b.requireFit()
	b.keys("j" + kb.Enter)
	b.await(`document.querySelector('.lines .k')?.textContent`, "package")

	// A draft outlasts an update and a reload.
	b.keys("nnn" + kb.Enter + kb.Backspace + "Name it.") // the driver types a key even if the page has taken it
	b.requireFit()
	m.Must("review", "WP01", "--agent", "r1")
	b.await(`document.querySelector('.facts .state').textContent + ': ' + document.activeElement.value`, "in review: Name it.")
	b.keys(kb.Escape)
	b.command("v")
	b.keys("Nearly.")
	b.do(chromedp.Reload())
	const drafts = `[...document.querySelectorAll('.review textarea')].map((e) => e.value)`
	b.await(drafts, "Name it.,Nearly.")
	b.press("Send back")
	b.await(jobText, "Send back WP01: done")
	prompt := r.Read(m.Must("implement", "WP01", "--agent", "a1").Get("prompt_file"))
	equal(t, "the comment in "+prompt, strings.Contains(prompt, "src/wp01/a.go:3\n>     var x = 1\n> Name it."), true)

	// What is handed in later is not slipped under the verdict.
	m.HandIn("WP01", "src/wp01/a.go", "package a\n\nvar count = 1\n")
	b.await(`document.querySelector('.added mark')?.textContent + ', drafts: ' + `+drafts, "count, drafts: ")
	b.keys("js")
	b.await(`document.querySelector('.lines').checkVisibility()`, "false")
	lane.Commit("src/wp01/a.go", "package a\n\nvar total = 1\n")
	lane.Must("move", "--to", "for_review", "--agent", "a1")
	b.await(`document.querySelector('.moved-on').checkVisibility() + ' ' + document.querySelector('.added mark').textContent`, "true count")
	b.press("Approve")
	b.await(jobText, "Approve WP01: APPROVAL_STALE")
	b.await(`document.querySelector('.seen input').checked`, "false")
	b.press("Approve")
	b.await(jobText, "Approve WP01: done")

	// A merge shows its progress, and goes on without the tab.
	b.press("Merge")
	b.await(`document.querySelector('.job progress') !== null`, "true")
	b.do(chromedp.Navigate("about:blank"))
	r.Write("../go", "")
	equal(t, "the merge", strings.Contains(awaitJob(t, site), ": done"), true)
	equal(t, "the board", m.Board(), "done")

	b.open(site.ActionURL + "missions/" + m.Slug + "/work/WP01/")
	b.tabTo("Why it must come out")
	b.keys("Too early." + kb.Tab + kb.Enter)
	b.await(jobText, "Revert WP01: done")
	equal(t, "the board", m.Board(), "in_progress")
}

func TestAnsweringAndStoppingInABrowser(t *testing.T) {
	t.Parallel()
	b, m := newBrowser(t), newSandbox(t).Project().Mission("m", "WP01", "WP02")
	m.Start("WP01")
	m.Must("move", "WP01", "--to", "blocked", "--note", "Which port?", "--agent", "a1")
	m.Must("decision", "open", "--flow", "plan", "--step-id", "s", "--input-key", "db", "--question", "Which database?", "--options", "SQLite,Postgres")
	b.do(chromedp.EmulateViewport(360, 700))
	b.open(startDashboard(t, m.Repo).ActionURL)
	b.requireFit()
	b.press("Postgres")
	b.await(jobText, "Answer: done")
	equal(t, "the answer", m.Must("decision", "list").Get("decisions.0.final_answer"), "Postgres")
	b.tabTo("Your answer")
	b.keys("8080" + kb.Tab + kb.Enter)
	b.await(jobText, "Unblock WP01: done")
	equal(t, "the answer in the prompt", strings.Contains(m.Read(m.Must("implement", "WP01", "--agent", "a1").Get("prompt_file")), "8080"), true)

	run := m.Command("git", "kitty", "run", "--mission", m.Slug, "--implementer", "echo '"+markup+"'; sleep 600", "--reviewer", "true")
	m.OK(run.Start())
	t.Cleanup(func() {
		m.Repo.Kitty("stop")
		_ = run.Wait() // it has not finished its work
	})
	b.await(`document.querySelector('.latest')?.textContent + window.ran`, markup+"undefined")
	b.press("Stop the agent")
	b.await(jobText, "Stop the agent on WP02: done")
	b.await(`document.querySelector('.latest')`, "null")
}

func TestADiffKeepsItsPlaceInABrowser(t *testing.T) {
	t.Parallel()
	b, m := newBrowser(t), newSandbox(t).Project().Mission("m", "WP01")
	lane := m.Start("WP01")
	lane.Commit("src/wp01/logo.svg", circleSVG)
	lane.Commit("src/wp01/wide.go", "var wide = `"+strings.Repeat("w ", 400)+"`\n")
	lane.Commit("src/wp01/x.go", strings.Repeat("var a int\n", 1500))
	site := startDashboard(t, m.Repo)
	b.do(chromedp.EmulateViewport(360, 700))
	b.open(site.URL + "/missions/" + m.Slug + "/work/WP01/diff")
	b.press("Show it")
	b.await(`document.querySelectorAll('[data-path$="x.go"] .k').length`, "1500")
	b.await(`(document.querySelector('.pictures').scrollIntoView(), document.querySelector('.pictures img').naturalWidth)`, "7")

	const wide = `document.querySelector('[data-path$="wide.go"] .lines')`
	b.await(`(`+wide+`.scrollLeft = 300, getSelection().selectAllChildren(`+wide+`.querySelector('.k')), 'set')`, "set")
	lane.Commit("src/wp01/a.txt", "new\n")
	b.await(`[document.querySelectorAll('.patch').length, `+wide+`.scrollLeft, getSelection(), document.activeElement.dataset.path, document.querySelectorAll('tr').length > 1500]`,
		"4,300,var,src/wp01/x.go,true")

	// A server that is suspended is as good as gone.
	const notice = `(scrollTo(0, 3000), ((p) => p.getBoundingClientRect().top >= 0 && p.textContent.replace(/\d.*/, 'TIME'))(document.querySelector('.pulse')))`
	m.OK(site.process.Signal(syscall.SIGSTOP))
	t.Cleanup(func() { _ = site.process.Signal(syscall.SIGCONT) })
	b.await(notice, "offline since TIME")
	m.OK(site.process.Signal(syscall.SIGCONT))
	b.await(notice, "live")
}

func TestDocumentsAndGraphsInABrowser(t *testing.T) {
	t.Parallel()
	b, r := newBrowser(t), newSandbox(t).Project()
	wps := []string{"WP01"}
	for n := 2; n <= 25; n++ {
		wps = append(wps, fmt.Sprintf("WP%02d <WP%02d", n, max(n-2, 1)))
	}
	m := r.Mission("m", wps...)
	r.Write(m.Folder()+"/a.svg", squareSVG)
	r.Write(m.Folder()+"/spec.md", "# Search\n## Theme\n## Pulse\n## Größe\n\n- [ ] One\n\n![a](a.svg)\n\n"+
		"```mermaid\ngraph TD\n  A[\"<img src=x onerror='top.ran=1'>\"] --> B\n```\n\n```mermaid\nno diagram\n```\n")
	home := serve(t, r) + "/missions/" + m.Slug + "/"

	b.open(home + "files/spec.md#größe")
	b.await(`document.querySelector(':target').textContent + ' ' + document.querySelector('.pulse').textContent`, "Größe live")
	b.await(`[document.querySelector('.prose input').offsetWidth < 30, document.querySelector('.prose img').naturalWidth]`, "true,9")
	b.await(`[...document.querySelectorAll('.diagram')].map((d) => [d.offsetHeight > 50, d.nextSibling.checkVisibility()]) + ' ' + window.ran`, "true,false,false,true undefined")
	b.do(chromedp.Navigate(home + "files/a.svg"))
	ran, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.documentElement.tagName + ' ' + window.ran`))
	r.OK(err)
	equal(t, "an SVG by itself", ran, "svg undefined")

	b.do(chromedp.EmulateViewport(360, 700))
	b.open(home + "graph")
	const fits = `[...document.querySelectorAll('.tabs a, .graph')].every((e) => e.getBoundingClientRect().right <= innerWidth)`
	b.await(fits, "true")
	b.await(`(document.querySelector('.zoom input').checked = true, `+fits+`)`, "false")
	b.requireFit()
}

func TestNoDraftIsLostInABrowser(t *testing.T) {
	t.Parallel()
	b, m := newBrowser(t), newSandbox(t).Project().Mission("m", "WP01")
	m.HandIn("WP01", "src/wp01/f", "old\n")
	m.Must("review", "WP01", "--reject", "--note", "No.", "--agent", "r1")
	m.HandIn("WP01", "src/wp01/f", "new\n")
	diff := startDashboard(t, m.Repo).ActionURL + "missions/" + m.Slug + "/work/WP01/diff"
	const drafts = `[...document.querySelectorAll('.editor textarea')].map((e) => e.value)`

	// Two tabs add to one draft, and a line that this round removes takes a comment too.
	b.open(diff)
	tab, closeTab := chromedp.NewContext(b.ctx)
	defer closeTab()
	second := browser{t, tab}
	second.open(diff)
	second.keys("n" + kb.Enter + kb.Backspace + "Why gone?")
	b.await(drafts, "Why gone?")
	second.keys(kb.Escape + "n" + kb.Enter + kb.Backspace + "Why new?")
	b.await(drafts, "Why gone?,Why new?")

	// A tick is for the part that was shown.
	second.keys(kb.Escape + "s")
	second.await(`document.querySelector('.seen input').checked`, "true")
	second.open(diff + "?show=all")
	second.await(`document.querySelector('.seen input').checked`, "false")

	// The draft stays in view when somebody else settles the work, and nothing there acts on that.
	m.Must("review", "WP01", "--approve", "--agent", "r1")
	m.Must("merge")
	second.await(`[document.querySelector('.moved-on').checkVisibility(), document.querySelector('main > .actions').checkVisibility(), `+drafts+`]`,
		"true,false,Why new?,Why gone?")
}
