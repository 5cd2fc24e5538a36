#!/bin/sh
# Copies the built programs, the man pages and the completions under a prefix, or removes them.
# usage: install.sh install|uninstall PREFIX
set -eu
cd "$(dirname "$0")/.."
action=$1 prefix=$2

# put MODE DESTINATION COMMAND... writes what the command prints. The old file is
# replaced and not written over, since a hook may be running it.
put() {
	mode=$1 file=$prefix/$2
	shift 2
	if [ "$action" = uninstall ]; then
		rm -f "$file"
		return
	fi
	mkdir -p "$(dirname "$file")"
	"$@" >"$file.new"
	chmod "$mode" "$file.new"
	mv "$file.new" "$file"
}

umask 022
for program in cmd/*; do
	name=${program#cmd/}
	case $action:$name in
	install:git-kitty-merge | install:git-kitty-reconcile | install:git-kitty-upgrade) ln -sf git-kitty "$prefix/bin/$name" ;;
	install:git-kitty-mcp) ln -sf git-kitty-dashboard "$prefix/bin/$name" ;;
	*) put 755 "bin/$name" cat "bin/$name" ;;
	esac
done
for page in docs/man/*.1; do
	put 644 "share/man/man1/${page##*/}" cat "$page"
done
put 644 share/bash-completion/completions/git-kitty bin/git-kitty completion bash
put 644 share/zsh/site-functions/_git-kitty bin/git-kitty completion zsh
# fish loads a completion only for the first word, which here is git.
put 644 share/fish/vendor_conf.d/git-kitty.fish bin/git-kitty completion fish
put 644 share/doc/git-kitty/copyright cat LICENSE
