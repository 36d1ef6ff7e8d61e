#!/bin/sh
# Redraws docs/images. TRAJSIM names the program, if it is not build/trajsim.
# `scripts/setup.sh pictures` installs gifsicle and pngquant, which make the files small.
set -eu
root=$(dirname "$0")/..
program=${TRAJSIM:-$root/build/trajsim}
images=$root/docs/images
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# still EXAMPLE SIZE
still() {
    "$program" plot "$root/scenarios/$1.json" --size "$2" -o "$work/still.png"
    pngquant --force --nofs --strip --output "$images/$1.png" 64 "$work/still.png"
}

# film EXAMPLE OPTION...: it is drawn large and then shrunk, which smooths its lines.
film() {
    name=$1
    shift
    "$program" plot "$root/scenarios/$name.json" --size 840x560 "$@" -o "$work/film.gif"
    gifsicle --no-warnings --colors 64 "$work/film.gif" |
        gifsicle --resize 420x280 --resize-method box --resize-colors 64 -O3 -o "$images/$name.gif"
}

mkdir -p "$images"
film billiard_break --speed 0.5
film double_pendulum
still rock_on_a_hillside 840x420
for name in baseball_in_wind logs_in_a_pond fountain half_pipe orbit newtons_cradle \
    rutherford_scattering turbulent_plume movers_in_liquid sounding_balloon rifle_range_table \
    satellite_decay; do
    still "$name" 540x360
done
