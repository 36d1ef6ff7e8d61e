#!/bin/sh
# Checks every example against its `expect`, and against its closed form where it has one.
# Any other option of `trajsim check` will do too.
set -eu
program=$(realpath "${TRAJSIM:-$(dirname "$0")/../build/trajsim}")
cd "$(dirname "$0")/.."
exec "$program" check scenarios --analytic "$@"
