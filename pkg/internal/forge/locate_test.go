package forge_test

import (
	"fmt"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

func urls(all ...string) []string { return all }

func TestLocateFindsTheForge(t *testing.T) {
	t.Parallel()
	rows := []struct {
		remotes forge.Remotes
		// want has the kind, the site, the repository, the head repository and the URL for credentials.
		want string
	}{
		{
			remotes: forge.Remotes{Base: urls("https://github.com/o/r")},
			want:    "github https://github.com o/r o/r https://github.com/o/r",
		},
		{
			remotes: forge.Remotes{Base: urls("git@GitHub.com:o/r.git"), Head: urls("ssh://git@ssh.github.com:443/me/fork.git/")},
			want:    "github https://github.com o/r me/fork https://github.com/o/r.git",
		},
		{
			remotes: forge.Remotes{Base: urls("http://github.com/o/r")},
			want:    "github https://github.com o/r o/r https://github.com/o/r.git",
		},
		{
			remotes: forge.Remotes{Base: urls("acme@acme.ghe.com:o/r.git")},
			want:    "github https://acme.ghe.com o/r o/r https://acme.ghe.com/o/r.git",
		},
		{
			remotes: forge.Remotes{Base: urls("ssh://git@altssh.gitlab.com:443/a/b/c.git")},
			want:    "gitlab https://gitlab.com a/b/c a/b/c https://gitlab.com/a/b/c.git",
		},
		{
			remotes: forge.Remotes{Base: urls("/srv/mirror.git", "https://me:secret@codeberg.org:443/o/r.git")},
			want:    "gitea https://codeberg.org o/r o/r https://me:secret@codeberg.org:443/o/r.git",
		},
		{
			remotes: forge.Remotes{Base: urls("http://example.com:3000/git/o/r.git"), Kind: "Forgejo"},
			want:    "gitea http://example.com:3000/git o/r o/r http://example.com:3000/git/o/r.git",
		},
		{
			remotes: forge.Remotes{Base: urls("ssh://git@example.com:2222/o/r.git"), Kind: "github"},
			want:    "github https://example.com o/r o/r https://example.com/o/r.git",
		},
		{
			remotes: forge.Remotes{Base: urls("git@[::1]:o/r.git"), Kind: "gitea"},
			want:    "gitea https://[::1] o/r o/r https://[::1]/o/r.git",
		},
		{
			remotes: forge.Remotes{Base: urls("work:o/r.git"), Head: urls("home:me/r.git"), Site: "https://me:secret@github.com/"},
			want:    "github https://github.com o/r me/r https://github.com/o/r.git",
		},
		{
			remotes: forge.Remotes{Base: urls("https://example.com/lab/a/b/c.git"), Head: urls("git@example.com:lab/c.git"), Kind: "gitlab", Site: "https://example.com/lab"},
			want:    "gitlab https://example.com/lab a/b/c lab/c https://example.com/lab/a/b/c.git",
		},
		{
			remotes: forge.Remotes{Base: urls("https://me:secret@mirror.example.com/o/r.git"), Site: "https://gitea.com"},
			want:    "gitea https://gitea.com o/r o/r https://gitea.com/o/r.git",
		},
		{
			remotes: forge.Remotes{Base: urls("https://gitea.com/o/r"), Head: urls("https://me:secret@gitea.com/me/r")},
			want:    "gitea https://gitea.com o/r me/r https://me:secret@gitea.com/me/r",
		},
	}
	for _, row := range rows {
		p, err := forge.Locate(row.remotes)
		equal(t, fmt.Sprint("the error for ", row.remotes), err, nil)
		equal(t, fmt.Sprint(row.remotes), fmt.Sprintf("%s %s %s %s %s", p.Kind, p.Site, p.Repo, p.HeadRepo, p.CredentialURL), row.want)
	}
}

func TestLocateSaysWhatToSet(t *testing.T) {
	t.Parallel()
	github := urls("https://me:secret@github.com/o/r")
	rows := []struct {
		remotes forge.Remotes
		code    fault.Code
		says    string
	}{
		{remotes: forge.Remotes{}, code: fault.ForgeUnknown, says: "set-url"},
		{remotes: forge.Remotes{Base: urls("../a:b/c", "file:///srv/o/r", "ext::ssh host o/r"), Kind: "gitea"}, code: fault.ForgeUnknown, says: "set-url"},
		{remotes: forge.Remotes{Base: github, Head: urls("/srv/r.git")}, code: fault.ForgeUnknown, says: "set-url"},
		{remotes: forge.Remotes{Base: urls("https://me:12/secret@example.com/o/r"), Kind: "gitea"}, code: fault.ForgeUnknown, says: "set-url"},
		{remotes: forge.Remotes{Base: urls("https://github.com/o")}, code: fault.ForgeUnknown, says: "OWNER/NAME"},
		{remotes: forge.Remotes{Base: urls("https://me:secret@gitlab.example.com/o/r")}, code: fault.ForgeUnknown, says: "kitty.forge "},
		{remotes: forge.Remotes{Base: urls("https://github.com.example.com/o/r")}, code: fault.ForgeUnknown, says: "kitty.forge "},
		{remotes: forge.Remotes{Base: urls("https://notghe.com/o/r")}, code: fault.ForgeUnknown, says: "kitty.forge "},
		{remotes: forge.Remotes{Base: github, Head: urls("git@gitlab.com:me/r")}, code: fault.ForgeUnknown, says: "kitty.forgeUrl"},
		{remotes: forge.Remotes{Base: github, Kind: "NONE"}, code: fault.ForgeUnknown, says: "is none"},
		{remotes: forge.Remotes{Base: github, Kind: "githib"}, code: fault.Usage, says: "must be github"},
		{remotes: forge.Remotes{Base: github, Site: "me:secret@example.com"}, code: fault.Usage, says: "web address"},
	}
	for _, row := range rows {
		t.Run(row.says, func(t *testing.T) {
			_, err := forge.Locate(row.remotes)
			failsWith(t, err, row.code, row.says)
		})
	}
}

func TestPagesAndRefsAreEachForgesOwn(t *testing.T) {
	t.Parallel()
	rows := []struct {
		kind            forge.Kind
		head, page, ref string
	}{
		{kind: forge.GitHub, head: "o/r", page: "/o/r/compare/main...a/b%231?expand=1", ref: "refs/pull/7/head"},
		{kind: forge.Gitea, head: "me/r", page: "/o/r/compare/main...me:a/b%231", ref: "refs/pull/7/head"},
		{
			kind: forge.GitLab,
			head: "me/r",
			page: "/me/r/-/merge_requests/new?merge_request%5Bsource_branch%5D=a%2Fb%231&merge_request%5Btarget_branch%5D=main",
			ref:  "refs/merge-requests/7/head",
		},
	}
	for _, row := range rows {
		p := forge.Place{Kind: row.kind, Site: "https://example.com", Repo: "o/r", HeadRepo: row.head}
		equal(t, "the page", p.NewRequestURL("a/b#1", "main"), p.Site+row.page)
		equal(t, "the ref", p.HeadRef(7), row.ref)
	}
}
