#!/bin/bash
# Runs a sweep's unfinished shards through GNU parallel. See docs/cluster.md.
#
# usage: sweep-parallel.sh FOLDER SHARDS [PARALLEL OPTION]... -- SCENARIO [SWEEP OPTION]...
set -eu
# shellcheck source=scripts/sweep-common.sh
. "$(dirname "$(realpath "$0")")/sweep-common.sh"

take_options() {
    parallel_options=()
    local word
    for word; do
        case $word in
        # The script always resumes. parallel would go by job numbers, which change on a rerun.
        --resume*) ;;
        --retry*) fail "leave out $word: running this again redoes the unfinished shards" ;;
        --compress* | --use*compress*) fail "leave out $word: the parts must be plain text" ;;
        --res | --res=* | --result*) fail "leave out $word: the script places the shards" ;;
        *) parallel_options+=("$word") ;;
        esac
    done
}

command -v parallel >/dev/null || fail "GNU parallel is missing; run: apt install parallel"
prepare "$@"
echo "${#unfinished[@]} of $count shards to run" >&2
[[ ${#unfinished[@]} -gt 0 ]] || exit 0

# parallel expands {} and runs {= =} in its command and in --results, so no text of the user's goes
# there: the job is an argument, and the folder is in the environment.
# shellcheck disable=SC2016 # This is Perl.
part='{=2 $_ = "$ENV{SWEEP_FOLDER}/$_.part" =}'
# The parts say which shards are finished; parallel's status counts a shard with a failed run too.
printf '%s\n' "${unfinished[@]}" |
    SWEEP_FOLDER=$folder parallel "${parallel_options[@]}" --results "$part" \
        bash -c '{1}' shard '{2}' 1 ::: "$job" :::: - >/dev/null || true

find_unfinished
[[ ${#unfinished[@]} -eq 0 ]] ||
    fail "unfinished shards: $(as_ranges "${unfinished[@]}"); see $folder/${unfinished[0]}.part.err," \
        "and run this again to redo them"
