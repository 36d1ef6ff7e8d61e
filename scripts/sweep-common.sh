# shellcheck shell=bash
# What the sweep-*.sh scripts share. A sweep's folder holds:
#   sweep        the number of shards, and the sweep's fingerprint
#   I.part       shard I's CSV, and then the line "end I/N FINGERPRINT STATUS"
#   I.part.err   its messages
# The last line is written where the shard ran. So a part that was cut short, or that came from
# other files or another version, shows it.

fail() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# A name that starts with a dash would be taken for an option.
set_folder() {
    folder=${1/#-/./-}
}

# Status 3 is a finished shard: its failed runs would only fail again.
is_finished() {
    [[ -f $folder/$1.part && $(tail -n 1 "$folder/$1.part") == "end $1/$count $fingerprint "[03] ]]
}

find_unfinished() {
    unfinished=()
    local shard
    for ((shard = 1; shard <= count; shard++)); do
        is_finished "$shard" || unfinished+=("$shard")
    done
}

# Takes FOLDER N [SCHEDULER OPTION]... -- SCENARIO [SWEEP OPTION]..., and claims the folder.
# The caller's `take_options` gets the scheduler's options first, and may refuse them.
# Sets `unfinished`, and `job`: bash code for shard $1 on $2 threads.
prepare() {
    [[ $# -ge 4 && $2 =~ ^[1-9][0-9]{0,5}$ ]] ||
        fail "usage: ${0##*/} FOLDER SHARDS [SCHEDULER OPTION]... -- SCENARIO [SWEEP OPTION]..."
    set_folder "$1"
    count=$2
    local options=()
    shift 2
    while [[ $# -gt 0 && $1 != -- ]]; do
        options+=("$1")
        shift
    done
    [[ $# -ge 2 ]] || fail "give the scenario and the options of sweep after --"
    shift
    take_options "${options[@]}"

    # shellcheck disable=SC2016 # The job expands it.
    local word threads='--threads "$2"' command=("${TRAJSIM:-trajsim}" sweep "$@")
    for word; do
        case $word in
        -o* | --o* | --sh*) fail "leave out $word: the script places the shards" ;;
        --th*) threads= ;;
        esac
    done
    fingerprint=$("${command[@]}" --fingerprint) || exit 2

    mkdir -p "$folder" || exit 2
    [[ -f $folder/sweep ]] || echo "$count $fingerprint" >"$folder/sweep"
    [[ $(<"$folder/sweep") == "$count $fingerprint" ]] ||
        fail "$folder holds a different sweep, or number of shards; use another folder"

    local quoted
    printf -v quoted '%q ' "${command[@]}"
    job="mark=\$($quoted --fingerprint); $quoted --shard \"\$1/$count\" $threads; status=\$?;"
    job+=" echo \"end \$1/$count \$mark \$status\"; exit \$status"
    find_unfinished
}

# Writes rising numbers as Slurm does: 1 2 3 5 becomes 1-3,5.
as_ranges() {
    local number first=$1 last=$1 text=$1
    for number in "${@:2}" 0; do
        if ((number != last + 1)); then
            ((last == first)) || text+=-$last
            text+=,$number first=$number
        fi
        last=$number
    done
    echo "${text%,0}"
}
