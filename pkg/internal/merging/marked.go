package merging

import (
	"regexp"

	"github.com/git-kitty/git-kitty/pkg/git"
)

// Marked returns the tree of a result with markers in each text that conflicts, and any other
// conflict as our side has it. The markers depend on no setting and no name, so the same
// conflict gives the same file in every clone, and in a forecast.
func (m *Merger) Marked(r *Result) (git.OID, error) {
	edits := map[string]git.Entry{}
	for _, path := range r.Paths() {
		marked, err := m.markedFile(r.sides, path)
		if err != nil {
			return "", err
		}
		edits[path] = marked
	}
	return m.repo.EditTree(r.Tree, edits)
}

func (m *Merger) markedFile(sides git.Sides, path string) (git.Entry, error) {
	file, err := m.fileAt(sides, path)
	if err != nil || !file.isOnBothSides() {
		return file.Ours, err
	}
	texts, isText, err := m.texts(file)
	if err != nil || !isText {
		return file.Ours, err
	}
	plain := git.Sides{In: sides.In, OurName: "one side", TheirName: "the other side"}
	content, _, err := texts.Marked(plain.OurName, plain.TheirName)
	if err != nil {
		return file.Ours, err
	}
	byLines, err := m.store(file, content, outcome{conflicts: true})
	if err != nil {
		return file.Ours, err
	}
	byRule, err := m.settle(file, byLines, plain)
	return byRule.entry, err
}

// Reuse settles a result's conflicts as somebody has settled them before, in a change from a
// Marked tree. It reports false, and changes nothing, unless that settles all of them.
func (m *Merger) Reuse(r *Result, marked, resolved git.OID) (bool, error) {
	edits := map[string]git.Entry{}
	for _, path := range r.Paths() {
		file, err := m.fileAt(git.Sides{Base: marked, Ours: r.Tree, Theirs: resolved}, path)
		if err != nil {
			return false, err
		}
		if file.Ours, err = m.markedFile(r.sides, path); err != nil {
			return false, err
		}
		texts, isText, err := m.texts(file)
		if err != nil || !isText || !file.isOnBothSides() {
			return false, err
		}
		content, clean, err := texts.Marked("", "")
		hadMarkers := CountMarkers(texts.Base) > CountMarkers(texts.Theirs)
		if err != nil || !clean || !hadMarkers || CountMarkers(content) > CountMarkers(texts.Theirs) {
			return false, err
		}
		settled, err := m.store(file, content, outcome{})
		if err != nil {
			return false, err
		}
		edits[path] = settled.entry
	}
	var err error
	r.Conflicts = nil
	r.Tree, err = m.repo.EditTree(r.Tree, edits)
	return true, err
}

var marker = regexp.MustCompile(`(?m)^(?:<{7,}|>{7,}|\|{7,})(?: |\r?$)`)

// CountMarkers counts the lines of a text that look like git's conflict markers.
func CountMarkers(content []byte) int { return len(marker.FindAllIndex(content, -1)) }

// HasNewMarkers reports whether a file has more markers than it has in any of the commits that are
// being merged. It may have such lines of its own, as one about git does.
func HasNewMarkers(repo *git.Repo, path string, content []byte, sides ...git.OID) bool {
	own := 0
	for _, side := range sides {
		before, _ := repo.ReadFile(side, path) // what is too large to read has none
		own = max(own, CountMarkers(before))
	}
	return CountMarkers(content) > own
}
