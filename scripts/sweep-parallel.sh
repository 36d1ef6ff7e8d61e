#!/bin/bash
# Runs a sweep's unfinished shards through GNU parallel. See docs/cluster.md.
#
# usage: sweep-parallel.sh FOLDER SHARDS [PARALLEL OPTION]... -- SCENARIO [SWEEP OPTION]...
set -eu
# shellcheck source=scripts/sweep-common.sh
. "$(dirname "$0")/sweep-common.sh"

command -v parallel >/dev/null || fail "GNU parallel is missing; run: apt install parallel"
prepare "$@"
echo "${#unfinished[@]} of $count shards to run" >&2
[[ ${#unfinished[@]} -gt 0 ]] || exit 0

# The job is an argument, so that parallel quotes it and looks for no {} in it. The parts say which
# shards are finished; parallel's own status would count a shard with a failed run too.
printf '%s\n' "${unfinished[@]}" |
    parallel "${scheduler_options[@]}" --results "$folder/{2}.part" \
        bash -c '{1}' shard '{2}' 1 ::: "$job" :::: - >/dev/null || true

find_unfinished
[[ ${#unfinished[@]} -eq 0 ]] ||
    fail "unfinished shards: $(joined "${unfinished[@]}"); see $folder/${unfinished[0]}.part.err," \
        "and run this again to redo them"
