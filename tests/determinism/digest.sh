#!/bin/bash
# Prints one SHA-256 of all that the scenarios beside it give: rows and events under every
# integrator, the statistics of sweeps, and a few steps of islands large enough for threads.
#
# usage: digest.sh THREADS COMMAND...    such as: digest.sh 2 qemu-x86_64 build/trajsim
set -euo pipefail

options=("$(dirname "$0")/scenario.json" --threads "$1")
islands=("$(dirname "$0")/islands.json" --threads "$1")
heaps=("$(dirname "$0")/heaps.json" --threads "$1")
terrain=("$(dirname "$0")/terrain.json" --threads "$1")
flight=("$(dirname "$0")/flight.json" --threads "$1")
yard=("$(dirname "$0")/yard.json" --threads "$1")
chains=("$(dirname "$0")/chains.json" --threads "$1")
shift
events=$(mktemp)
trap 'rm -f "$events"' EXIT

digest=$({
    for integrator in accurate semi_implicit_euler euler verlet rk4; do
        if [ "$integrator" = accurate ]; then thickness=1e6; else thickness=5; fi
        "$@" run "${options[@]}" --integrator "$integrator" --set thickness="$thickness" \
            --events "$events" || exit
        cat "$events"
        "$@" run "${islands[@]}" --integrator "$integrator" --set thickness="$thickness" || exit
        "$@" run "${terrain[@]}" --integrator "$integrator" || exit
        "$@" run "${flight[@]}" --integrator "$integrator" || exit
        "$@" run "${yard[@]}" --integrator "$integrator" --events "$events" || exit
        cat "$events"
        "$@" run "${chains[@]}" --integrator "$integrator" --events "$events" || exit
        cat "$events"
    done
    "$@" run "${flight[@]}" --by altitude=701:730:3 || exit
    "$@" sweep "${flight[@]}" --runs 4 --body rocket --columns x,y --stats --ellipse x,y || exit
    "$@" run "${heaps[@]}" --events "$events" || exit
    cat "$events"
    "$@" run "${islands[@]}" --integrator verlet --duration 0.03 --set thickness=5 \
        --set side=8 --set stars=183 --final || exit
    "$@" sweep "${islands[@]}" --duration 0.05 --vary thickness=1,2 --runs 2 --stats || exit
    "$@" sweep "${options[@]}" --integrator rk4 --duration 0.1 --vary thickness=1,2 --runs 2 --stats
} | sha256sum)
echo "${digest%% *}"
