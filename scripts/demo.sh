#!/bin/sh
# Takes a mission of three work packages from init to merged, in a temporary repository.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL="$work/gitconfig" GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat
git config --global user.name demo
git config --global user.email demo@example.com
git init -q -b main "$work/app"
cd "$work/app"
echo "# An app" >README.md
printf '{\n  "dependencies": {\n  }\n}\n' >package.json
git add README.md package.json
git commit -q -m "Start the app"

say() { printf '\n# %s\n' "$*"; }
run() {
	printf '\n$ %s\n' "$*"
	"$@"
}

work_package() { # code, title, dependencies, folder
	mkdir -p "$mission/tasks"
	printf -- '---\nwork_package_id: %s\ntitle: %s\ndependencies: [%s]\nowned_files: [%s/**]\ncreate_intent: [%s/**]\nshared_files: [package.json]\n---\n' \
		"$1" "$2" "$3" "$4" "$4" >"$mission/tasks/$1.md"
}

write() { # lane, file, message
	cd "$work"/app/.worktrees/*-"$1"
	mkdir -p "$(dirname "$2")"
	echo "// $3" >"$2"
	git add "$2"
	run git commit -q -m "$3"
}

depend() { # package
	printf '{\n  "dependencies": {\n    "%s": "1.0.0"\n  }\n}\n' "$1" >package.json
	run git commit -q -m "Depend on $1" package.json
}

say "Plan: two work packages that can run side by side, and one that needs both. All three share package.json."
run git kitty init
git kitty mission create login >/dev/null
mission=$(echo kitty-specs/login-*)
work_package WP01 "Session store" "" src/session
work_package WP02 "Password hashing" "" src/password
work_package WP03 "Login form" "WP01, WP02" src/form
run git kitty finalize --mission login

say "Two agents each take one, and each gets a worktree."
run git kitty implement --next --mission login --agent agent-1
git kitty implement --next --mission login --agent agent-2 >/dev/null 2>&1
write lane-a src/session/store.go "Add the session store"
depend cookie

say "A commit outside its own files is refused."
if write lane-a src/password/hash.go "Touch the hashing too"; then
	echo "The hook let that through, and should not have." >&2
	exit 1
fi
git rm -q -f src/password/hash.go
run git kitty move --to for_review --agent agent-1
write lane-b src/password/hash.go "Hash passwords"
depend bcrypt
run git kitty status

say "Both have added a line at the same place in package.json. It merges by its keys, so that is no conflict."
run git kitty conflicts

say "Review. WP03 then starts from the approved work of both."
git kitty move --to for_review --agent agent-2 >/dev/null
cd "$work/app"
run git kitty review WP01 --approve --mission login --agent agent-2
run git kitty review WP02 --approve --mission login --agent agent-1
git kitty implement WP03 --mission login --agent agent-1 >/dev/null 2>&1
write lane-c src/form/form.go "Add the login form"
run git ls-files src
git kitty move --to for_review --agent agent-1 >/dev/null
git kitty review --approve --agent agent-2 >/dev/null

say "Land it all in one step."
cd "$work/app"
run git kitty merge --mission login
run cat package.json
run git kitty status --mission login
run git log --graph --oneline
run git kitty why src/session/store.go:1
