#!/bin/bash
# Submits a sweep's unfinished shards as a Slurm job array. See docs/cluster.md.
#
# usage: sweep-slurm.sh FOLDER SHARDS [SBATCH OPTION]... -- SCENARIO [SWEEP OPTION]...
set -eu
# shellcheck source=scripts/sweep-common.sh
. "$(dirname "$0")/sweep-common.sh"

command -v sbatch >/dev/null || fail "sbatch is missing; run this on a Slurm login node"
prepare "$@"

# Two arrays would write the same parts.
name=trajsim-$(realpath -- "$folder" | cksum | cut -d ' ' -f 1)
queued=$(squeue --noheader --user "$(id -un)" --name "$name" --format %F) || exit 2
[[ -z $queued ]] || fail "job ${queued%%$'\n'*} is still at work on $folder; wait, or scancel it"

echo "${#unfinished[@]} of $count shards to run" >&2
[[ ${#unfinished[@]} -gt 0 ]] || exit 0

part=${folder//%/%%}/%a.part
sbatch "${scheduler_options[@]}" --job-name "$name" --array "$(joined "${unfinished[@]}")" \
    --output "$part" --error "$part.err" --open-mode truncate <<END
#!/bin/bash
set -- "\$SLURM_ARRAY_TASK_ID" "\${SLURM_CPUS_PER_TASK:-1}"
$job
END
