package forge_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/test/sandbox"
)

// The stand-ins answer only about the host in $HOST. Like the real one, glab prefers its variable.
const (
	ghScript      = "#!/bin/sh\n[ \"$*\" = \"auth token --hostname $HOST\" ] && [ -n \"$GH_HAS\" ] && echo \"$GH_HAS\"\n"
	glabScript    = "#!/bin/sh\n[ \"$*\" = \"config get token --host $HOST\" ] && echo \"${GITLAB_TOKEN:-$GLAB_HAS}\"\n"
	helperScript  = "#!/bin/sh\ngrep -qx \"host=$HOST\" && [ -n \"$HELPER_HAS\" ] && printf 'username=me\\npassword=%s\\n' \"$HELPER_HAS\"\n"
	askPassScript = "#!/bin/sh\necho typed-by-a-person\n"
)

func TestTokensAreTriedInOrder(t *testing.T) {
	rows := []struct {
		kind forge.Kind
		// env has variables, in which HOST stands for the forge's.
		env string
		// sent is the header that arrives, or "" if there is no token.
		sent string
		// says is in the error: the token's source, or else a way to get one.
		says string
	}{
		{kind: forge.GitHub, env: "KITTY_FORGE_TOKEN=k1 GH_ENTERPRISE_TOKEN=e1", sent: "Bearer k1", says: "KITTY_FORGE_TOKEN"},
		{kind: forge.GitHub, env: "GH_TOKEN=p1 GITHUB_ENTERPRISE_TOKEN=e1 GH_HAS=g1", sent: "Bearer e1", says: "GITHUB_ENTERPRISE_TOKEN"},
		{kind: forge.GitHub, env: "GITHUB_TOKEN=p1 GITHUB_SERVER_URL=http://HOST", sent: "Bearer p1", says: "GITHUB_TOKEN"},
		{kind: forge.GitHub, env: "GITHUB_TOKEN=p1 GH_HAS=g1 HELPER_HAS=h1", sent: "Bearer g1", says: "from gh"},
		{kind: forge.GitHub, env: "GITLAB_TOKEN=l1 HELPER_HAS=h1", sent: "Bearer h1", says: "credential helper"},
		{kind: forge.GitHub, env: "GH_TOKEN=p1", says: "gh auth login --hostname 127.0.0.1:"},
		{kind: forge.GitLab, env: "GITLAB_TOKEN=l1 GLAB_HAS=g1", sent: "Bearer l1", says: "GITLAB_TOKEN"},
		{kind: forge.GitLab, env: "GITLAB_TOKEN=l1 GITLAB_HOST=HOST", sent: "Bearer l1", says: "GITLAB_TOKEN"},
		{kind: forge.GitLab, env: "GITLAB_TOKEN=l1 GITLAB_HOST=other.example GLAB_HAS=g1 HELPER_HAS=h1", sent: "Bearer g1", says: "from glab"},
		{kind: forge.GitLab, env: "GITLAB_TOKEN=l1 GITLAB_HOST=other.example", says: "glab auth login"},
		{kind: forge.Gitea, env: "FORGEJO_TOKEN=f1 HELPER_HAS=h1", sent: "Bearer f1", says: "FORGEJO_TOKEN"},
		{kind: forge.Gitea, env: "GITEA_TOKEN=t1 GITEA_SERVER_URL=https://other.example HELPER_HAS=h1", sent: "Basic bWU6aDE=", says: "credential helper"},
		{kind: forge.Gitea, env: "GH_HAS=g1", says: "KITTY_FORGE_TOKEN or GITEA_TOKEN"},
	}
	home := sandbox.Repo{Dir: t.TempDir(), Fatalf: t.Fatalf}
	home.Write("gh", ghScript)
	home.Write("glab", glabScript)
	home.Write("git-credential-test", helperScript)
	home.Write("askpass", askPassScript)
	home.Write(".gitconfig", "[credential]\nhelper = test\n[core]\naskPass = askpass\n")
	t.Setenv("HOME", home.Dir)
	t.Setenv("PATH", home.Dir+string(os.PathListSeparator)+os.Getenv("PATH"))

	for _, row := range rows {
		t.Run(string(row.kind)+" "+row.env, func(t *testing.T) {
			sent := make(chan string, 1)
			place := serve(t, row.kind, func(w http.ResponseWriter, r *http.Request) {
				sent <- r.Header.Get("Authorization")
				w.WriteHeader(http.StatusUnauthorized)
			})
			place.CredentialURL = place.Site + "/o/r.git"
			host := strings.TrimPrefix(place.Site, "http://")
			for _, variable := range strings.Fields("HOST=HOST " + row.env) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, strings.ReplaceAll(value, "HOST", host))
			}

			if row.sent == "" {
				_, err := forge.Connect(t.Context(), home.Dir, place)
				failsWith(t, err, fault.ForgeTokenMissing, row.says)
				return
			}
			_, err := connect(t.Context(), t, place).Get(1)
			failsWith(t, err, fault.ForgeTokenRefused, row.says)
			equal(t, "the header", <-sent, row.sent)
		})
	}
}
