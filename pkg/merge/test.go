package merge

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/commands"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/settings"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// verdict is what the tests have made of a tree.
type verdict struct {
	// Failure is "" if they passed. Output is then empty too.
	Failure    string `json:"failure,omitempty"`
	Output     string `json:"output,omitempty"`
	OutputFile string `json:"output_file,omitempty"`
	// Flaky is set if they passed only on a retry.
	Flaky bool `json:"flaky,omitempty"`
}

func (v verdict) passed() bool { return v.Failure == "" }

func (v verdict) details() fault.Details {
	return fault.Details{Output: v.Output, OutputFile: v.OutputFile}
}

// Test runs merge.test_command on a commit that holds the items, unless its tree has a verdict already.
func (g *merger) Test(ctx context.Context, commit git.OID, items []*item) (verdict, error) {
	line := g.policy.Merge.TestCommand
	if line == "" {
		return verdict{}, nil
	}
	tree, err := g.s.Repo.Tree(commit)
	if err != nil {
		return verdict{}, err
	}
	key := git.HashBlob([]byte(string(tree) + line))
	if known, tested := g.verdicts[key]; tested {
		return known, nil
	}
	if g.j.Tested == string(commit)+line { // by the run that is being resumed
		return verdict{OutputFile: g.testOutput()}, nil
	}
	if g.onTest != nil {
		if err := g.onTest(items); err != nil {
			return verdict{}, err
		}
	}
	v, err := g.runTests(ctx, commit, line, items)
	if err != nil {
		return v, err
	}
	if v.OutputFile, err = g.keepOutput(v, tree); err != nil {
		return v, err
	}
	g.verdicts[key] = v
	if !v.passed() {
		return v, nil
	}
	g.j.Tested = string(commit) + line
	return v, g.j.save()
}

// runTests tries a commit until it passes or has had its retries.
func (g *merger) runTests(ctx context.Context, commit git.OID, line string, items []*item) (verdict, error) {
	for retries := settings.Count(0); ; retries++ {
		v, err := g.runOnce(ctx, commit, line, items)
		v.Flaky = v.passed() && retries > 0
		if err != nil || v.passed() || retries == g.policy.Extra.Merge.TestRetries {
			return v, err
		}
	}
}

// runOnce begins with a checkout, since a run that failed may have changed the files.
func (g *merger) runOnce(ctx context.Context, commit git.OID, line string, items []*item) (verdict, error) {
	err := g.prepare(ctx, commit)
	// In a batch, the work that breaks the set-up has to be found like any other.
	if fault.Is(err, fault.SetupFailed) && g.j.kind.testsMany() {
		failure := fault.From(err)
		return verdict{Failure: failure.Message, Output: failure.Output, OutputFile: failure.OutputFile}, nil
	}
	if err != nil {
		return verdict{}, err
	}
	if err := failpoint.Reach("run tests"); err != nil {
		return verdict{}, err
	}
	g.s.Progress("running " + line)
	var codes []string
	for _, it := range items {
		if it.by == nil || it.by.m.ID == g.m.ID {
			codes = append(codes, string(it.wp.Code))
		}
	}
	command, err := commands.In(g.s.Project, g.j.worktree, commands.Subject{Mission: g.m.Slug, WP: strings.Join(codes, " ")}, line)
	if err != nil {
		return verdict{}, err
	}
	command.Limit, command.OutputFile = g.policy.Merge.TestMinutes.Duration(), g.testOutput()
	if g.j.kind.testsMany() {
		command.OutputFile = g.s.OutputFile(g.m.ID, "merge-tests-running")
	}
	outcome, err := command.Run(ctx)
	switch {
	case err != nil:
		return verdict{}, err
	case outcome.Interrupted:
		return verdict{}, interrupt.Error("merge.test_command")
	case outcome.Failure == "":
		return verdict{OutputFile: command.OutputFile}, nil
	}
	failure := fmt.Sprintf("merge.test_command %s: %s", outcome.Failure, line)
	return verdict{Failure: failure, Output: outcome.Output, OutputFile: command.OutputFile}, nil
}

// keepOutput moves the output of one of the queue's runs to where the next will not write over it.
func (g *merger) keepOutput(v verdict, tree git.OID) (file string, _ error) {
	if !g.j.kind.testsMany() {
		return v.OutputFile, nil
	}
	file = g.testOutput()
	if !v.passed() {
		file = g.s.OutputFile(g.m.ID, "merge-tests-"+tree.Short())
	}
	return file, os.Rename(v.OutputFile, file)
}

func (g *merger) testOutput() string { return g.s.OutputFile(g.m.ID, "merge-tests") }

// requirePassing is Test for a merge that stops when the tests fail.
func (g *merger) requirePassing(ctx context.Context, result built, items []*item) (verdict, error) {
	if !result.hasCode {
		return verdict{}, nil
	}
	v, err := g.Test(ctx, result.commit, items)
	if err != nil || v.passed() {
		return v, err
	}
	w := g.j.worktree
	if head, _ := w.Head(); head != result.commit || !w.Populated() { // the verdict is the queue's
		if err := g.checkOut(result.commit); err != nil {
			return v, err
		}
	}
	advice := "Reject the work package at fault and merge again once it is fixed, or have --keep-going find it; or to run the tests again, resume"
	if g.Strategy == reverting {
		advice = "Drop the revert with git kitty merge --abort, or to run the tests again, resume"
	}
	details := v.details()
	details.Workspace = w.Path
	return v, fault.New(fault.MergeTestsFailed, "%s\nNothing has landed. The merged result is in %s. %s", v.Failure, w.Path, advice).
		With(details).Try("git kitty merge --resume")
}

// reportTests says in a result how the tests of what landed went.
func (g *merger) reportTests(r *Result, v verdict) {
	r.TestOutput = cmp.Or(v.OutputFile, r.TestOutput)
	if v.Flaky {
		r.Flaky = true
		g.s.Note(fault.Warn(fault.TestsFlaky, "the tests are flaky: %s failed, and then passed on the same tree", g.policy.Merge.TestCommand))
	}
}

// noteNewTests warns if what has landed brings a test command of its own. No work sets the rules that it is judged by.
func (g *merger) noteNewTests(commit git.OID, items []*item) {
	data, _ := g.s.Repo.ReadFile(commit, g.s.Prefix.Path(project.ConfigFile)) // the next command reports a config that cannot be read
	config, _, err := g.s.ParseConfig(project.ConfigFile, data)
	if data == nil || err != nil || config.Merge.TestCommand == g.policy.Merge.TestCommand {
		return
	}
	for _, it := range items {
		it.by.s.Note(fault.Warn(fault.ConfigDiffers, "what has landed changes merge.test_command, and was tested with the old one; the new one has not run: %s", config.Merge.TestCommand))
	}
}
