package test

import (
	"html"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
)

const (
	squareSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9"/><script>top.ran=1</script></svg>`
	circleSVG = `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"><circle r="7"/></svg>`
)

func requireWords(t *testing.T, address string, wanted ...string) (page string) {
	t.Helper()
	_, page = fetch(t, http.MethodGet, address)
	words := wordsOf(page)
	for _, want := range wanted {
		if unwanted, isNegated := strings.CutPrefix(want, "!"); strings.Contains(words, unwanted) == isNegated {
			t.Errorf("%s should have %q: %.3000s", address, want, words)
		}
	}
	return page
}

func TestADiffListsEveryFileTruly(t *testing.T) {
	t.Parallel()
	r := newSandbox(t)
	r.Write("src/old name.txt", strings.Repeat("kept\n", 20))
	r.Write("src/logo.svg", squareSVG)
	r.Write("src/run.sh", "true\n")
	r.Write(".gitattributes", "*.gen linguist-generated\n")
	m := r.Project().Mission("m", "WP01 src/** ~NEWS")
	lane := m.Start("WP01")
	lane.Git("mv", "src/old name.txt", "src/new name.txt")
	lane.OK(os.Chmod(lane.Path("src/run.sh"), 0o755))
	for name, content := range map[string]string{
		"src/a b/c.txt": "one\n", "src/big.txt": strings.Repeat("long\n", 6000), "src/x.gen": "made\n", "src/data.bin": "\x00\x01",
		"src/tab\t\"é\".txt": "-- a/x\n++ b/x\n", "src/logo.svg": circleSVG, "src/z.txt": "last", "NEWS": "news\n",
	} {
		lane.Write(name, content)
	}
	lane.Git("add", "-A")
	lane.Git("commit", "-m", "Work")
	lane.Must("move", "--to", "for_review", "--agent", "a1")
	work := serve(t, r) + "/missions/" + m.Slug + "/work/WP01/"

	page := requireWords(t, work+"diff",
		lane.Git("rev-parse", "--short=10", "main")+" → "+lane.Git("rev-parse", "--short=10", "HEAD"), "10 files +6007 −1",
		"src/a b/c.txt +1 −0 new", "src/big.txt +6000 −0 new Seen This change is long.", "src/x.gen +1 −0 new Seen This file is generated.",
		"src/old name.txt → src/new name.txt +0 −0", "mode 100644 → 100755", "This file is not text.", `src/tab "é".txt +2 −0`,
		"NEWS +1 −0 new shared", "Before After", "last", "!long long", "!Warning")
	folded := regexp.MustCompile(`is long\. <a href="([^"]*)"`).FindStringSubmatch(page)
	requireWords(t, work+html.UnescapeString(folded[1]), "6000 long", "!src/z.txt")
	requireWords(t, work+"diff?view=split", "1 one")
}

func TestADiffShowsWhatTheVerdictIsAbout(t *testing.T) {
	t.Parallel()
	m := newSandbox(t).Project().Mission("m", "WP01")
	m.HandIn("WP01", "src/wp01/a", "first\n", "src/wp01/b", "wrong\n")
	m.Must("review", "WP01", "--reject", "--agent", "r1", "--comment", "src/wp01/a:1:Fine.", "--comment", "src/wp01/b:1:Mend this.")
	lane := m.HandIn("WP01", "src/wp01/b", "right\n")
	diff := serve(t, m.Repo) + "/missions/" + m.Slug + "/work/WP01/diff"
	requireWords(t, diff, "Since the last review:", "1 file +1 −1", "Sent back by r1", "Fine.", "Seen src/wp01/b:1 wrong Mend this.")
	requireWords(t, diff+"?show=all", "The whole change:", "2 files +2 −0")

	m.Must("review", "WP01", "--approve", "--agent", "r1")
	lane.Commit("src/wp01/c", "smuggled\n")
	requireWords(t, diff, "Warning: the branch has moved on", "It is not what was approved", "!smuggled")
	requireWords(t, diff+"?show=newer", "Warning", "Not handed in:", "smuggled")
}

func TestADocumentsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	r := newSandbox(t)
	r.Write("docs/adr 1.md", "# Committed\n")
	m := r.Project().Draft("m", "WP01 +T001 +T002", "WP02")
	wp := m.Folder() + "/tasks/WP01.md"
	r.Write(wp, r.Read(wp)+"\n[a](../plan.md) [b](WP02.md) ![c](../a.svg) [d](../contracts/) [e](../../../docs/adr%201.md) [f](/docs) [g](../a.pdf)\n\n- [ ] T001 One\n- [ ] T002 Two\n")
	for name, content := range map[string]string{"plan.md": "# The plan\n", "a.svg": squareSVG, "a.pdf": "%PDF-1.4\n", "contracts/api.yaml": "a: 1\n"} {
		r.Write(m.Folder()+"/"+name, content)
	}
	m.Must("finalize")
	m.Must("mark", "T001")
	r.Write("docs/adr 1.md", "# Not committed\n")
	site := startDashboard(t, r)

	for _, page := range []string{"work/WP01/", "files/tasks/WP01.md"} {
		_, body := fetch(t, http.MethodGet, site.ActionURL+"missions/"+m.Slug+"/"+page)
		_, article, _ := strings.Cut(body, "<article")
		links := regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(article, 7)
		for i, want := range []struct{ kind, text string }{
			{"text/html", "The plan"}, {"text/html", "WP02"}, {"image/svg+xml", "<rect"}, {"text/html", ">api.yaml<"},
			{"text/html", ">Committed<"}, {"text/html", ">adr 1.md<"}, {"application/pdf", "%PDF"},
		} {
			response, content := fetch(t, http.MethodGet, site.URL+links[i][1])
			isThere := response.StatusCode == http.StatusOK && strings.HasPrefix(response.Header.Get("Content-Type"), want.kind) && strings.Contains(content, want.text)
			equal(t, links[i][1]+" on "+page+" has "+want.text, isThere, true)
			equal(t, links[i][1]+" has the secret", strings.HasPrefix(links[i][1], "/act/"), want.kind == "text/html")
		}
		equal(t, "the ticks on "+page, strings.Contains(article, `checked=""/> T001`) && !strings.Contains(article, `checked=""/> T002`), true)
	}
	r.Git("branch", "-m", "trunk")
	requireWords(t, site.URL+"/missions/"+m.Slug+"/tree/docs/adr%201.md", "as committed on HEAD", "Committed")
}

func TestWorkThatItsAuthorTookBackIsShownWhole(t *testing.T) {
	t.Parallel()
	m := newSandbox(t).Project().Mission("m", "WP01")
	m.HandIn("WP01", "src/wp01/a", "unread\n")
	m.Must("move", "WP01", "--to", "in_progress", "--note", "A typo.", "--agent", "a1")
	m.HandIn("WP01", "src/wp01/b", "mended\n")
	requireWords(t, serve(t, m.Repo)+"/missions/"+m.Slug+"/work/WP01/diff", "The whole change:", "unread", "Taken back by a1")
	prompt := m.Read(m.Must("review", "WP01", "--agent", "r1").Get("prompt_file"))
	equal(t, "the first file in the reviewer's prompt", strings.Contains(prompt, "+unread"), true)
}
