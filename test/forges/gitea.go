package forges

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// GiteaPassword is the password of every account on Gitea.
const GiteaPassword = "only-for-tests-1"

// giteaConfig takes the user, the folder and the port. Pages are small, so that lists have several.
const giteaConfig = `RUN_USER = %[1]s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = %[2]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[3]d
ROOT_URL = http://127.0.0.1:%[3]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = %[2]s/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[repository]
ROOT = %[2]s/repositories
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$2$16
[api]
MAX_RESPONSE_ITEMS = 3
[queue]
TYPE = channel
[indexer]
ISSUE_INDEXER_TYPE = db
[oauth2]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`

type gitea struct {
	site   string
	dir    string
	tokens map[string]string
}

// StartGitea starts the gitea that is on PATH, or skips the test. It stops when the test and its subtests have ended.
func StartGitea(t testing.TB) Forge {
	t.Helper()
	program, err := exec.LookPath("gitea")
	if err != nil {
		t.Skip("gitea is not on PATH")
	}
	dir := t.TempDir()
	port := freePort(t)
	account, err := user.Current()
	must(t, err)
	config := filepath.Join(dir, "app.ini")
	must(t, os.WriteFile(config, fmt.Appendf(nil, giteaConfig, account.Username, dir, port), 0o600))
	log, err := os.Create(filepath.Join(dir, "output"))
	must(t, err)
	defer log.Close()

	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, append([]string{"--config", config}, args...)...)
		cmd.Dir = dir
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "USER=" + account.Username, "TMPDIR=" + dir}
		return cmd
	}
	server := command("web")
	server.Stdout = log
	server.Stderr = log
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, server.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL) // with any git that it has started
		_ = server.Wait()
	})

	g := &gitea{site: fmt.Sprintf("http://127.0.0.1:%d", port), dir: dir, tokens: map[string]string{}}
	err = eventually(func() error { return g.call("", http.MethodGet, "/version", nil, nil) })
	if err != nil {
		output, _ := os.ReadFile(log.Name())
		t.Fatalf("gitea did not start: %v\n%s", err, output)
	}
	output, err := command("admin", "user", "create", "--admin", "--username", giteaAdmin, "--email", "keeper@example.com",
		"--password", GiteaPassword, "--must-change-password=false").CombinedOutput()
	if err != nil {
		t.Fatalf("gitea admin user create: %v\n%s", err, output)
	}
	for _, name := range users {
		g.addUser(t, name)
	}
	return g
}

// giteaAdmin makes the other accounts, so that none of those has more rights than in life.
const giteaAdmin = "keeper"

func (g *gitea) addUser(t testing.TB, name string) {
	account := object{"username": name, "email": name + "@example.com", "password": GiteaPassword, "must_change_password": false}
	must(t, g.call(giteaAdmin, http.MethodPost, "/admin/users", account, nil))
	var token struct {
		Secret string `json:"sha1"`
	}
	must(t, g.call(name, http.MethodPost, "/users/"+name+"/tokens", object{"name": "tests", "scopes": []string{"write:repository"}}, &token))
	g.tokens[name] = token.Secret
}

func (g *gitea) Kind() string { return "gitea" }

func (g *gitea) Site() string { return g.site }

func (g *gitea) NewRepo(t testing.TB, name string) Repo {
	t.Helper()
	r := &giteaRepo{t: t, server: g, owner: Dev, name: name}
	must(t, g.call(Dev, http.MethodPost, "/user/repos", object{"name": name, "default_branch": "main"}, nil))
	// This hook starts gitea anew for each ref of a push, which is slow, and guards nothing but refs/pull.
	bare := filepath.Join(g.dir, "repositories", strings.ToLower(r.Path())+".git")
	must(t, os.RemoveAll(filepath.Join(bare, "hooks", "update")))
	for _, colleague := range []string{Ann, Bob} {
		r.do(Dev, http.MethodPut, "/collaborators/"+colleague, object{"permission": "write"}, nil)
	}
	return r
}

// call uses the API as a user, or as nobody.
func (g *gitea) call(user, method, path string, body object, result any) error {
	payload, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(method, g.site+"/api/v1"+path, bytes.NewReader(payload))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if user != "" {
		request.SetBasicAuth(user, GiteaPassword)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(answer, result)
}

func freePort(t testing.TB) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// eventually repeats a step until it works. Gitea does much of its work in the background.
func eventually(step func() error) error {
	deadline := time.Now().Add(time.Minute)
	for {
		err := step()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
