#!/bin/sh
# Installed by git kitty for its own worktrees: checks ownership, then runs your
# hook of the same name. Remove it with: git kitty hooks uninstall

name=${0##*/}
common=${0%/kitty/hooks/*}

check() {
	if command -v git-kitty-hook >/dev/null 2>&1; then
		git-kitty-hook "$1"
		# Only a refusal stops the commit; a broken git kitty does not.
		[ $? -ne 1 ] || exit 1
	else
		echo "git-kitty-hook is not on PATH: ownership will be checked at hand-in" >&2
	fi
}

# Your hooks are where the main checkout's configuration says they are.
ask() { theirs=$(GIT_DIR=$common git config --type=path --get core.hooksPath); }

# Asking git is slow, so the four hooks of one git commit share an answer.
answer=${0%/*}/.answer
this_commit="$PPID $GIT_AUTHOR_DATE"

remember() {
	ask
	printf '%s\n' "$theirs" "$this_commit" >"$answer"
}

recall() {
	{ IFS= read -r theirs && IFS= read -r answered_for; } <"$answer" && [ "$answered_for" = "$this_commit" ]
}

case $name in
pre-commit)
	remember 2>/dev/null &
	check "$name"
	wait
	;;
pre-merge-commit) check "$name" ;;
prepare-commit-msg | commit-msg)
	# A hook manager that was installed from this worktree may have taken the check's place.
	{ read -r _ && read -r second; } 2>/dev/null <"${0%/*}/pre-commit"
	case $second in
	'# Installed by git kitty'*) ;;
	*) check displaced ;;
	esac
	;;
esac

case $name in
pre-commit | prepare-commit-msg | commit-msg | post-commit) recall 2>/dev/null || ask ;;
*) ask ;;
esac
theirs=${theirs:-$common/hooks}
case $theirs in
"$common/kitty/hooks") exit 0 ;;
/*) ;;
*)
	# A folder that git ignores, such as .husky/_, is only in the main checkout.
	if [ ! -e "$theirs/$name" ] && read -r main <"$common/kitty/main-checkout"; then
		theirs=$main/$theirs
	else
		theirs=$PWD/$theirs
	fi
	;;
esac
[ -x "$theirs/$name" ] || exit 0
exec "$theirs/$name" "$@"
