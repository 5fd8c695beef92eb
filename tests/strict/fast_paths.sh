#!/usr/bin/env bash
# The probes pass where the vendor's instructions work, fail where they do not, and run once.
# usage: fast_paths.sh, under on_driver nvidia or amd
set -euo pipefail
# shellcheck source=tests/cli/expect.sh
source "$(dirname "$0")/../cli/expect.sh"
if [[ $SPOKE_TEST_DRIVER != intel ]]; then
  echo "skipped: the layer runs the vendors' instructions on the sub-groups of Intel's CPU driver"
  exit 77
fi
export SPOKE_CACHE_DIR=$work/cache SPOKE_TRACE=$work/trace.json

# check SETTING SUB_GROUP_SIZE FAST_PATHS
check() {
  expect 0 "fast paths +$3$" env "$1" "$SPOKE_CLI" devices
  expect 0 '"name":"probe"' cat "$SPOKE_TRACE"
  expect 0 "sub-groups +$2( |$)" env "$1" "$SPOKE_CLI" devices
  expect 0 'find devices' cat "$SPOKE_TRACE"
  expect_not '"name":"probe"'
}

refused=' \(unused: the compiler refused the probe\)' wrong=' \(unused: the probe gave wrong results\)'
if [[ $SPOKE_STRICT == nvidia ]]; then
  check SPOKE_STRICT_DIALECT=works 32 "PTX warps, PTX fences, PTX float atomics, PTX double atomics"
  check SPOKE_STRICT_DIALECT=refused 1 "PTX warps$refused, PTX fences$refused, PTX float atomics$refused, PTX double atomics$refused"
  check SPOKE_STRICT_DIALECT=wrong 1 "PTX warps$wrong, PTX fences, PTX float atomics$wrong, PTX double atomics$wrong"
  expect 0 "fast paths +none" env SPOKE_RESTRICT=cl12 "$SPOKE_CLI" devices
else
  check SPOKE_STRICT_LANES=32 32 "ordered atomics, AMD shuffles"
  check SPOKE_STRICT_LANES=64 64 "ordered atomics, AMD shuffles"
  check SPOKE_STRICT_DIALECT=refused 32 "ordered atomics, AMD shuffles$refused"
  check SPOKE_STRICT_DIALECT=wrong 32 "ordered atomics, AMD shuffles$wrong"
fi

# A failure of the driver itself is no verdict, and is not remembered.
export SPOKE_CACHE_DIR=$work/other
expect 0 "fast paths .*unknown, since .*CL_OUT_OF_RESOURCES" env SPOKE_STRICT_FAIL=clBuildProgram:1+ "$SPOKE_CLI" devices
expect 0 "fast paths [^(]+$" "$SPOKE_CLI" devices
