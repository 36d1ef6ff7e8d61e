# shellcheck shell=bash
# Bash completion for trajsim. Every word comes from the program's own help.

# The terms that a help page, on standard input, explains.
_trajsim_terms() {
    sed -n 's/^  \([^ ]\)/\1/p' | sed 's/  .*//'
}

_trajsim() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} words=
    if [[ $COMP_CWORD -eq 1 ]]; then
        words="$("$program" help | sed '/^Topics/,$d' | _trajsim_terms) --help --version"
    elif [[ $previous == --integrator ]]; then
        words=$("$program" help integrators | _trajsim_terms | grep -vF .)
    elif [[ $word == -* ]]; then
        words=$("$program" help "$command" 2>/dev/null | _trajsim_terms | grep -o -- '--[a-z-]*')
        words+=" --help"
    elif [[ $command == help ]]; then
        words=$("$program" help --list)
    elif [[ $command == example && $COMP_CWORD -eq 2 ]]; then
        words=$("$program" example | cut -d ' ' -f 1)
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# Where that offers nothing, the shell offers files.
complete -o default -F _trajsim trajsim
