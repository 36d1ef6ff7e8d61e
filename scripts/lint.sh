#!/bin/bash
# Checks format, static analysis and folder dependencies. `scripts/setup.sh lint` installs the tools.
set -euo pipefail
cd "$(dirname "$0")/.."

mapfile -t sources < <(find src tests bench -name '*.c' | sort)
mapfile -t headers < <(find src tests -name '*.h' | sort)

# Unoptimised, the objects keep every call. check-determinism.sh uses this build too.
make --silent BUILD=build/gcc-O0 CC=gcc CFLAGS=-O0
scripts/check-layers.py build/gcc-O0
clang-format --dry-run --Werror "${sources[@]}" "${headers[@]}" bench/peers/*.cpp
shellcheck -x .ci/run scripts/*.sh scripts/*.bash packaging/*.sh tests/determinism/*.sh
/usr/bin/python3 -m flake8 scripts bench tests
/usr/bin/python3 -m mypy --strict --cache-dir build/mypy scripts bench
printf '%s\n' "${sources[@]}" |
    xargs -P "$(nproc)" -n 8 sh -c \
        'clang-tidy --quiet "$@" -- -std=c11 -D_XOPEN_SOURCE=700 -DTRAJSIM_VERSION=\"0\" -Isrc -Itests' sh 2>&1 |
    { grep -v 'warnings\? generated\.$' || true; }
