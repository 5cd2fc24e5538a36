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

// Fetch brings in the given refspecs and nothing else, and removes the refs
// under them that the remote no longer has.
func (r *Repo) Fetch(remote string, refspecs ...string) error {
	args := []string{"fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=", "--update-shallow", "--", remote}
	writesUsersRef := func(refspec string) bool { return !strings.Contains(refspec, ":"+places.Refs) }
	_, err := r.network(command{args: append(args, refspecs...), noHooks: !slices.ContainsFunc(refspecs, writesUsersRef)})
	return err
}

// Update is one ref to change on a remote.
type Update struct {
	Ref string
	// Commit is "" to delete the ref.
	Commit OID
	// Replaces, if set, is the value that the ref may be forced from.
	// Otherwise the update must be a fast-forward.
	Replaces OID
}

// Push sends updates, and returns why the remote refused each one that it did.
// An error means that the remote gave no answer about them.
func (r *Repo) Push(remote string, updates ...Update) (refused map[string]string, err error) {
	refused = map[string]string{}
	for batch := range slices.Chunk(updates, 500) {
		args := []string{"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no"}
		var refspecs []string
		for _, u := range batch {
			if u.Replaces != "" {
				args = append(args, "--force-with-lease="+u.Ref+":"+string(u.Replaces))
			}
			refspecs = append(refspecs, string(u.Commit)+":"+u.Ref)
		}
		out, err := r.network(command{args: slices.Concat(args, []string{"--", remote}, refspecs)})
		before := len(refused)
		for line := range strings.Lines(out) {
			if f := strings.Split(strings.TrimSpace(line), "\t"); len(f) == 3 && f[0] == "!" {
				_, ref, _ := strings.Cut(f[1], ":")
				refused[ref] = f[2]
			}
		}
		if err != nil && len(refused) == before {
			return nil, err
		}
	}
	return refused, nil
}

// network runs git with the user's own credentials.
func (r *Repo) network(c command) (string, error) {
	if err := failpoint.Reach(c.verb()); err != nil {
		return "", err
	}
	ctx, stop := interrupt.Wait(r.ctx)
	defer stop()
	c.dir, c.until = r.dir(), ctx
	out, err := c.run()
	// Ctrl-C reaches git too, which may be the first to notice.
	failure, ran := errors.AsType[*exitError](err)
	gotCtrlC := ran && failure.signal == syscall.SIGINT
	if gotCtrlC || (err != nil && ctx.Err() != nil) {
		return "", interrupt.Error("git " + c.verb())
	}
	return out, err
}
