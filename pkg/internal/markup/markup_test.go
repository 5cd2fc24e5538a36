package markup_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/internal/markup"
)

func render(t *testing.T, source string) string {
	t.Helper()
	link := func(path string, _ bool) string { return "/to/" + path }
	rendered, err := markup.Document(source, markup.Setting{Link: link, Done: []string{"T001"}})
	if err != nil {
		t.Fatal(err)
	}
	return string(rendered)
}

func TestDocumentsLookAsOnGitHub(t *testing.T) {
	for source, want := range map[string]string{
		"## user_id handling":                    `id="user_id-handling"`,
		"## Größe":                               `id="größe"`,
		"## 日本語":                                 `id="日本語"`,
		"## 🎯 Goals & `code`!":                   `id="-goals--code"`,
		"# A\n# A\n# A":                          `id="a-2"`,
		"a <!-- gone --> b":                      "<p>a  b</p>",
		"a<br>b":                                 "a<br/>b",
		"<details><summary>S</summary>\n\n*x*\n": "<summary>S</summary>\n<p><em>x</em></p>\n</details>",
		"List<T> of <name>":                      "List&lt;T&gt; of &lt;name&gt;",
		"[p](../plan.md#größe)":                  `href="/to/../plan.md#gr%C3%B6%C3%9Fe"`,
		"[p](#here)":                             `href="#here"`,
		`<img src="a.svg" width="9">`:            `<img width="9" src="/to/a.svg"/>`,
		"![badge](https://example.com/b.svg)":    `<a href="https://example.com/b.svg">badge</a>`,
		"a[^1]\n\n[^1]: note":                    `<li id="fn:1">`,
		"- [ ] **T001**: one":                    `checked=""`,
		"- [ ] T002 after T001":                  `<input type="checkbox" disabled=""/>`,
		"```go\nfunc f() {}\n```":                `<span class="k">func</span>`,
		"```mermaid\ngraph TD\n```":              `sandbox="allow-scripts" src="/assets/diagram/#graph%20TD"`,
		"</div></div>after":                      "after",
	} {
		if got := render(t, source); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q: %s", source, want, got)
		}
	}
}

func TestDocumentsCanRunNothing(t *testing.T) {
	live := regexp.MustCompile(`(?i)<(script|svg|iframe|form|style|object|base|meta|button|/main)|<[^>]* (on\w+|style|form)=|="(javascript|data):|class="item`)
	for _, source := range []string{
		`<script>x()</script>`, `<img src=x onerror=x()>`, `[a](javascript:x())`, `<a href=" JaVaScRiPt:x()">a</a>`, `<svg onload=x()>`,
		`<iframe src="/"></iframe>`, `<form method=post><button>b</button></form>`, `<input type=submit form=a>`, `<p style="x">`,
		`![a](data:image/svg+xml,x)`, `</main><base href=/>`, `<a class="item">a</a>`, "```go\n</span><script>x()</script>\n```",
		"```mermaid\n\"><script>x()</script>\n```",
	} {
		if got := render(t, source); live.MatchString(strings.Replace(got, `<iframe class="diagram"`, "<frame", 1)) {
			t.Errorf("%q gives %s", source, got)
		}
	}
}
