package oracle

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7}).*\n`)

// resolve settles and stages the conflicts in a worktree: by keeping both sides, or, unless careful, by taking one.
func (w *world) resolve(in sandbox.Repo) *resolution {
	r := &resolution{kept: marks{}, added: marks{}, dropped: marks{}}
	r.paths = strings.Fields(in.Run("git", "diff", "--name-only", "--diff-filter=U").Stdout)
	side := pick(w, "", "", "--ours", "--theirs")
	if w.careful {
		side = ""
	}
	read := func(file string) string {
		data, _ := os.ReadFile(in.Path(file)) // a side may have deleted it
		return string(data)
	}
	for _, file := range r.paths {
		both := read(file)
		switch {
		case side == "":
			w.tell("  keeps both sides of %s", file)
			in.Write(file, conflictMarker.ReplaceAllString(both, ""))
		case !w.git(in, "checkout", "-q", side, "--", file):
			in.OK(os.RemoveAll(in.Path(file)))
		}
		r.kept.add(marksInText(read(file)))
		r.dropped.add(marksInText(both).without(r.kept))
		w.git(in, "add", "-A", "--", file)
	}
	w.overruled.add(r.dropped)
	w.overruled.add(r.kept.among(w.everLanded).without(w.landed()))
	return r
}

// resolveInLane concludes the merge that a lane is in, if it is in one.
func (w *world) resolveInLane(lane sandbox.Repo) bool {
	w.resolve(lane)
	isMerging := lane.Run("git", "rev-parse", "--verify", "-q", "MERGE_HEAD").Exit == 0
	return isMerging && w.git(lane, "commit", "-q", "--no-edit", "--no-verify")
}

// removeMarkers keeps both sides of the conflicts that somebody has committed as they were.
func (w *world) removeMarkers(lane sandbox.Repo, files []string) bool {
	for _, file := range files {
		lane.Write(file, conflictMarker.ReplaceAllString(lane.Read(file), ""))
	}
	return w.git(lane, append([]string{"commit", "-q", "--no-verify", "-m", "Remove the markers", "--"}, files...)...)
}

// resolveAndResume goes on with the stopped merge. A careless person also edits what was not in conflict.
func (w *world) resolveAndResume() {
	stopped := *w.conflict
	w.conflict = nil
	in := w.repo.In(stopped.Workspace)
	if !exists(in.Path(".git")) {
		return
	}
	r := w.resolve(in)
	if len(r.paths) > 0 {
		r.wp = stopped.WP
		r.commit = stopped.Commit
		w.resolutions = slices.DeleteFunc(w.resolutions, func(earlier *resolution) bool { return earlier.wp == r.wp })
		w.resolutions = append(w.resolutions, r)
		if !w.careful {
			w.editWhileResolving(in, r)
		}
	}
	w.overcome(w.kitty(person, "merge", "--resume"))
}

func (w *world) editWhileResolving(in sandbox.Repo, r *resolution) {
	switch w.random.IntN(6) {
	case 0: // within the conflict, which is the resolver's right
		r.added[w.write(in, nil, r.paths[0])] = true
		r.kept.add(r.added)
		w.git(in, "add", "-A")
	case 1:
		w.write(in, nil, w.newFile("helpers", ".txt"))
	case 2:
		w.write(in, nil, "README.md")
		w.git(in, "add", "-A")
	}
}

func (w *world) abortMerge(*work) {
	in := w.repo.In(w.conflict.Workspace)
	w.conflict = nil
	if exists(in.Path(".git")) {
		w.write(in, nil, w.newFile("helpers", ".txt"))
	}
	w.overcome(w.kitty(person, "merge", "--abort"))
}
