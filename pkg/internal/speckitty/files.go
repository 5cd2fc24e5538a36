package speckitty

import (
	"regexp"
	"slices"
	"strings"
)

var statusBlock = regexp.MustCompile(`(?s)<!-- status-model:start -->.*?<!-- status-model:end -->[ \t]*(\r?\n)?`)

// WithoutStatusBlock returns a tasks.md without the view of the board that Spec Kitty generated in it.
func WithoutStatusBlock(tasks []byte) []byte { return statusBlock.ReplaceAll(tasks, nil) }

// frontmatterKeys is all that Spec Kitty 3.2 allows in a work package's file. It refuses a file that has any other.
var frontmatterKeys = strings.Fields(`
	work_package_id title mission_id wp_code mission_slug mission_number feature_slug
	dependencies subtasks requirement_refs tags phase task_type priority
	execution_mode authoritative_surface owned_files create_intent scope
	planning_base_branch merge_target_branch branch_strategy created_at base_commit base_branch
	agent_profile role tracker_refs model
	history agent shell_pid assignee shell_pid_created_at lane review_status reviewed_by review_feedback reviewer_shell_pid
	status approved_by phases subtitle work_package_title activity_log reviewer description estimated_duration
	reviewer_agent review_feedback_file`)

// Allows reports whether Spec Kitty knows a key of a work package's frontmatter.
func Allows(key string) bool { return slices.Contains(frontmatterKeys, key) }
