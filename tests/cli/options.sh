#!/usr/bin/env bash
# Every command has --help and --version, and every report has a JSON form.
# usage: options.sh PROGRAM_WITH_KERNELS
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=expect.sh
source "$(dirname "$0")/expect.sh"

for command in '' devices inspect selftest run profile check cache ptx precompile; do
  expect 0 '^Spoke [0-9.]+$' "$SPOKE_CLI" $command --version
  expect 0 '^Usage: ' "$SPOKE_CLI" $command --help
  expect 2 . "$SPOKE_CLI" $command --no-such-option
done

# reports STATUS FILTER ARGUMENT...
reports() {
  local status=0
  "$SPOKE_CLI" "${@:3}" --json >"$work/report.json" 2>"$work/errors" || status=$?
  expect 0 '^true$' jq ".format == 1 and $status == $1 and ($2)" "$work/report.json"
}
reports 0 '.devices | any(.default and .global_bytes > 0 and .route == "source")' devices
reports 0 '.kernels | length > 1 and all(.spirv_bytes > 0)' inspect "$1"
reports 0 '.passed and (.checks | length > 10)' selftest --no-benchmark
OCL_ICD_VENDORS=$work reports 1 '.devices == []' devices
OCL_ICD_VENDORS=$work reports 1 '.passed == false' selftest
