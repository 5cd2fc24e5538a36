package git

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// Setting returns a value of git's configuration, or "". The key's section and
// name are in lower case. git is asked, once, because libgit2 does not see
// values given with -c or under every kind of conditional include.
func (r *Repo) Setting(key string) string {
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
	return r.settings[key]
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
