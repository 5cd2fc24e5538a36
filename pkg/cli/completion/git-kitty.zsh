#compdef git-kitty
#description let agents and people work on one repository at once

# zsh's completion of git calls _git-kitty.
_git-kitty() {
	local line
	local -a found
	for line in ${(f)"$(git kitty completion zsh --word=${(Q)^words[2,CURRENT-1]} --word=${(Q)PREFIX} 2>/dev/null)"}; do
		found+=("${${line%%$'\t'*}//:/\\:}:${line#*$'\t'}")
	done
	_describe 'git kitty' found || _files
}

# kcd NAME goes to a worktree. kcd alone goes to the main checkout, also from a worktree that has been removed.
kcd() {
	local place=$PWD
	while [[ ! -d $place ]]; do
		place=${place%/*}
		place=${place:-/}
	done
	(($#)) || set -- --root
	place=$(cd -- "$place" && git kitty path "$@") && cd -- "$place" || return
}

_kcd() {
	words=(kitty path "${(@)words[2,-1]}")
	((CURRENT++))
	_git-kitty
}
compdef _kcd kcd

if [[ $funcstack[1] == _git-kitty ]]; then
	_git-kitty "$@"
else
	compdef _git-kitty git-kitty
fi
