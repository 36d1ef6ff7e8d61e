#!/bin/sh
# Installs whichever Debian packages are missing.
#
# usage: scripts/setup.sh [test | lint | package | pictures | bench]
#   (nothing)  to build and to plot
#   test       also to run `make test`
#   lint       also to run .ci/run
#   package    to build, to run `make dist` and `make deb`, and to check the package with lintian
#   pictures   to build, and to run scripts/draw-pictures.sh
#   bench      to build, and for `make bench` to compare with LAMMPS; `bench/run.py --help` tells
#              how to get heyoka, numba, REBOUND and SciPy from conda-forge
set -eu

build="build-essential libcjson-dev libcminpack-dev libcsv-dev libsleef-dev gnuplot-nox
       fonts-dejavu-core"
test="libcmocka-dev python3-pytest python3-jsonschema python3-mpmath python3-numpy python3-pandas
      python3-scipy miller groff-base parallel locales time git dpkg-dev"
lint="clang clang-format clang-tidy libclang-rt-dev shellcheck flake8 mypy qemu-user
      python3-pytest-xdist"
packaging="git dpkg-dev lintian"
pictures="gifsicle pngquant"
bench="git time lammps"

case "${1:-build}" in
build) wanted=$build ;;
test) wanted="$build $test" ;;
lint) wanted="$build $test $lint" ;;
package) wanted="$build $packaging" ;;
pictures) wanted="$build $pictures" ;;
bench) wanted="$build $bench" ;;
*)
    echo "usage: scripts/setup.sh [test | lint | package | pictures | bench]" >&2
    exit 2
    ;;
esac

missing=
for package in $wanted; do
    # Any build of gnuplot will do, and Debian's builds exclude one another.
    if [ "$package" = gnuplot-nox ] && command -v gnuplot >/dev/null; then
        continue
    fi
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing:$missing" >&2
as_root apt-get update -qq >&2
# shellcheck disable=SC2086 # One word a package.
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
