#!/bin/sh
# Redraws docs/trajectories.png. TRAJSIM names the program, if it is not build/trajsim.
set -eu
root=$(dirname "$0")/..
program=${TRAJSIM:-$root/build/trajsim}

"$program" run - <<'END' |
{
  "dt": 0.005,
  "duration": 15,
  "parameters": { "speed0": 22, "angle": 50 },
  "ground": { "restitution": 0.7, "friction": 0.05 },
  "forces": [ { "type": "fluid", "medium": "air" } ],
  "bodies": [
    { "name": "steel ball", "mass": 4.1, "radius": 0.05, "velocity": { "speed": "speed0", "elevation": "angle" } },
    { "name": "baseball", "mass": 0.145, "radius": 0.0366, "velocity": { "speed": "speed0", "elevation": "angle" } },
    { "name": "tennis ball", "mass": 0.058, "radius": 0.0335, "velocity": { "speed": "speed0", "elevation": "angle" } },
    { "name": "football", "mass": 0.43, "radius": 0.11, "velocity": { "speed": "speed0", "elevation": "angle" } },
    { "name": "table tennis ball", "mass": 0.0027, "radius": 0.02, "velocity": { "speed": "speed0", "elevation": "angle" } }
  ],
  "events": [ { "name": "leaves", "when": "x >= 100", "stop": true } ]
}
END
    "$program" plot -x x -y z --title 'One throw, five balls, in air' -o "$root/docs/trajectories.png"
