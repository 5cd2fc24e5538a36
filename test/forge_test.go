package test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/forges"
	"github.com/git-kitty/git-kitty/test/sandbox"
)

// team is a project on a forge whose main is protected, with the clone of its author.
type team struct {
	t     *testing.T
	forge forges.Forge
	repo  forges.Repo
	dev   sandbox.Repo
}

func newTeam(t *testing.T, forge forges.Forge, config string) *team {
	t.Helper()
	name := strings.ToLower(strings.NewReplacer("/", "-", "_", "-").Replace(t.Name()))
	tm := &team{t: t, forge: forge, repo: forge.NewRepo(t, name), dev: newSandbox(t).Project()}
	tm.dev.Commit(".github/PULL_REQUEST_TEMPLATE.md", "## Checklist\r\n- [ ] Docs\r\n")
	tm.dev.Commit(".kittify/config.yaml", tm.dev.Read(".kittify/config.yaml")+"merge:\n  via: pr\n"+config)
	tm.dev.Git("remote", "add", "origin", tm.repo.URL(forges.Dev))
	tm.dev.Git("config", "kitty.forge", forge.Kind())
	tm.dev.Git("push", "-q", "-u", "origin", "main")
	tm.repo.Protect("main")
	return tm
}

// clone gives a colleague a clone of their own.
func (tm *team) clone(user string) sandbox.Repo {
	dir := filepath.Join(filepath.Dir(tm.dev.Dir), user)
	tm.dev.Git("clone", "-q", tm.repo.URL(user), dir)
	clone := tm.dev.In(dir)
	clone.Git("config", "kitty.forge", tm.forge.Kind())
	clone.Git("config", "user.name", user)
	clone.Must("init")
	return clone
}

// request returns the latest whose branch has an ending.
func (tm *team) request(ending string) (latest forges.Request) {
	tm.t.Helper()
	for _, r := range tm.repo.Requests() {
		if strings.HasSuffix(r.Branch, ending) {
			latest = r
		}
	}
	if latest.Number == 0 {
		tm.t.Fatalf("no request's branch ends in %s: %+v", ending, tm.repo.Requests())
	}
	return latest
}

// pushTo has somebody commit a file on a request's branch, with plain git.
func (tm *team) pushTo(clone sandbox.Repo, ending, file, content string) (commit string) {
	branch := tm.request(ending).Branch
	clone.Git("fetch", "-q", "origin", branch)
	clone.Git("switch", "-q", "--detach", "FETCH_HEAD")
	clone.Commit(file, content)
	clone.Git("push", "-q", "origin", "HEAD:refs/heads/"+branch)
	commit = clone.Git("rev-parse", "HEAD")
	clone.Git("switch", "-q", "main")
	return commit
}

// shows returns the files that the forge shows for a request, and how many commits.
func (tm *team) shows(ending string) string {
	r := tm.request(ending)
	tm.dev.Git("fetch", "-q", "origin")
	files := tm.dev.Git("diff", "--name-only", "origin/"+r.Base+"...origin/"+r.Branch)
	commits := tm.dev.Git("rev-list", "--count", "--no-merges", "origin/"+r.Base+"..origin/"+r.Branch)
	return strings.Join(strings.Fields(files), " ") + " in " + commits
}

func contains(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func onEachForge(t *testing.T, story func(*testing.T, forges.Forge)) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) forges.Forge{
		"gitea":  func(t *testing.T) forges.Forge { return forges.StartGitea(t) },
		"github": func(t *testing.T) forges.Forge { return forges.StartGitHub(t) },
		"gitlab": func(t *testing.T) forges.Forge { return forges.StartGitLab(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(t, start(t))
		})
	}
}

