#!/bin/sh
# Names the packages that the build needs and cannot find. Installs nothing.
set -eu

missing=
require() {
    # shellcheck disable=SC2086 # CC may carry flags.
    echo "#include <$1>" | ${CC:-cc} -M -x c - >/dev/null 2>&1 || missing="$missing $2"
}

require stdio.h build-essential
require cjson/cJSON.h libcjson-dev
require csv.h libcsv-dev
require sleef.h libsleef-dev

if [ -n "$missing" ]; then
    echo "Missing packages (Debian's names):$missing" >&2
    echo "Install them with scripts/setup.sh, or with your system's package manager." >&2
    exit 1
fi
