package test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// markup would set a variable and draw an element, if a page ever let it be markup.
const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`

// serve starts the dashboard, and returns its address. Ctrl-C must end it well.
func serve(t *testing.T, r sandbox.Repo) string {
	t.Helper()
	return startDashboard(t, r).URL
}

type served struct {
	URL       string `json:"url"`
	ActionURL string `json:"action_url"`
	process   *os.Process
}

func startDashboard(t *testing.T, r sandbox.Repo, flags ...string) served {
	t.Helper()
	cmd := r.Command(bin+"/git-kitty", append([]string{"dashboard", "--port", "0", "--json"}, flags...)...)
	stdout, err := cmd.StdoutPipe()
	r.OK(err)
	r.OK(cmd.Start())
	t.Cleanup(func() {
		r.OK(cmd.Process.Signal(os.Interrupt))
		r.OK(cmd.Wait())
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	r.OK(err)
	served := served{process: cmd.Process}
	r.OK(cmp.Or(checkContract([]string{"dashboard"}, sandbox.Result{Stdout: line}), json.Unmarshal([]byte(line), &served)))
	equal(t, "a loopback address in "+line, regexp.MustCompile(`^http://127\.0\.0\.1:\d+$`).MatchString(served.URL), true)
	return served
}

// busyMission has markup wherever a user can write.
func busyMission(t *testing.T) sandbox.Mission {
	t.Helper()
	r := newSandbox(t).Project()
	r.Mission("billing", "WP01 pay/**")
	m := r.Draft("login "+markup, "WP01 +T001", "WP02 <WP01", "WP03", "WP04 <WP02 <WP03")
	wp := m.Folder() + "/tasks/WP01.md"
	r.Write(wp, strings.Replace(r.Read(wp), "Part 01", "'Store "+markup+"'", 1)+markup+"\n")
	r.Write(m.Folder()+"/spec.md", "\ufeff# Spec\r\n\r\n"+markup+"\r\n\r\n[run](javascript:window.ran=1) [plan](plan.md)\r\n\r\n| a |\r\n|--:|\r\n| cell |\r\n")
	r.Write(m.Folder()+"/plan.md", "# The approach\n")
	r.Write(m.Folder()+"/page.html", markup)
	m.Must("finalize")
	m.Must("mark", "T001", "--agent", markup)
	m.HandIn("WP01", "src/wp01/é <b>.txt", markup+"\n")
	m.Must("review", "WP01", "--reject", "--note", "Escape "+markup, "--agent", "r1")
	return m
}

func fetch(t *testing.T, method, url string, header ...string) (*http.Response, string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	equal(t, "the error in "+url, err, nil)
	if len(header) > 0 {
		req.Header.Set(header[0], header[1])
		req.Host = req.Header.Get("Host")
	}
	response, err := http.DefaultClient.Do(req)
	equal(t, "the error from "+url, err, nil)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	equal(t, "the error in reading "+url, err, nil)
	return response, string(body)
}

