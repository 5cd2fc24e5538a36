# bash completion for git kitty. git's own completion calls _git_kitty.

_git_kitty() {
	local i word value typed=() seen=''
	for ((i = 0; i <= COMP_CWORD; i++)); do
		word=${COMP_WORDS[i]}
		if [[ -z $seen ]]; then
			[[ $word == kitty || $word == *git-kitty ]] && seen=1
		elif [[ $word != = ]]; then # bash makes three words of --flag=value
			typed+=("--word=$word")
		elif ((i == COMP_CWORD)); then
			typed+=(--word=)
		fi
	done
	COMPREPLY=()
	((${#typed[@]})) || return
	while IFS=$'\t' read -r value _; do
		printf -v value '%q ' "$value"
		COMPREPLY+=("$value")
	done < <(git kitty completion bash "${typed[@]}" 2>/dev/null)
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
	local COMP_WORDS=(git-kitty path "${COMP_WORDS[@]:1}") COMP_CWORD=$((COMP_CWORD + 1))
	_git_kitty
}

complete -o nospace -F _kcd kcd
complete -o default -o nospace -F _git_kitty git-kitty
