package places

import (
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// DocumentsSuffix ends the names of the branch, the worktree and the pull request of a mission's documents.
const DocumentsSuffix = "-docs"

// DocumentsBranch returns the branch that has a mission's folder under merge.via: pr.
func DocumentsBranch(slug string) string { return LaneBranches + text.RefPart(slug) + DocumentsSuffix }

// MissionOfDocuments is the inverse of DocumentsBranch.
func MissionOfDocuments(branch string) (slug string, ok bool) {
	rest, isOurs := strings.CutPrefix(branch, LaneBranches)
	slug, hasDocuments := strings.CutSuffix(rest, DocumentsSuffix)
	return slug, isOurs && hasDocuments
}

// SubmitJournal, in a worktree's own git directory, is MergeJournal for the one in which submit runs the tests.
const SubmitJournal = "kitty-submit.json"
