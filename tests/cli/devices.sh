#!/usr/bin/env bash
# Checks `spoke devices`, and the variables that choose a device and a route.
# usage: on_driver DRIVER ROUTE devices.sh SPOKE
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=expect.sh
source "$(dirname "$0")/expect.sh"
spoke=$1

expect 0 "route +$SPOKE_ROUTE " "$spoke" devices
if grep -q 'takes no SPIR-V' "$work/output"; then
  SPOKE_ROUTE=spirv "$spoke" devices >"$work/forced" 2>&1 || true
  expect 0 'does not take SPIR-V' cat "$work/forced"
fi
expect 0 '^0: .*\(default\)' env SPOKE_DEVICE=0 "$spoke" devices
expect 1 "SPOKE_DEVICE is 'abacus'" env SPOKE_DEVICE=abacus "$spoke" devices
expect 1 "SPOKE_ROUTE is 'scenic'" env SPOKE_ROUTE=scenic "$spoke" devices

mkdir "$work/vendors"
drivers=${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}
export OCL_ICD_VENDORS=$work/vendors
expect 1 'no usable OpenCL device.*Install' "$spoke" devices
echo "$work/libgone.so" >"$work/vendors/gone.icd"
expect 1 'does not load: .*libgone.so' "$spoke" devices

if [[ -d $drivers ]]; then cp "$drivers"/*.icd "$work/vendors"; else cp "$drivers" "$work/vendors"; fi
expect 0 '^unusable: .*gone.icd' "$spoke" devices
