#!/bin/bash
# Submits a sweep's unfinished shards as a Slurm job array. See docs/cluster.md.
#
# usage: sweep-slurm.sh FOLDER SHARDS [SBATCH OPTION]... -- SCENARIO [SWEEP OPTION]...
set -eu
# shellcheck source=scripts/sweep-common.sh
. "$(dirname "$(realpath "$0")")/sweep-common.sh"

# sbatch refuses an --array of over 4,096 characters. This leaves room for a throttle.
longest_array=4000

# The script chooses the indices, so all that it takes from --array is the throttle.
take_options() {
    sbatch_options=() throttle=
    local array
    while [[ $# -gt 0 ]]; do
        case $1 in
        -a | --ar | --arr | --arra | --array)
            array=${2:-}
            shift
            ;;
        --ar*=*) array=${1#*=} ;;
        -a*) array=${1#-a} ;;
        *)
            sbatch_options+=("$1")
            shift
            continue
            ;;
        esac
        [[ $array =~ ^(1-$count)?(%[1-9][0-9]*)?$ && -n $array ]] ||
            fail "the script chooses the array's indices; to run N shards at a time, give --array %N"
        throttle=${BASH_REMATCH[2]}
        shift
    done
    [[ $folder != *\\* ]] || fail "Slurm cannot write to a folder with \\ in its name; use another"
}

# Sets `queued` to the jobs that are still at work on the folder, with colons between.
find_queued() {
    queued=$(squeue --noheader --user "$(id -un)" --name "$name" --format %F) || exit 2
    queued=$(sort -u <<<"$queued" | paste -s -d :)
}

# Takes the indices, and any further options.
submit() {
    local part=${folder//%/%%}/%a.part
    sbatch "${sbatch_options[@]}" "${@:2}" --job-name "$name" --array "$1$throttle" \
        --output "$part" --error "$part.err" --open-mode truncate <<END
#!/bin/bash
set -- "\$SLURM_ARRAY_TASK_ID" "\${SLURM_CPUS_PER_TASK:-1}"
$job
END
}

command -v sbatch >/dev/null || fail "sbatch is missing; run this on a Slurm login node"
prepare "$@"

# Two arrays would write the same parts.
name=trajsim-$(realpath "$folder" | cksum | cut -d ' ' -f 1)
find_queued
[[ -z $queued ]] || fail "job ${queued//:/, } is still at work on $folder; wait, or scancel it"

echo "${#unfinished[@]} of $count shards to run" >&2
[[ ${#unfinished[@]} -gt 0 ]] || exit 0

# Hundreds of scattered shards need several arrays. Under a throttle, each waits for those before.
rest=$(as_ranges "${unfinished[@]}"),
highest=0
while [[ -n $rest ]]; do
    indices=${rest:0:longest_array}
    indices=${indices%,*}
    rest=${rest:${#indices}+1}
    status=0
    submit "$indices" ${queued:+--dependency "afterany:$queued"} || status=$?
    ((status <= highest)) || highest=$status
    [[ -z $rest || -z $throttle ]] || find_queued
done
exit "$highest"
