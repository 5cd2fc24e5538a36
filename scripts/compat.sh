#!/bin/sh
# Fails if a name that pkg/ exported in the release has gone or changed.
# usage: compat.sh          compares the checkout with the record of the release
#        compat.sh record   writes that record again, from git's history
#
# The record is committed because a shallow clone or a tarball lacks the release's commit.
set -eu
cd "$(dirname "$0")/.."

release=4dec7c8
record=$PWD/testdata/release/exports.zip
module=github.com/git-kitty/git-kitty

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
GOFLAGS="$(go env GOFLAGS) -trimpath"
export GOFLAGS
GOBIN=$work go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5

if [ "${1:-}" = record ]; then
	git archive --prefix=source/ -o "$work/source.tar" $release
	tar -xf "$work/source.tar" -C "$work"
	(cd "$work/source" && scripts/with-libgit2.sh "$work/apidiff" -m -w "$work/all.zip" $module)
	zip -q "$work/all.zip" --copy module "$module/pkg/*" --exclude "$module/pkg/internal/*" --out "$work/public.zip"
	mv "$work/public.zip" "$record"
	exit
fi

# apidiff exits 0 whatever it finds, and lists on stderr the internal packages that it leaves out.
if ! scripts/with-libgit2.sh "$work/apidiff" -m -incompatible "$record" $module >"$work/breaks" 2>"$work/errors"; then
	cat "$work/errors" >&2
	exit 1
fi
if [ -s "$work/breaks" ]; then
	echo "These changes would break a program that was written for $release:" >&2
	cat "$work/breaks" >&2
	exit 1
fi
echo "pkg/ still exports all that it did at $release."
