package hosts

import (
	"context"
	"encoding/base64"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// lookUpTime is how long a program may take to give a token. It may have to unlock a keyring.
const lookUpTime = time.Minute

// token is a secret, and where it came from.
type token struct {
	secret string
	// user is set if the secret may be that account's password.
	user   string
	source string
	// remedy is the command to try if the forge refuses it.
	remedy string
}

func (t token) header() string {
	if t.user != "" {
		return "Basic " + t.basic()
	}
	return "Bearer " + t.secret
}

func (t token) basic() string {
	return base64.StdEncoding.EncodeToString([]byte(t.user + ":" + t.secret))
}

// scrub takes the secret out of a message, in each form that a server could echo it in.
func (t token) scrub(message string) string {
	for _, form := range []string{t.basic(), t.secret, url.QueryEscape(t.secret)} {
		message = strings.ReplaceAll(message, form, "[token]")
	}
	return message
}

// findToken tries KITTY_FORGE_TOKEN, the forge's usual variables, its program, and git's credential helpers.
func findToken(ctx context.Context, p forge.Place) (token, error) {
	site, err := url.Parse(p.Site)
	if err != nil {
		return token{}, err
	}
	variables := append([]string{"KITTY_FORGE_TOKEN"}, usualVariables(p.Kind, site.Host)...)
	for _, name := range variables {
		secret := strings.TrimSpace(os.Getenv(name))
		if secret != "" {
			return token{secret: secret, source: name, remedy: "unset " + name}, nil
		}
	}

	hint := forge.HelpCommand
	ways := "set " + strings.Join(variables, " or ")
	program, hasProgram := usualProgram(p.Kind, site.Host)
	if hasProgram {
		secret := program.token(ctx)
		if secret != "" {
			return token{secret: secret, source: program.name, remedy: program.login}, nil
		}
		ways += ", log in with " + program.login
		if program.isInstalled() {
			hint = program.login
		}
	}

	stored := askGit(ctx, p)
	if stored.secret != "" {
		return stored, nil
	}
	return token{}, fault.New(fault.ForgeTokenMissing, "there is no token for %s; %s, or store one in git's credential helper", p.Site, ways).Try(hint)
}

// usualVariables returns the variables that are meant for a host.
func usualVariables(kind forge.Kind, host string) []string {
	switch kind {
	case forge.GitHub:
		public := []string{"GH_TOKEN", "GITHUB_TOKEN"}
		enterprise := []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
		if isRunByGitHub(host) {
			return public
		}
		if hostIn("GITHUB_SERVER_URL") == host {
			return append(public, enterprise...)
		}
		return enterprise
	case forge.GitLab:
		if !anyNamesAnother(host, "GITLAB_HOST") {
			return []string{"GITLAB_TOKEN"}
		}
	case forge.Gitea:
		// Gitea's Actions give their own address in GitHub's variable.
		if !anyNamesAnother(host, "GITEA_SERVER_URL", "FORGEJO_SERVER_URL", "GITHUB_SERVER_URL") {
			return []string{"GITEA_TOKEN", "FORGEJO_TOKEN"}
		}
	}
	return nil
}

func anyNamesAnother(host string, variables ...string) bool {
	return slices.ContainsFunc(variables, func(name string) bool {
		return os.Getenv(name) != "" && hostIn(name) != host
	})
}

// hostIn returns the host and port in a variable, which may hold a URL.
func hostIn(variable string) string {
	value := strings.ToLower(strings.TrimSpace(os.Getenv(variable)))
	if !strings.Contains(value, "://") {
		value = "https://" + value
	}
	address, err := url.Parse(value)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(address.Host, ":443")
}

// forgeProgram is a forge's own command line, which keeps a token for each host.
type forgeProgram struct {
	name      string
	tokenArgs []string
	login     string
}

func usualProgram(kind forge.Kind, host string) (forgeProgram, bool) {
	var program forgeProgram
	switch kind {
	case forge.GitHub:
		program = forgeProgram{name: "gh", tokenArgs: []string{"auth", "token", "--hostname", host}}
	case forge.GitLab:
		program = forgeProgram{name: "glab", tokenArgs: []string{"config", "get", "token", "--host", host}}
	default:
		return forgeProgram{}, false
	}
	program.login = text.Command(program.name, "auth", "login", "--hostname", host)
	return program, true
}

func (p forgeProgram) isInstalled() bool {
	_, err := exec.LookPath(p.name)
	return err == nil
}

// token returns "" if the program has none.
func (p forgeProgram) token(ctx context.Context) string {
	words := strings.Fields(outputOf(ctx, "", p.name, p.tokenArgs...))
	if len(words) != 1 {
		return ""
	}
	return words[0]
}

// askGit asks the credential helpers, and never a person. A password in the URL is git's first choice.
//
// This is the one call of git outside package git, which would bring libgit2 with it.
func askGit(ctx context.Context, p forge.Place) token {
	found := token{source: "git's credential helper", remedy: forge.HelpCommand}
	address, err := url.Parse(p.CredentialURL)
	if err != nil || address.Host == "" {
		return found
	}
	_, urlHasPassword := address.User.Password()
	if urlHasPassword {
		found.source = "the remote's URL"
	}
	answer := outputOf(ctx, "url="+p.CredentialURL+"\n\n", "git", "-c", "credential.interactive=false", "credential", "fill")
	for line := range strings.Lines(answer) {
		key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		if key == "password" {
			found.secret = value
		}
		// Only Gitea's API takes an account's password. It takes a token in that place too.
		if key == "username" && p.Kind == forge.Gitea {
			found.user = value
		}
	}
	return found
}

// outputOf returns what a program prints, or "" if it fails.
func outputOf(ctx context.Context, input, name string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, lookUpTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stdin = strings.NewReader(input)
	cmd.WaitDelay = time.Second
	cmd.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "GH_PROMPT_DISABLED=1")
	// glab, which may also be git's helper, answers with these for any host. If one is set here, it is for another.
	cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GITLAB_TOKEN" || name == "GITLAB_ACCESS_TOKEN" || name == "OAUTH_TOKEN"
	})
	output, _ := cmd.Output() // a daemon that it has left running is an error here, but no failure
	if cmd.ProcessState == nil || !cmd.ProcessState.Success() {
		return ""
	}
	return string(output)
}
