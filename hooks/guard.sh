#!/bin/sh
# Installed by git kitty: checks ownership in its own worktrees, and does nothing
# elsewhere. Remove it with: git kitty hooks uninstall

name=${0##*/}
[ -f .git ] && read -r _ gitdir <.git && [ -e "$gitdir/kitty-context.json" ] || exit 0

if command -v git-kitty-hook >/dev/null 2>&1; then
	git-kitty-hook "${name%.legacy}"
	# Only a refusal stops the commit; a broken git kitty does not.
	[ $? -ne 1 ] || exit 1
else
	echo "git-kitty-hook is not on PATH: ownership will be checked at hand-in" >&2
fi
