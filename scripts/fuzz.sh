#!/bin/sh
# Builds the libFuzzer targets of tests/fuzz under the sanitizers, and runs each in turn.
# The corpus, and any input that fails, stay in build/fuzz.
#
# usage: scripts/fuzz.sh [SECONDS [TARGET...]]
set -eu
cd "$(dirname "$0")/.."

seconds=${1:-600}
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- scenario formula csv
build=build/fuzz

seed() {
    case $1 in
    scenario)
        find scenarios tests/cases tests/determinism -name '*.json' -exec cp {} "$2" ';'
        printf '%s' '{"dt": 1, "steps": 2, "bodies": [{"mass": "1 + s(t)", "path": ["a(t)", 0, 0]}],
            "tables": {"f": {"points": [[0, 1], [1, 2]], "outside": "error"}, "s": {"integral": "f"},
            "a": {"points": [[0, 350], [1, 20]], "period": 360, "outside": "zero"}}}' >"$2/tables"
        ;;
    formula)
        printf '%s' 'x < 0 ? -2^y % 3 : clamp(table(x), normal(0, 1), hypot(x, y, 1e-3))' >"$2/1"
        printf '%s' '!(x >= y) && atan2(y, x) != pi || round(exp(x) / sqrt(y)) == 1' >"$2/2"
        printf '%s' 'grid(x, table(y)) - grid(y, 1 / x) * noise(x, y, noise(y), 2)' >"$2/3"
        ;;
    csv)
        printf 'step,t,body,x,z\n0,0,a,1,2\n1,0.5,a,2,3\n' >"$2/1"
        printf 'Drop\r\n\r\nt;"X";z\r\n0,1;1;2,5\r\n~t,x,z\n0,1,2\n1,2,3\n2,3,4\n' >"$2/2"
        printf '# Toss\n# t,z\n0,NA\n; note\n#1,2\n1,2\n~0;1.250\n1;2\n' >"$2/3"
        printf '%s\n' ------ '  t  x (m)  z' '  s      m  m' '  0         1' '  1      2  3' >"$2/4"
        ;;
    esac
}

for target in "$@"; do
    make -s CC=clang BUILD=$build "$build/tests/fuzz/$target" CPPFLAGS=-DACCURATE_WORK_BUDGET=4000 \
        CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
    corpus=$build/corpus/$target
    mkdir -p "$corpus"
    seed "$target" "$corpus"
    "$build/tests/fuzz/$target" -max_total_time="$seconds" -max_len=4096 -timeout=60 \
        -artifact_prefix="$build/$target-" "$corpus"
done
