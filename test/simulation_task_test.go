package test

import (
	"fmt"
	"slices"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// simulatedTask writes one file, tasks/<title>, in the clone that has started it.
type simulatedTask struct {
	title, name string
	clone       int
	// written is its commit, and isOver is set once it has been landed or dropped.
	written string
	isOver  bool
}

// taskStep starts a task, or takes one on. As for the mission, only the first clone lands.
func (w *world) taskStep() {
	open := slices.DeleteFunc(slices.Clone(w.tasks), func(task *simulatedTask) bool { return task.isOver })
	if len(open) < 2 {
		w.startTask()
		return
	}
	task := open[w.random.IntN(len(open))]
	home := w.clones[task.clone].Repo
	switch roll := w.random.IntN(6); {
	case roll == 0:
		task.isOver = w.run(home, "drop", task.name, agent(task.clone)).Exit == 0
	case task.clone == 0:
		task.isOver = w.run(home, "land", task.name, "--push", agent(0)).Exit == 0
	default:
		w.run(home, "move", task.name, "--to", "for_review", agent(task.clone))
		w.run(home, "sync")
		w.run(w.clones[0].Repo, "sync")
		w.run(w.clones[0].Repo, "review", task.name, "--approve", agent(0))
		task.isOver = w.run(w.clones[0].Repo, "land", task.name, "--push", agent(0)).Get("lane") == "done"
	}
}

func (w *world) startTask() {
	task := &simulatedTask{title: fmt.Sprint("job", len(w.tasks)), clone: w.random.IntN(len(w.clones))}
	home := w.clones[task.clone].Repo
	args := []string{"task", task.title, agent(task.clone)}
	started := w.run(home, args...)
	if started.Exit != 0 {
		started = home.Must(args...)
	}
	lane := home.In(started.Get("workspace_path"))
	lane.Commit("tasks/"+task.title, "work\n")
	task.name, task.written = started.Get("mission_slug"), lane.Git("rev-parse", "HEAD")
	w.tasks = append(w.tasks, task)
}

// landTasks finishes what kills have left approved.
func (w *world) landTasks() {
	w.syncAll()
	w.clones[0].Must("merge", "--abort")
	w.clones[0].Repo.Must("merge", "--all")
}

// verifyTasks holds a clone's tasks to git: each is there once, keeps its commit, and is done exactly if the target has its file.
func (w *world) verifyTasks(r sandbox.Repo) {
	equal(w.T, "the tasks of "+r.Dir, len(r.Must("mission", "list").List("missions.*.mission_slug")), len(w.tasks)+1)
	landed := 0
	for _, task := range w.tasks {
		isDone := r.Must("status", "--mission", task.name).Get("work_packages.0.lane") == "done"
		equal(w.T, task.title+" has its file if done", isDone, r.Git("ls-files", "tasks/"+task.title) != "")
		equal(w.T, task.title+" has left no folder", r.Git("ls-files", "kitty-specs/"+task.name), "")
		r.Git("rev-list", "--objects", "--quiet", task.written)
		if isDone {
			landed++
		}
	}
	equal(w.T, "a task has landed", landed > 0, true)
}
