package git

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Update is one ref to change on a remote.
type Update struct {
	Ref string
	// Commit is "" to delete the ref.
	Commit OID
	// Replaces, if set, is the value that the ref may be forced from.
	// Otherwise the update must be a fast-forward.
	Replaces OID
	// HasNoCode spares the update the user's pre-push hook, which is for their code.
	HasNoCode bool
}

// Push sends updates, and returns why each one was refused that was, in the remote's
// own words. One that is refused holds up no other. Code goes first, so that a log seldom
// names commits that the remote lacks. An error means that the remote gave no answer.
func (r *Repo) Push(remote string, updates ...Update) (refused map[string]string, err error) {
	const mostAtOnce = 500 // a command line has its limits
	var code, rest []Update
	for _, u := range updates {
		if u.HasNoCode {
			rest = append(rest, u)
		} else {
			code = append(code, u)
		}
	}
	p := &pusher{repo: r, remote: remote, refused: map[string]string{}}
	for _, group := range [][]Update{code, rest} {
		for batch := range slices.Chunk(group, mostAtOnce) {
			if err := p.send(batch, !batch[0].HasNoCode); err != nil {
				return nil, err
			}
		}
	}
	return p.refused, nil
}

type pusher struct {
	repo    *Repo
	remote  string
	refused map[string]string
}

// send tries again in halves what the remote has refused together. A pre-receive hook
// refuses a whole push for one ref, and some hosts limit how many refs a push may have.
func (p *pusher) send(batch []Update, withHook bool) error {
	here, there, err := p.try(batch, withHook)
	if err != nil {
		return err
	}
	maps.Copy(p.refused, here)
	if len(there) <= 1 {
		maps.Copy(p.refused, there)
		return nil
	}
	suspects := slices.DeleteFunc(slices.Clone(batch), func(u Update) bool { return there[u.Ref] == "" })
	for half := range slices.Chunk(suspects, (len(suspects)+1)/2) {
		if err := p.send(half, false); err != nil { // the hook has passed them
			return err
		}
	}
	return nil
}

// try runs one push. It returns what git or the hook has refused here, and what the remote has refused there.
func (p *pusher) try(batch []Update, withHook bool) (here, there map[string]string, _ error) {
	out, err := p.repo.network(command{args: pushArguments(p.remote, batch, withHook)})
	failure, ran := errors.AsType[*exitError](err)
	gotNoAnswer := !ran || failure.code != 1
	if err != nil && gotNoAnswer {
		return nil, nil, err
	}
	here, there = map[string]string{}, map[string]string{}
	if err == nil {
		return here, there, nil
	}
	for line := range strings.Lines(out) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 || fields[0] != "!" {
			continue
		}
		_, ref, _ := strings.Cut(fields[1], ":")
		summary := fields[2]
		if strings.HasPrefix(summary, "[rejected]") {
			here[ref] = summary
		} else {
			there[ref] = summary + remoteWords(failure.output)
		}
	}
	if len(here)+len(there) > 0 {
		return here, there, nil
	}
	if !withHook {
		return nil, nil, err
	}
	for _, u := range batch {
		here[u.Ref] = "the push was stopped in this clone, as by a pre-push hook: " + text.Tail(out+failure.output, mostWords)
	}
	return here, there, nil
}

func pushArguments(remote string, batch []Update, withHook bool) []string {
	args := []string{"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no"}
	if !withHook {
		args = append(args, "--no-verify")
	}
	var refspecs []string
	for _, u := range batch {
		if u.Replaces != "" {
			args = append(args, "--force-with-lease="+u.Ref+":"+string(u.Replaces))
		}
		refspecs = append(refspecs, string(u.Commit)+":"+u.Ref)
	}
	return slices.Concat(args, []string{"--", remote}, refspecs)
}

// mostWords is how much of what a hook has printed goes into a reason.
const mostWords = 2 << 10

// remoteWords returns what the remote has printed, which is the only place for its hooks' reasons.
func remoteWords(stderr string) string {
	var lines []string
	for line := range strings.Lines(stderr) {
		said, isRemote := strings.CutPrefix(line, "remote:")
		said = strings.TrimSpace(said)
		if isRemote && said != "" {
			lines = append(lines, said)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return ": " + text.Tail(strings.Join(lines, "\n"), mostWords)
}
