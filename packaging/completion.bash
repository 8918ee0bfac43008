# Bash completion for every command of the suite. It reads their --help, so it is never out of date.

# The first words of the lines under the heading that matches $1, in the help on stdin.
_cuda_labs_section() { sed -n "/^$1/,/^\$/s/^  \([^ ]*\).*/\1/p"; }

_cuda_labs() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words
    local ask=("${COMP_WORDS[0]}")
    # Bash cuts --flag=value into three words.
    [[ $current == = ]] && current=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ ${ask[0]} == *labgrade ]] && ((COMP_CWORD > 1)) && ask+=("${COMP_WORDS[1]}")
    local help
    help=$("${ask[@]}" --help 2>/dev/null)

    if [[ $current == -* ]]; then
        words=$(grep '^  -' <<<"$help" | sed 's/^  //; s/  .*//' | grep -o -- '--[a-z][a-z-]*')
    elif [[ $previous == --kernel ]]; then
        words="all $(_cuda_labs_section Kernels <<<"$help")"
    elif [[ $previous == --* ]]; then
        # The choices in a line such as "--backend auto|gpu|emu".
        words=$(awk -v flag="$previous" '$1 == flag && $2 ~ /\|/ { print $2 }' <<<"$help" |
            tr '|' '\n' | grep '^[a-z]')
    elif [[ ${ask[0]} == *labgrade ]] && ((COMP_CWORD == 1)); then
        words=$(sed -n '/^Usage/,/^Labs/s/^  \([a-z]*\) .*/\1/p' <<<"$help")
    elif ((COMP_CWORD == 2)) && [[ $help == *"Usage: labgrade ${ask[1]-} LAB"* ]]; then
        words=$("${ask[0]}" --help | _cuda_labs_section Labs)
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$current")
}

# make install links this file under each command's name. Where nothing matches, bash offers files.
complete -o default -F _cuda_labs "${BASH_SOURCE[0]##*/}"
