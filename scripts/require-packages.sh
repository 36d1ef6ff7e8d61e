#!/bin/sh
# Says what the build needs and this system lacks. Installs nothing.
#
# usage: scripts/require-packages.sh COMPILER [FLAG]...
set -eu

# Takes lines of C, and then the compiler's command.
accepts() {
    lines=$1
    shift
    printf '%b\n' "$lines" | "$@" -w -E -x c - >/dev/null 2>&1
}

refuse() {
    printf '%s\n' "$@" >&2
    exit 1
}

# This comes first, because no package would mend it.
if accepts '#if __SIZEOF_POINTER__ == 8\n#error\n#endif' "$@"; then
    refuse "trajsim needs a 64-bit system, and this compiler builds for another: $*"
fi

missing=
accepts '#include <stdio.h>' "$@" || missing="$missing build-essential"
accepts '#include <cjson/cJSON.h>' "$@" || missing="$missing libcjson-dev"
accepts '#include <cminpack-1/cminpack.h>' "$@" || missing="$missing libcminpack-dev"
accepts '#include <csv.h>' "$@" || missing="$missing libcsv-dev"
accepts '#include <sleef.h>' "$@" || missing="$missing libsleef-dev"
[ -z "$missing" ] || refuse "Missing packages (Debian's names):$missing" \
    "Install them with scripts/setup.sh, or with your system's package manager."

accepts '#include <sleef.h>\n#if SLEEF_VERSION_MAJOR != 3\n#error\n#endif' "$@" ||
    refuse "trajsim needs SLEEF 3.x, whose functions give the same bits on every processor." \
        "This sleef.h is another version. Name a 3.x with CPPFLAGS=-I... and LDFLAGS=-L..."
