#!/usr/bin/env bash
# `spoke check` finds each planted fault at its line, and nothing in the samples.
# usage: check.sh BUILD_FOLDER SAMPLE...
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source-path=SCRIPTDIR source=expect.sh
source "$here/expect.sh"
PATH=$1/bin:$PATH
shift
cd "$work"

name=$'it\'s "<b>" \\ ??=.cpp'
cp "$here/faulty_kernels.cpp" "$name"
line_of() { grep -n "// fault: $1\$" "$name" | cut -d : -f 1; }

for flags in -O2 '-O0 -g'; do
  # shellcheck disable=SC2086
  spoke++ $flags -w "$name" -o faulty
  status=0
  spoke check --json ./faulty >found.json || status=$?
  expect 0 '^1$' echo $status
  jq -r '.findings[] | .kind + " " + ([.places[].line] | unique | map(tostring) | join(" "))' found.json | sort -u >found.txt
  {
    for fault in helper write before hoisted local accessor atomic next previous; do echo "out-of-bounds $(line_of $fault)"; done
    echo "race $(line_of sum)"
    echo "race $(line_of tile-write) $(line_of tile-read)"
    echo "divergent-barrier $(line_of barrier)"
  } | sort | diff - found.txt
  # shellcheck disable=SC2016 # The variable is jq's.
  expect 0 '^true$' jq --arg name "$name" '[.findings[].places[].file] | unique == [$name]' found.json
done

expect 1 "cpp:$(line_of write): error: out-of-bounds write of 4 bytes at byte 400 of a global allocation, by work-item x=99" spoke check ./faulty
expect 0 'a\[i \+ 1\] = doubled' cat <<<"$(<"$work/output")"
expect 1 "cpp:$(line_of previous): error: out-of-bounds read of 4 bytes at byte -4 of a local accessor of 80 bytes" spoke check ./faulty

for sample; do expect 0 'nothing found in [1-9]' spoke check "$sample"; done
expect 1 'nothing was checked' spoke check true
expect 7 'ended with status 7' spoke check sh -c 'exit 7'
expect 1 'cannot run ./missing' spoke check ./missing
expect 2 'PROGRAM is required' spoke check
