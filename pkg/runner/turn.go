package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/commands"
	"github.com/git-kitty/git-kitty/pkg/internal/edithook"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/oversight"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rounds"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
)

// assignment is where an agent is to work, and on what.
type assignment struct {
	dir, token, promptFile string
	// isLane is set if nobody else works in dir.
	isLane bool
	// addition goes at the end of the prompt.
	addition string
}

// call has the agent take a turn. It resumes the conversation of its last one, or starts afresh if that is gone.
func (w *worker) call(a assignment) error {
	prompt, err := os.ReadFile(a.promptFile)
	if err != nil {
		return err
	}
	if a.addition != "" {
		prompt = append(prompt, a.addition...)
		if err := os.WriteFile(a.promptFile, prompt, 0o666); err != nil {
			return err
		}
	}
	if checkout := w.s.WorktreeAround(a.dir); checkout != nil && files.Exists(w.s.In(checkout)) {
		a.dir = w.s.In(checkout)
	}
	hookup, err := edithook.Install(w.agent.EditHook, edithook.Site{CommonDir: w.s.Repo.CommonDir, Dir: a.dir, IsLane: a.isLane})
	if err != nil {
		w.s.Note(fault.Warn(fault.HooksMissing, "a write by %s outside its files is refused only when it is committed: %v", w.agent.presetName, err))
	}
	defer hookup.Remove()

	earlier := w.resumable(a.dir)
	if err := w.takeTurn(a, prompt, hookup, earlier); err != nil {
		return err
	}
	if earlier.Conversation == "" || w.output.Interrupted || !w.ending.HasLostConversation() {
		return nil
	}
	return w.takeTurn(a, prompt, hookup, runs.Turn{})
}

// resumable returns the turn to go on from, or an empty one. Agents keep their conversations by folder.
func (w *worker) resumable(dir string) runs.Turn {
	for _, turn := range slices.Backward(w.run.registry.Turns(w.mission.ID, w.id)) {
		isSameAgent := turn.Role == w.Role && turn.Preset == w.agent.presetName && turn.Dir == dir
		if isSameAgent && w.agent.CanResume() {
			return turn
		}
	}
	return runs.Turn{}
}

func (w *worker) takeTurn(a assignment, prompt []byte, hookup edithook.Hookup, earlier runs.Turn) error {
	subject := commands.Subject{Mission: w.mission.Slug, WP: string(w.WP)}
	command, err := commands.At(w.s.Project, a.dir, subject, w.agent.Line(hookup.Words, earlier.Conversation != ""))
	if err != nil {
		return err
	}
	registry, run := w.run.registry, runs.Run{ID: w.run.entry.ID}
	number := w.run.turns.Add(1)
	turn := runs.Turn{
		Run:          run.ID,
		Mission:      runs.Mission{Slug: w.mission.Slug, ID: w.mission.ID},
		WP:           w.WP,
		WPID:         w.id,
		Role:         w.Role,
		Round:        w.Round,
		Agent:        w.agent.Name,
		Preset:       w.agent.presetName,
		Format:       w.agent.Output,
		Dir:          a.dir,
		Log:          fmt.Sprintf("run-%s/%03d-%s-%s-%d", run.ID, number, cmp.Or(string(w.WP), "mission"), w.Role, w.Round),
		Began:        time.Now(),
		Conversation: earlier.Conversation,
		Reported:     earlier.Reported,
	}
	if err := registry.Note(turn); err != nil {
		return err
	}
	w.OutputFile = registry.OutputFile(turn)
	command.Env = slices.Concat(command.Env, w.environment(a, turn.Conversation), hookup.Env)
	command.Stdin = bytes.NewReader(prompt)
	command.Limit = w.run.Limit
	command.OutputFile = w.OutputFile
	command.Mark = fmt.Sprintf("%s%09d", run.Mark(), number) // no mark may be the start of another
	var failure error
	w.output, failure = command.Run(w.ctx)

	// What was used goes on the record although the job has been stopped.
	w.s.Repo.SetContext(context.WithoutCancel(w.ctx))
	defer w.s.Repo.SetContext(w.ctx)
	said, spent, err := oversight.CloseTurn(w.s, turn, time.Now())
	w.Usage = w.Usage.Plus(spent)
	w.ending = rounds.Ending{ExitCode: w.output.ExitCode, TimedOut: w.output.TimedOut, Summary: said}
	if w.agent.presetName != "" {
		w.ending.Format = w.agent.Output
	}
	w.kind = w.ending.Kind()
	return errors.Join(failure, err)
}

func (w *worker) environment(a assignment, conversation string) []string {
	return []string{
		"KITTY_CONTEXT=" + a.token,
		"KITTY_PROMPT_FILE=" + a.promptFile,
		"KITTY_CONVERSATION=" + conversation,
		actor.NameVariable + "=" + string(w.agent.Name),
		actor.RoleVariable + "=" + string(w.agent.Role),
	}
}
