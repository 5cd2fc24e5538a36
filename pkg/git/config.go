package git

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// Setting returns a value of git's configuration, or "". The key's section and
// name are in lower case. git is asked, once, because libgit2 does not see
// values given with -c or under every kind of conditional include.
func (r *Repo) Setting(key string) string { return r.allSettings()[key] }

func (r *Repo) allSettings() map[string]string {
	if r.settings == nil {
		r.settings = map[string]string{}
		out, _ := r.git("config", "--list", "-z") // a broken config fails the next git command, with git's words
		for _, record := range records(out) {
			name, value, hasValue := strings.Cut(record, "\n")
			if r.settings[name] = value; !hasValue {
				r.settings[name] = "true"
			}
		}
	}
	return r.settings
}

func (r *Repo) enabled(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(r.Setting(key)))
}

// SharedSetting is Setting as the main checkout sees it, whichever worktree we are in.
func (r *Repo) SharedSetting(key string) string {
	out, _ := r.inCommonDir("config", "--type=path", "--get", key).run()
	return strings.TrimSuffix(out, "\n")
}

// Configure sets a key in the repository's own config file; "" removes the key's section.
func (r *Repo) Configure(section, name, value string) error {
	args := []string{"config", "--file", filepath.Join(r.CommonDir, "config"), section + "." + name, value}
	if value == "" {
		args = append(args[:3], "--remove-section", section)
	}
	_, err := r.git(args...)
	return err
}

// CheckIdentity fails if git would refuse to commit for want of a name or an address.
func (r *Repo) CheckIdentity() error {
	if r.Setting("user.name") != "" && r.Setting("user.email") != "" {
		return nil
	}
	_, err := r.git("var", "GIT_COMMITTER_IDENT")
	return explainIdentity(err)
}

// explainIdentity replaces the failure of a command that commits, if git has nobody to commit as.
func explainIdentity(err error) error {
	failure, ran := errors.AsType[*exitError](err)
	if !ran || !lacksIdentity(failure.command) {
		return err
	}
	return fault.New(fault.ActorRequired, "git cannot commit, because user.name or user.email is not set").
		Try(`git config user.name "$(id -un)" && git config user.email "$(id -un)@$(uname -n)"`)
}

// lacksIdentity asks git, in the folder and the environment of a command that failed.
func lacksIdentity(failed command) bool {
	refuses := func(args ...string) bool {
		_, err := command{dir: failed.dir, env: failed.env, args: args}.run()
		return exitCode(err) > 0
	}
	if refuses("config", "--list") { // with a broken config, git refuses everything
		return false
	}
	return refuses("var", "GIT_COMMITTER_IDENT") || refuses("var", "GIT_AUTHOR_IDENT")
}

// Committer returns who git would commit as.
func (r *Repo) Committer() (Person, error) {
	if r.committer.Email != "" {
		return r.committer, nil
	}
	out, err := r.git("var", "GIT_COMMITTER_IDENT")
	r.committer = parsePerson(out)
	return r.committer, explainIdentity(err)
}

// StoredSetting is Setting for a key that every command reads. It starts no git where it can help it, and so may miss what only git sees.
func (r *Repo) StoredSetting(key string) string { return r.db.setting(key) }

// Origin is a setting, and where it is made.
type Origin struct {
	Value string
	// Scope is as git config --show-scope words it, and Source the file or "command line:".
	Scope, Source string
}

// OriginOf returns a setting as a worktree has it, or the zero Origin.
func (w *Worktree) OriginOf(key string) Origin {
	out, _ := run(w.Path, "config", "-z", "--show-scope", "--show-origin", "--get", key) // it fails if there is none
	fields := strings.Split(out, "\x00")
	if len(fields) < 3 {
		return Origin{}
	}
	return Origin{Scope: fields[0], Source: strings.TrimPrefix(fields[1], "file:"), Value: fields[2]}
}

// UnsetOwn removes a key from the config that is the worktree's alone.
func (w *Worktree) UnsetOwn(key string) error {
	_, err := run(w.Path, "config", "--file", filepath.Join(w.GitDir, "config.worktree"), "--unset-all", key)
	return err
}

// takesHooksFromConfig asks once whether git is at least 2.54, which brought hooks in the config.
var takesHooksFromConfig = sync.OnceValue(func() bool {
	version, _ := Version() // a git that does not run has no hooks
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor)
	return major > 2 || minor >= 54
})

// TakesHooksFromConfig reports whether the git program runs the hooks that hook.NAME.event names.
func TakesHooksFromConfig() bool { return takesHooksFromConfig() }
