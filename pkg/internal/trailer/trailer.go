// Package trailer has the keys by which a commit's message says where it came from.
package trailer

import "strings"

// The keys. They are in users' histories, so none may change.
const (
	Mission   = "Kitty-Mission"
	MissionID = "Kitty-Mission-Id"
	WP        = "Kitty-WP"
	WPID      = "Kitty-WP-Id"

	// A landed commit also names the approval that covers it.
	ApprovedCommit = "Kitty-Approved-Commit"
	ApprovedBy     = "Kitty-Approved-By"
	// ApprovalKind is "forced" or "self", and is left out for an ordinary approval.
	ApprovalKind = "Kitty-Approval"
	// ResolvedBy names who resolved its conflicts, which that approval does not cover.
	ResolvedBy = "Kitty-Resolved-By"
)

// Only returns the value of a key that a message has exactly once, and otherwise "".
func Only(message, key string) string {
	parts := strings.Split(message, key+": ")
	if len(parts) != 2 {
		return ""
	}
	value, _, _ := strings.Cut(parts[1], "\n")
	return strings.TrimSpace(value)
}
