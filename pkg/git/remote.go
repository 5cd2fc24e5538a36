package git

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"syscall"

	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// HasRemote reports whether a remote of this name is configured.
func (r *Repo) HasRemote(name string) bool { return r.Setting("remote."+name+".url") != "" }

// PushRemote returns the remote to which git would push a branch, or "" if nothing in the config says.
func (r *Repo) PushRemote(branch string) string {
	remote := cmp.Or(r.Setting("branch."+branch+".pushremote"), r.Setting("remote.pushdefault"), r.Setting("branch."+branch+".remote"))
	if remote == "." { // it follows another local branch
		return ""
	}
	return remote
}

// Remotes returns the names of the configured remotes.
func (r *Repo) Remotes() ([]string, error) {
	out, err := r.git("remote")
	return strings.Fields(out), err
}

// RemoteURLs returns a remote's address as git would use it, and as it is configured. One of them may name a forge.
func (r *Repo) RemoteURLs(remote string) []string {
	rewritten, _ := r.git("remote", "get-url", "--", remote) // a remote that is missing has none
	return []string{rewritten, r.Setting("remote." + remote + ".url")}
}

// Fetch brings in the given refspecs and nothing else, and removes the refs
// under them that the remote no longer has.
func (r *Repo) Fetch(remote string, refspecs ...string) error {
	args := []string{"fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=", "--update-shallow", "--", remote}
	writesUsersRef := func(refspec string) bool { return !strings.Contains(refspec, ":"+places.Refs) }
	_, err := r.network(command{args: append(args, refspecs...), noHooks: !slices.ContainsFunc(refspecs, writesUsersRef)})
	return err
}

// network runs git with the user's own credentials.
func (r *Repo) network(c command) (string, error) {
	if err := failpoint.Reach(c.verb()); err != nil {
		return "", err
	}
	ctx, stop := interrupt.Wait(r.ctx)
	defer stop()
	here := r.command()
	c.dir, c.env, c.until = here.dir, append(here.env, c.env...), ctx
	out, err := c.run()
	// Ctrl-C reaches git too, which may be the first to notice.
	failure, ran := errors.AsType[*exitError](err)
	gotCtrlC := ran && failure.signal == syscall.SIGINT
	if gotCtrlC || (err != nil && ctx.Err() != nil) {
		return "", interrupt.Error("git " + c.verb())
	}
	return out, err
}
