package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/commands"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type previewCmd struct {
	WPs []string `arg:"" optional:"" name:"wp" help:"Work packages to try, with what they depend on. Without any, all the work in flight. After --, a command to run there."`
	missionFlags
	Remove bool `help:"Remove the preview's worktree."`

	hasCommand bool
}

func (*previewCmd) Help() string {
	return `Puts the target and the work, approved or not, into a worktree of its own, and prints the path or runs the command
there. Work that conflicts is left out, and named. It lands and records nothing. Without a mission, it takes those that
land on the branch that is checked out.`
}

func (*previewCmd) rearrange(s *session, args []string) (own []string) {
	own, s.command = splitAtDashes(args)
	return own
}

func (c *previewCmd) run(s *session, st *store.Store) (*merge.Previewed, error) {
	command := s.command
	req := merge.PreviewRequest{Selector: c.selector(), WPs: c.WPs, Remove: c.Remove}
	c.hasCommand = len(command) > 0
	req.Run = func(r *merge.Previewed) error {
		if !s.json {
			describePreview(s.log, r)
		}
		switch {
		case !c.hasCommand:
			return nil
		case s.json:
			return runQuietly(s, st, r, command)
		}
		return runAttached(s, st, r, command)
	}
	return merge.Preview(s.ctx, st, req)
}

// runAttached gives a command the terminal. Ctrl-C is for that command, and we outlive it.
func runAttached(s *session, st *store.Store, r *merge.Previewed, words []string) error {
	_, stop := shell.UntilInterrupted(s.ctx)
	defer stop()
	setting, err := commands.At(st.Project, filepath.Join(r.Workspace, string(st.Prefix)), commands.Subject{}, "")
	if err != nil {
		return err
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = setting.Dir
	cmd.Env = append(setting.Env, lock.ChildEnv())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = s.stdin, os.Stdout, os.Stderr
	err = cmd.Run()
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		return commandFailed(r, words, "ended with "+exit.String())
	}
	if err != nil {
		return commandFailed(r, words, "could not be run: "+err.Error())
	}
	return nil
}

// runQuietly keeps a command's output out of the JSON's way.
func runQuietly(s *session, st *store.Store, r *merge.Previewed, words []string) error {
	command, err := commands.At(st.Project, filepath.Join(r.Workspace, string(st.Prefix)), commands.Subject{}, text.Command(words...))
	if err != nil {
		return err
	}
	command.OutputFile = st.OutputFile("", "preview")
	outcome, err := command.Run(s.ctx)
	r.OutputFile = command.OutputFile
	if err != nil || outcome.Failure == "" {
		return err
	}
	failure := commandFailed(r, words, outcome.Failure)
	failure.Output, failure.OutputFile = outcome.Output, command.OutputFile
	return failure
}

func commandFailed(r *merge.Previewed, words []string, how string) *fault.Error {
	message := text.Command(words...) + " " + how + " in " + r.Workspace
	for _, held := range r.LeftOut {
		message += "\n" + string(held.WP) + " of " + held.Mission + " was left out: " + held.Note
	}
	return fault.New(fault.CommandFailed, "%s", message).With(fault.Details{Workspace: r.Workspace}).Try(text.Command("cd", r.Workspace))
}

func (c *previewCmd) action() action { return inProject(c.run, c.show) }

// show prints the path alone on stdout, for cd "$(git kitty preview)".
func (c *previewCmd) show(out *screen.Screen, r *merge.Previewed) {
	switch {
	case r.Removed:
		out.Line("The preview is removed.")
	case c.Remove:
		out.Line("No preview was removed.")
	case !c.hasCommand:
		out.Line("%s", r.Workspace)
	}
}

func describePreview(log *screen.Screen, r *merge.Previewed) {
	for _, work := range r.Included {
		log.Line("%s %s of %s", screen.Green.Of("included:"), work.WP, work.Mission)
	}
	if len(r.Included) == 0 {
		log.Line("No work is included, so this is %s as it stands.", r.Target)
	}
	showHeld(log, screen.Yellow.Of("left out:"), r.LeftOut)
}