func TestDashboardShowsEverythingAsText(t *testing.T) {
	t.Parallel()
	m := busyMission(t)
	before, site := m.Everything(), serve(t, m.Repo)
	home := site + "/missions/" + m.Slug + "/"
	for url, want := range map[string]string{
		site + "/":                      "2 open, of 2",
		home:                            "waits on WP02 WP03",
		home + "graph":                  "WP01 → WP02 → WP04",
		home + "owners?path=src/wp03/a": `<output><a class="state planned" href="/missions/` + m.Slug + `/work/WP03/">WP03`,
		home + "owners?path=../a":       "Nobody owns it.",
		home + "history":                "T001 done",
		home + "files/spec.md":          `<td align="right">cell</td>`,
		home + "files/page.html":        `<pre class="panel">&lt;img`,
		home + "work/WP01/":             "Fix this first",
		home + "work/WP01/diff":         "src/wp01/é &lt;b&gt;.txt",
		home + "work/WP03/diff":         "No change is on record",
		home + "work/WP01/reviews":      "<blockquote>Escape &lt;img",
		home + "work/WP01/history":      "in progress",
	} {
		response, body := fetch(t, http.MethodGet, url)
		if response.StatusCode != http.StatusOK || !strings.Contains(body, want) || !strings.Contains(body, "&lt;script&gt;window.ran") && !strings.Contains(url, "WP03") {
			t.Errorf("%s lacks %q, or the markup as text: %s\n%s", url, want, response.Status, body)
		}
		equal(t, "markup in "+url, regexp.MustCompile(`<img src=x|<script>|href="javascript`).FindString(body), "")
		equal(t, "its policy", strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';"), true)
		again, _ := fetch(t, http.MethodGet, url, "If-None-Match", response.Header.Get("ETag"))
		equal(t, "asking again for "+url, again.StatusCode, http.StatusNotModified)
	}
	equal(t, "nothing changed", m.Everything() == before, true)
}

func TestDashboardShowsWhoSharesWhat(t *testing.T) {
	t.Parallel()
	m := newSandbox(t).Project().Mission("m", "WP01 a/** NEWS", "WP02 ~NEWS <WP01", "WP03 ~NEWS <WP01", "WP04 ~NEWS <WP01")
	m.Must("move", "WP04", "--to", "canceled")
	m.Must("own", "share", "a/routes", "--wp", "WP01")
	home := serve(t, m.Repo) + "/missions/" + m.Slug + "/"
	tag := regexp.MustCompile(`<[^>]*>`)
	for page, want := range map[string]string{
		"owners":               "./ NEWS WP01 shared by WP02 WP03 a/ a/** WP01 a/routes shared by WP01",
		"owners?path=NEWS":     "WP01 Shared by WP02 WP03 ./",
		"owners?path=a/routes": "Shared by WP01 ./",
		"work/WP01/":           "Owns a/** NEWS Shares a/routes",
	} {
		_, body := fetch(t, http.MethodGet, home+page)
		words := strings.Join(strings.Fields(tag.ReplaceAllString(body, " ")), " ")
		if !strings.Contains(words, want) {
			t.Errorf("%s lacks %q: %s", page, want, words)
		}
	}
}

func TestDashboardServesNothingElse(t *testing.T) {
	t.Parallel()
	m := busyMission(t)
	m.Write("secret.md", "the password")
	m.OK(os.Symlink(m.Path("secret.md"), m.Path(m.Folder()+"/link.md")))
	m.OK(os.Symlink("../..", m.Path(m.Folder()+"/up")))
	site := serve(t, m.Repo)
	files := "/missions/" + m.Slug + "/files/"
	for _, path := range []string{
		files + "link.md", files + "up/secret.md", files + "../../secret.md", files + "..%2F..%2Fsecret.md", files + "%2e%2e/%2e%2e/secret.md",
		files + strings.ReplaceAll(m.Path("secret.md"), "/", "%2F"), "/missions/..%2F/files/secret.md", "/missions/%2e%2e/files/secret.md",
		"/assets/..%2Ftemplates%2Fframe.html", "/secret.md", "/missions/nope/", "/missions/" + m.Slug + "/work/WP99/",
	} {
		response, body := fetch(t, http.MethodGet, site+path)
		equal(t, path+" is refused", response.StatusCode/100 == 4 && !strings.Contains(body, "the password"), true)
	}
	for host, want := range map[string]int{"localhost:1": 200, "[::1]:1": 200, "example.com": 403, "127.0.0.1.example.com:80": 403} {
		response, _ := fetch(t, http.MethodGet, site, "Host", host)
		equal(t, "the answer to "+host, response.StatusCode, want)
	}
	response, _ := fetch(t, http.MethodPost, site)
	equal(t, "the answer to a POST", response.StatusCode, http.StatusMethodNotAllowed)
	equal(t, "a second one on its port", m.Repo.Kitty("dashboard", "--port", site[strings.LastIndex(site, ":")+1:]).Get("error_code"), "PORT_UNAVAILABLE")
}
