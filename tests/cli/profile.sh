#!/usr/bin/env bash
# `spoke profile` counts what ran, estimates its work, and writes a trace and a page in which names stay text.
# usage: profile.sh PROGRAM
# shellcheck disable=SC2016
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=expect.sh
source "$(dirname "$0")/expect.sh"
cd "$work"
program='./<script>"it'\''s"'
cp "$1" "$program"

holds() { expect 0 '^true$' jq "def kernel(name): first(.kernels[] | select(.name | endswith(name))); def near(x): (. / x - 1 | fabs) < 0.03; $1" "${2:-report.json}"; }

"$SPOKE_CLI" profile --json --no-peaks "$program" >report.json 2>errors.txt
expect 0 "own output" cat errors.txt
holds 'kernel("saxpy") | .calls == 5 and .seconds > 0 and (.estimate | (.bytes | near(5 * 12 * 262144)) and (.flops | near(5 * 2 * 262144)))'
holds 'kernel("product").estimate | (.flops | near(2 * 96 * 96 * 96)) and (.bytes | near(8 * 96 * 96)) and (.is_lower_bound | not)'
holds 'kernel("halving").estimate.is_lower_bound'
holds 'kernel("total").estimate | .double_flops == .flops and .flops > 250000 and .bytes > 1000000 and .bytes < 1200000'
holds '([.kernels[].share] | add | near(1)) and ([.kernels[].seconds] | add) < .seconds'
holds 'any(.kernels[]; .name | test("profiled.cpp:"))'
holds '[.transfers[] | {(.name): .bytes}] | add == {"host to device": 1048576, "fill": 1048576, "device to host": 524288}'
holds '[.builds[].seconds] | add > 0'
# Perfetto drops slices that overlap in part.
holds '[.traceEvents[] | select(.cat == "kernel" or .cat == "transfer")] | length > 10 and all(.dur >= 0)' spoke-profile.json

expect 1 '^ +5 .* ms|^ +5 .* us' "$SPOKE_CLI" profile -o 'a folder/run' "$program" fails
cp "$work/output" table.txt
for text in 'measured peaks [0-9.]+ GB/s' '% +~[0-9.]+ +~[0-9.]+  .*saxpy$' 'are estimates' 'ended with status 1'; do expect 0 "$text" cat table.txt; done
page='a folder/run.html'
expect 0 '^1$' grep -c '<script' "$page"
for text in '&#60;script&#62;&#34;it&#39;s' 'named&#60;' "class='roof float'" "id='timeline'"; do expect 0 "$text" cat "$page"; done
expect_not '(src|href)=|https?:|nan\b|inf\b'

expect 1 'ran nothing on a device' "$SPOKE_CLI" profile -o none true
expect 2 . ls none.html none.json
expect 1 'cannot write /proc/x.json' "$SPOKE_CLI" profile -o /proc/x "$program"
expect_not 'own output'
