# fish completion for git kitty.

function __git_kitty_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l at (contains -i -- kitty $words; or echo 1)
    set -e words[1..$at]
    git kitty completion fish --word=$words "--word=$current" 2>/dev/null
end

complete -c git-kitty -f -a '(__git_kitty_complete)'
complete -c git -f -n '__fish_seen_subcommand_from kitty' -a '(__git_kitty_complete)'
complete -c git-kitty -c git -F -n '__fish_seen_subcommand_from why own'

function kcd --description 'Go to a worktree, or without a name to the main checkout'
    set -l place $PWD
    while not test -d $place # the worktree may have been removed
        set place (dirname -- $place)
    end
    test $place = $PWD; or cd $place
    set -q argv[1]; or set argv --root
    set place (git kitty path $argv); and cd $place
end

complete -c kcd -f -a '(git kitty completion fish --word=path --word=(commandline -ct) 2>/dev/null)'
