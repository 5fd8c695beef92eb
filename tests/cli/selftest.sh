#!/usr/bin/env bash
# Checks that `spoke selftest` passes on a good driver, and skips only what the device lacks.
# usage: on_driver DRIVER ROUTE selftest.sh SPOKE [OPTION...]
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=expect.sh
source "$(dirname "$0")/expect.sh"

expect 0 '^Result: [0-9]{2} passed, 0 failed' "$1" selftest "${@:2}"
cp "$work/output" "$work/report"
for row in '^Spoke [0-9.]+ selftest' 'build +id [0-9a-f]{16}' 'system .*Linux' "route +$SPOKE_ROUTE" 'extensions .*cl_' \
  'pass +shared USM' 'pass +large constants' 'pass +float atomics' 'pass +sub-groups' 'pass +float maths'; do
  expect 0 "$row" cat "$work/report"
done
if grep -q 'features .*fp64' "$work/report"; then
  expect 0 'pass +double maths' cat "$work/report"
else
  expect 0 'skip +double maths +the device has no double' cat "$work/report"
fi
[[ ${SPOKE_RESTRICT:-} != intel-laptop ]] || expect 0 'buffers +in place' cat "$work/report"
[[ $* == *--no-benchmark* ]] || expect 0 'pass +memory bandwidth +[0-9.]+ GB/s' cat "$work/report"
