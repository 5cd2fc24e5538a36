#!/bin/sh
# Installs the programs that some tests skip without, in build/test-tools, and prints the folder to
# add to PATH. It needs micromamba. The current git goes by the name git-current, so that most tests
# still run with the system's.
set -eu
cd "$(dirname "$0")/.."
tools=$PWD/build/test-tools

if [ ! -e "$tools/bin/git-current" ]; then
	{
		micromamba create --yes --quiet --prefix "$tools/conda" --override-channels --channel conda-forge git gitea nodejs pre-commit lefthook
		PATH=$tools/conda/bin:$PATH npm install --ignore-scripts --no-audit --no-fund --prefix "$tools/npm" \
			husky lint-staged prettier @commitlint/cli @commitlint/config-conventional
	} >&2
	mkdir -p "$tools/bin"
	for program in gitea node pre-commit lefthook; do
		ln -sf "$tools/conda/bin/$program" "$tools/bin"
	done
	for program in husky lint-staged prettier commitlint; do
		ln -sf "$tools/npm/node_modules/.bin/$program" "$tools/bin"
	done
	ln -sf "$tools/conda/bin/git" "$tools/bin/git-current"
fi
echo "$tools/bin"
