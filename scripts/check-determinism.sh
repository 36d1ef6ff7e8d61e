#!/bin/bash
# Checks that every compiler, optimisation level and instruction set gives the pinned hash.
#
# usage: scripts/check-determinism.sh [PROGRAM...]
#          Checks the normal build (gcc -O3), and build/gcc-O0 and build/clang-O3,
#          compiling only what is out of date. Given programs, it checks those instead.
#        scripts/check-determinism.sh --update
#          Pins the hash of the normal build, after a change that was meant to alter the results.
#        scripts/check-determinism.sh --aarch64
#          Cross-compiles, and checks under emulation. On Debian, this needs the packages
#          gcc-aarch64-linux-gnu, libcjson-dev:arm64, libcminpack-dev:arm64,
#          libcsv-dev:arm64 and libsleef-dev:arm64.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
digest=$root/tests/determinism/digest.sh
pin=$root/tests/determinism/sha256
checks=()

build() {
    make -s -C "$root" -j "$(nproc)" "$@"
}

# Compares the hash of a command in the background.
start_check() {
    {
        if actual=$("$digest" 1 "$@") && [ "$actual" = "$(cat "$pin")" ]; then
            echo "same       ${*#"$root"/}"
        else
            echo "DIFFERENT  ${*#"$root"/}: ${actual:-it failed}"
            exit 1
        fi
    } &
    checks+=($!)
}

# The program picks its instruction set as it starts, so an emulated processor takes it down the
# path of a real one: SSE2 alone, then AVX2. Only the real processor can offer AVX-512.
start_checks_of_each_instruction_set() {
    start_check "$1"
    if [ "$(uname -m)" = x86_64 ]; then
        start_check qemu-x86_64 -cpu qemu64 "$1"
        start_check qemu-x86_64 -cpu max,-avx512f "$1"
    fi
}

case "${1:-}" in
--update)
    build
    hash=$("$digest" 1 "$root/build/trajsim")
    echo "$hash" | tee "$pin"
    ;;
--aarch64)
    build BUILD=build/aarch64 CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar CFLAGS=-O3
    start_check qemu-aarch64 "$root/build/aarch64/trajsim"
    ;;
-*)
    echo "usage: scripts/check-determinism.sh [--update | --aarch64 | PROGRAM...]" >&2
    exit 2
    ;;
"")
    build
    build BUILD=build/clang-O3 CC=clang CFLAGS=-O3
    build BUILD=build/gcc-O0 CC=gcc CFLAGS=-O0
    start_checks_of_each_instruction_set "$root/build/trajsim"
    start_check "$root/build/clang-O3/trajsim"
    start_check "$root/build/gcc-O0/trajsim"
    ;;
*)
    for program in "$@"; do
        start_checks_of_each_instruction_set "$(realpath "$program")"
    done
    ;;
esac

status=0
for check in "${checks[@]}"; do
    wait "$check" || status=1
done
if [ "$status" -ne 0 ]; then
    echo "If all differ alike, and the results were meant to change, run $0 --update" >&2
fi
exit "$status"
