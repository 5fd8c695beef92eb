#!/usr/bin/env bash
# Checks that `spoke selftest` finds a driver's faults, goes on after them, and keeps private things to itself.
# usage: on_driver DRIVER ROUTE selftest_faults.sh SPOKE FAULTY_LAUNCHES
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=expect.sh
source "$(dirname "$0")/expect.sh"
spoke=$1 library=$2

# with_fault FAULT [OPTION...]
with_fault() {
  # Probes would go wrong too, and be remembered.
  SPOKE_CACHE_DIR=$work/cache LD_PRELOAD=${LD_PRELOAD:+$LD_PRELOAD:}$library SPOKE_TEST_FAULT=$1 "$spoke" selftest "${@:2}"
}

# expect_only_buffers_fail DETAIL FAULT [OPTION...]
expect_only_buffers_fail() {
  expect 1 "FAIL +buffers +$1" with_fault "${@:2}" --no-benchmark
  cp "$work/output" "$work/report"
  expect 0 '^Result: [0-9]{2} passed, 1 failed' cat "$work/report"
}

expect_only_buffers_fail '.*clEnqueueNDRangeKernel.*CL_OUT_OF_RESOURCES' error
expect_only_buffers_fail 'crashed \(Killed\)' crash
expect_only_buffers_fail 'gave no answer for 10 s' hang --timeout 10
expect 1 'FAIL +shared USM +element 0 is 1, not 3' with_fault nothing_runs --no-benchmark
expect_not '^ +pass '

expect 1 "'abacus' matches no usable device" "$spoke" selftest --device abacus
expect 1 "'abacus' matches no usable device" env SPOKE_DEVICE=abacus "$spoke" selftest
expect 1 "SPOKE_RESTRICT is 'abacus'" env SPOKE_RESTRICT=abacus "$spoke" selftest
expect 2 'timeout' "$spoke" selftest --timeout 0

private="$work/Ann O'Nym/secret plan"
mkdir -p "$private"
echo "$private/libgone.so" >"$private/gone.icd"
expect 1 'does not load: \.\.\./libgone.so' env OCL_ICD_VENDORS="$private" "$spoke" selftest
expect_not "Nym|secret|$work"
