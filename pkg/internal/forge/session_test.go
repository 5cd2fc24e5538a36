package forge_test

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/test/sandbox"
)

// serve starts a server for a test, and returns a place on it whose token is "secret".
func serve(t *testing.T, kind forge.Kind, handle http.HandlerFunc) forge.Place {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return forge.Place{
		Kind:          kind,
		Site:          server.URL,
		Repo:          "o/r",
		HeadRepo:      "o/r",
		CredentialURL: strings.Replace(server.URL, "://", "://me:secret@", 1) + "/o/r.git",
	}
}

func connect(ctx context.Context, t *testing.T, p forge.Place) *forge.Session {
	t.Helper()
	session, err := forge.Connect(ctx, t.TempDir(), p)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

func TestCancelingEndsACall(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	place := serve(t, forge.GitHub, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	session := connect(ctx, t, place)
	start := time.Now()
	_, err := session.Get(1)
	failsWith(t, err, fault.Interrupted, place.Site)
	equal(t, "it ended before the call timed out", time.Since(start) < 20*time.Second, true)
}

// When a parent dies, all that its child sees is that its input closes.
func TestProgramExitsInMidCallWhenItsInputCloses(t *testing.T) {
	t.Parallel()
	called := make(chan struct{})
	place := serve(t, forge.Gitea, func(_ http.ResponseWriter, r *http.Request) {
		close(called)
		<-r.Context().Done()
	})
	s := story{T: t}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	program := exec.CommandContext(ctx, "git-kitty-forge")
	program.Dir = t.TempDir()
	input, err := program.StdinPipe()
	s.ok(err)
	output, err := program.StdoutPipe()
	s.ok(err)
	s.ok(program.Start())

	s.ok(json.NewEncoder(input).Encode(forge.Call{Verb: forge.VerbConnect, Place: place}))
	answer, err := bufio.NewReader(output).ReadString('\n')
	s.ok(err)
	if answer != "{}\n" {
		t.Fatalf("connecting gave %s", answer)
	}
	s.ok(json.NewEncoder(input).Encode(forge.Call{Verb: forge.VerbGet, Number: 1}))
	<-called
	s.ok(input.Close())
	s.ok(program.Wait())
}

func TestProgramTellsAPersonWhatItIs(t *testing.T) {
	t.Parallel()
	r := sandbox.Repo{Dir: t.TempDir(), Env: os.Environ(), Fatalf: t.Fatalf}
	for _, args := range [][]string{nil, {"--version"}} {
		result := r.Run("git-kitty-forge", args...)
		equal(t, "the exit code", result.Exit, 2)
		equal(t, "the lines", strings.Count(result.Stderr, "\n"), 1)
	}
}

func TestEveryBadAnswerIsAClearError(t *testing.T) {
	t.Parallel()
	rows := map[string]struct {
		status int
		body   string
		code   fault.Code
		says   string
	}{
		"an outage":       {status: 502, body: "<html>Bad</html>", code: fault.ForgeUnreachable, says: "502 Bad Gateway;"},
		"a page to login": {status: 200, body: "<html>Sign in</html>", code: fault.ForgeUnreachable, says: "kitty.forgeUrl"},
		"an echo":         {status: 400, body: `{"message": "secret, or bWU6c2VjcmV0"}`, code: fault.ForgeRefused, says: "[token], or "},
		"a wrong token":   {status: 401, body: `{"message": "no user has secret"}`, code: fault.ForgeTokenRefused, says: "no user has [token]"},
	}
	for name, row := range rows {
		for _, kind := range []forge.Kind{forge.GitHub, forge.GitLab, forge.Gitea} {
			t.Run(name+" on "+string(kind), func(t *testing.T) {
				place := serve(t, kind, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, row.body, row.status) })
				_, err := connect(t.Context(), t, place).Get(1)
				failsWith(t, err, row.code, row.says)
				if kind == forge.Gitea && strings.Contains(err.Error(), "bWU6c2VjcmV0") {
					t.Errorf("%q shows the password in base64", err)
				}
			})
		}
	}
}

func TestWriteOfUnknownOutcomeIsNotRepeated(t *testing.T) {
	t.Parallel()
	for _, kind := range []forge.Kind{forge.GitHub, forge.GitLab, forge.Gitea} {
		writes := make(chan string, 10)
		place := serve(t, kind, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Method != http.MethodGet:
				writes <- r.Method
				w.WriteHeader(http.StatusBadGateway)
			case r.URL.RawQuery != "":
				_, _ = w.Write([]byte("[]"))
			default:
				_, _ = w.Write([]byte(`{"id": 1}`))
			}
		})
		_, err := connect(t.Context(), t, place).Create(proposal("work"))
		failsWith(t, err, fault.ForgeUnreachable, "502")
		equal(t, "the writes on "+string(kind), len(writes), 1)
	}
}