func TestAStackGoesThroughAForge(t *testing.T) {
	onEachForge(t, func(t *testing.T, forge forges.Forge) {
		tm := newTeam(t, forge, "  test_command: test -f README.md\n")
		start := tm.dev.Git("rev-parse", "main")
		m := tm.dev.Draft("login", "WP01 @FR-001", "WP02 <WP01", "WP03 <WP02", "WP04")
		m.Write(m.Folder()+"/spec.md", "# Login\n\n- **FR-001**: Passwords are hashed.\n")
		m.Must("finalize")
		first := m.Approve("WP01", "src/wp01/a.txt", "one\n", "src/wp01/b.txt", "tpyo\n")
		m.Approve("WP02", "src/wp02/a.txt", "two\n", "src/wp02/b.txt", "two\n")
		m.HandIn("WP03")
		m.HandIn("WP04")

		submitted := m.Must("submit")
		equal(t, "submitted", submitted.Get("pull_requests.*.wp_id"), "[null,WP01,WP02,WP03,WP04]")
		equal(t, "base of WP02", tm.request("WP02").Base, tm.request("WP01").Branch)
		equal(t, "base of WP04", tm.request("WP04").Base, "main")
		equal(t, "WP02 shows", tm.shows("WP02"), "src/wp02/a.txt src/wp02/b.txt in 2")
		contains(t, "the description", tm.request("WP01").Body,
			"Build part 01.", "FR-001: Passwords are hashed.", strconv.Itoa(tm.request("WP03").Number)+" Part 03", "r1 approved", "passed: test -f README.md", "- [ ] Docs")
		tm.repo.EditBody(tm.request("WP01").Number, strings.Replace(tm.request("WP01").Body, "[ ] Docs", "[x] Docs", 1))
		equal(t, "a second run", m.Must("submit").Get("pull_requests.*.action"), "[unchanged,unchanged,unchanged,unchanged,unchanged]")

		// A colleague's clone has the spec, and hears of a rejection.
		ann := m.At(tm.clone(forges.Ann))
		tm.repo.RequestChanges(tm.request("WP01").Number, forges.Ann, "Not yet.", forges.Comment{Path: "src/wp01/a.txt", Line: 1, Body: "Spell it out."})
		tm.repo.Approve(tm.request("WP04").Number, forges.Bob)
		ann.Repo.Must("sync")
		equal(t, "Ann's board", ann.Board(), "in_progress approved for_review approved")
		contains(t, "Ann's prompt", ann.Read(ann.Must("review", "WP03").Get("prompt_file")), "/documents")
		tm.dev.Must("sync")
		prompt := m.Read(m.Must("implement", "WP01", "--agent", "a1").Get("prompt_file"))
		contains(t, "the next prompt", prompt, "> ann asks for changes.", "> Not yet.", "> src/wp01/a.txt:1: Spell it out.")

		// She mends a typo on the request while its author mends the rest.
		fix := tm.pushTo(ann.Repo, "WP01", "src/wp01/b.txt", "typo\n")
		m.HandIn("WP01", "src/wp01/a.txt", "number one\n")
		m.Must("submit")
		first.Git("merge-base", "--is-ancestor", fix, "HEAD")
		equal(t, "the request's tip", tm.request("WP01").Head, first.Git("rev-parse", "HEAD"))
		contains(t, "the description", tm.request("WP01").Body, "Nobody has approved it yet", "[x] Docs")
		tm.repo.Approve(tm.request("WP01").Number, forges.Ann)

		// Each way of merging, with the requests above following.
		tm.repo.Merge(tm.request("docs").Number, forges.Squash, true)
		tm.repo.Merge(tm.request("WP01").Number, forges.Squash, false)
		tm.dev.Must("sync")
		equal(t, "the board", m.Board(), "done approved for_review approved")
		contains(t, "the next command", m.Must("status").Get("next_command"), "git kitty submit")
		m.Must("submit")
		equal(t, "base of WP02", tm.request("WP02").Base, "main")
		equal(t, "WP02 shows", tm.shows("WP02"), "src/wp02/a.txt src/wp02/b.txt in 2")
		equal(t, "WP03 shows", tm.shows("WP03"), "src/wp03/f.txt in 1")

		tm.repo.Merge(tm.request("WP04").Number, forges.MergeCommit, true)
		tm.repo.Merge(tm.request("WP02").Number, forges.Rebase, true)
		ann.Must("submit") // any clone can rebuild
		equal(t, "WP03 shows", tm.shows("WP03"), "src/wp03/f.txt in 1")
		tm.repo.Approve(tm.request("WP03").Number, forges.Bob)
		tm.pushTo(ann.Repo, "WP03", "src/wp03/more.txt", "more\n")
		tm.repo.Merge(tm.request("WP03").Number, forges.Squash, true)

		for _, clone := range []sandbox.Mission{m, ann} {
			equal(t, "main here", clone.Git("rev-parse", "main"), start)
			clone.Repo.Must("sync")
			clone.Git("pull", "-q", "--ff-only")
			board := clone.Must("status")
			equal(t, "the board", board.Get("work_packages.*.lane"), "[done,done,done,done]")
			equal(t, "the reviewers", board.Get("work_packages.*.reviewer"), "[ann,r1,bob,bob]")
			equal(t, "finished", board.Get("finished"), "true")
			equal(t, "what is left", clone.Git("status", "--porcelain")+clone.Git("branch", "--list", "kitty/*"), "")
			equal(t, "check", clone.Repo.Must("check", start+"..main").Get("work_packages.len"), "4")
		}
		equal(t, "requests", len(tm.repo.Requests()), 5)
		equal(t, "the fix", m.Read("src/wp01/b.txt"), "typo\n")
		for place, want := range map[string]string{
			"src/wp01/a.txt:1":    "WP01 false ann",
			"src/wp01/b.txt:1":    "WP01 true ann",
			"src/wp02/a.txt:1":    "WP02 false r1",
			"src/wp03/f.txt:1":    "WP03 false bob",
			"src/wp03/more.txt:1": "WP03 true ",
		} {
			why := tm.dev.Must("why", place)
			equal(t, "why "+place, why.Get("wp_id")+" "+why.Get("follow_up")+" "+why.Get("approved_by"), want)
		}
	})
}
