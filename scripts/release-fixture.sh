#!/bin/sh
# Writes testdata/release/project.tar.gz: a project that the release's own programs
# left in the middle of a mission. test/release_test.go opens and finishes it.
set -eu
cd "$(dirname "$0")/.."

release=4dec7c8
fixture=$PWD/testdata/release/project.tar.gz

work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT
git archive --prefix=source/ -o "$work/source.tar" $release
tar -xf "$work/source.tar" -C "$work"
(cd "$work/source" && scripts/with-libgit2.sh go build -trimpath -o "$work/bin/" ./cmd/...)

export PATH="$work/bin:$PATH" GIT_CONFIG_GLOBAL="$work/gitconfig" GIT_CONFIG_NOSYSTEM=1
git config --global user.name dev
git config --global user.email dev@example.com
repo=$work/repo
git init -q -b main --template= "$repo"
cd "$repo"

kitty() { git kitty "$@" --mission shop >/dev/null; }

work_package() { # code, owned files, dependencies, mode
	printf -- '---\nwork_package_id: %s\ntitle: Part %s\nowned_files: [%s]\ndependencies: [%s]\nexecution_mode: %s\n---\n' \
		"$1" "$1" "$2" "${3:-}" "${4:-code_change}" >"$(echo kitty-specs/shop-*)/tasks/$1.md"
}

# Claims a work package, and commits a file that holds its code. Sets $workspace.
write() { # code, file
	workspace=$(git kitty implement "$1" --mission shop --agent a1 --json | sed 's/.*"workspace_path":"\([^"]*\)".*/\1/')
	mkdir -p "$workspace/$(dirname "$2")"
	echo "$1" >"$workspace/$2"
	kitty commit --wp "$1" --agent a1 -m "Write $2"
}

hand_in() {
	write "$@"
	kitty move "$1" --to for_review --agent a1
}

approve() {
	hand_in "$@"
	kitty review "$1" --approve --agent r1
}

mkdir -p src/wp04
echo start >src/wp04/f.txt
git kitty init >/dev/null
git add -A
git commit -q -m Start
git kitty mission create shop >/dev/null
for n in 01 02 03 04 05 07 08 10 11; do
	work_package WP$n "src/wp$n/**"
done
work_package WP06 'src/wp06/**, src/wp03/**' WP03 # in the lane of WP03
work_package WP09 'src/wp09/**' 'WP01, WP05'
for n in 12 13 14; do
	work_package WP$n "docs/wp$n/**" '' planning_artifact
done
kitty finalize --json

approve WP01 src/wp01/f.txt
approve WP12 docs/wp12/f.txt
kitty merge --wp WP01,WP12
approve WP02 src/wp02/f.txt
kitty merge --wp WP02 --strategy squash

approve WP03 src/wp03/f.txt
approve WP04 src/wp04/f.txt
approve WP13 docs/wp13/f.txt
hand_in WP05 src/wp05/f.txt
kitty review WP05 --agent r1
hand_in WP06 src/wp06/f.txt
hand_in WP14 docs/wp14/f.txt

hand_in WP07 src/wp07/f.txt
kitty review WP07 --reject --note 'Say more.' --agent r1
kitty implement WP07 --agent a1
echo 'not committed' >>"$workspace/src/wp07/f.txt"
echo 'not added' >"$workspace/src/wp07/new.txt"

kitty move WP08 --to claimed --agent a1
write WP10 src/wp10/f.txt
kitty move WP10 --to blocked --note 'Waits for a key.' --agent a1
write WP11 src/wp11/f.txt
kitty move WP11 --to canceled --note 'Not needed.' --agent a1

echo main >src/wp04/f.txt
git commit -q -a -m 'Change what WP04 changes'
git kitty merge --mission shop --wp WP03,WP04 --json | grep -q MERGE_CONFLICT
git repack -q -a -d # only to make the archive small

# What the release said of it, for the test to compare with.
git kitty status --mission shop --json >"$work/status.json"
git kitty log --mission shop --json >"$work/log.json"

cd "$work"
grep -rIlF "$work" repo status.json log.json | while read -r file; do
	sed "s|$work|@ROOT@|g" "$file" >rewritten
	cat rewritten >"$file"
done
if grep -rlF "$work" repo || git -C repo cat-file --batch-all-objects --batch | grep -qF "$work"; then
	echo "The project still holds the path $work." >&2
	exit 1
fi
tar -c --owner=0 --group=0 --numeric-owner repo status.json log.json | gzip -9n >"$fixture"
