#!/bin/sh
# Builds the libFuzzer targets of tests/fuzz under the sanitizers, and runs as many at once as there
# are cores, or as JOBS says. It fails if any does. The corpus, the logs and any input that fails
# stay in build/fuzz.
#
# usage: scripts/fuzz.sh [SECONDS [TARGET...]]
set -eu
cd "$(dirname "$0")/.."

seconds=${1:-600}
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- scenario formula csv
jobs=${JOBS:-$(nproc)}
build=build/fuzz
flags='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
# To trace comparisons would take three quarters of the time, most of it in loops over lanes.
flags="$flags -fno-sanitize-coverage=trace-cmp"

# Copies each scenario, with the files that it names attached as tests/fuzz/scenario.c reads them.
add_scenarios() {
    find scenarios tests/cases -name '*.json' | while read -r path; do
        {
            cat "$path"
            grep -o '"file": *"[^"]*"' "$path" | cut -d '"' -f 4 | sort -u | while read -r name; do
                printf '\n~%s\n' "$name"
                cat "$(dirname "$path")/$name"
            done
        } >"$1/$(basename "$path")"
    done
}

for target in "$@"; do
    make -s -j "$jobs" CC="${CLANG:-clang}" BUILD=$build "$build/tests/fuzz/$target" \
        CPPFLAGS='-DACCURATE_WORK_BUDGET=4000 -DARENA_WATCHES_GAPS' CFLAGS="$flags"
    mkdir -p "$build/corpus/$target"
    [ "$target" != scenario ] || add_scenarios "$build/corpus/$target"
    # The seeds have every key and function, so their words make the dictionary.
    grep -ahoE '[A-Za-z_][A-Za-z_0-9]*\(?' "tests/fuzz/seeds/$target"/* | sort -u |
        sed 's/.*/"&"/' >"$build/$target.dict"
done

# shellcheck disable=SC2016 # The inner shell expands these.
printf '%s\n' "$@" | xargs -P "$jobs" -n 1 sh -c '
    build=$1 seconds=$2 target=$3
    if "$build/tests/fuzz/$target" -max_total_time="$seconds" -max_len=4096 -timeout=60 \
        -dict="$build/$target.dict" -artifact_prefix="$build/$target-" \
        "$build/corpus/$target" "tests/fuzz/seeds/$target" >"$build/$target.log" 2>&1; then
        echo "clean   $target: $(tail -n 1 "$build/$target.log")"
    else
        tail -n 60 "$build/$target.log"
        echo "FAILED  $target: see $build/$target.log"
        exit 1
    fi' fuzz "$build" "$seconds"
