package git

// Unstaged returns the tracked paths whose files differ from the index, and the untracked files that are not ignored.
func (w *Worktree) Unstaged() (edited, untracked []string, err error) {
	out, err := run(w.Path, "ls-files", "-z", "--modified", "--deduplicate")
	if err != nil {
		return nil, nil, err
	}
	edited = records(out)
	out, err = run(w.Path, "ls-files", "-z", "--others", "--exclude-standard")
	return edited, records(out), err
}
