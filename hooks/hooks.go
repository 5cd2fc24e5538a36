// Package hooks embeds the scripts that git kitty installs as git's hooks.
package hooks

import _ "embed"

// Lane is installed under every hook's name for git kitty's own worktrees.
//
//go:embed lane.sh
var Lane []byte

// Reconcile is installed as post-merge and post-rewrite in git's own hooks folder.
//
//go:embed reconcile.sh
var Reconcile []byte

// Guard is the ownership check alone, for where git or pre-commit runs it beside the user's hooks.
//
//go:embed guard.sh
var Guard []byte
