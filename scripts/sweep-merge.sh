#!/bin/bash
# Writes a sweep's parts to standard output as one CSV, with the messages and the status of the
# unsharded sweep. Writes nothing unless every part is finished. See docs/cluster.md.
#
# usage: sweep-merge.sh FOLDER
set -eu
# shellcheck source=scripts/sweep-common.sh
. "$(dirname "$(realpath "$0")")/sweep-common.sh"

[[ $# -eq 1 ]] || fail "usage: sweep-merge.sh FOLDER"
set_folder "$1"
[[ -f $folder/sweep ]] || fail "$folder holds no sweep; give the folder that the shards went to"
read -r count fingerprint <"$folder/sweep"

find_unfinished
for shard in "${unfinished[@]}"; do
    part=$folder/$shard.part
    [[ ! -f $part || $(tail -n 1 "$part") != "end "*/*" "?*" "[03] ]] ||
        fail "$part is from another shard, sweep or version; check the files where it ran, and" \
            "run the sweep's script again"
done
[[ ${#unfinished[@]} -eq 0 ]] ||
    fail "missing or unfinished shards: $(as_ranges "${unfinished[@]}"); run the sweep's script again"

status=0
head -n 1 "$folder/1.part" || exit 2
for ((shard = 1; shard <= count; shard++)); do
    part=$folder/$shard.part
    sed '1d;$d' "$part" || exit 2
    [[ ! -s $part.err ]] || cat "$part.err" >&2
    [[ $(tail -n 1 "$part") == *0 ]] || status=3
done
exit "$status"
