package forges

import (
	"strings"
	"testing"
)

// object is JSON on its way out. It is spelled as the documentation has it, and not with
// the clients' types, so that a mistake in those would show.
type object map[string]any

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func cloneURL(site, path, user, token string) string {
	if user != "" {
		site = strings.Replace(site, "://", "://"+user+":"+token+"@", 1)
	}
	return site + "/" + path + ".git"
}
