#!/usr/bin/env bash
# Puts a broken driver beside a good one. It must be reported and passed over.
# usage: on_driver DRIVER ROUTE broken_drivers.sh SPOKE BROKEN_DRIVER TEST_SEVERAL
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../cli/expect.sh
source "$(dirname "$0")/../cli/expect.sh"
spoke=$1 mock=$2
every_device=("$3" --test-case='every listed*,selectors*')

unset SPOKE_ROUTE
mkdir "$work/vendors"
drivers=${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}
if [[ -d $drivers ]]; then cp "$drivers"/*.icd "$work/vendors"; else cp "$drivers" "$work/vendors"; fi
export OCL_ICD_VENDORS=$work/vendors

# expect_passed_over REASON [quietly]
expect_passed_over() {
  expect 0 "^   .*$1" "$spoke" devices
  expect_not 'GPU \(default\)'
  if (($# == 1)); then
    expect 0 "^spoke: passing over .*$1" "${every_device[@]}"
  else
    expect 0 'SUCCESS' "${every_device[@]}"
    expect_not 'passing over'
  fi
}

echo "$work/libgone.so" >"$work/vendors/mock.icd"
expect_passed_over 'its library does not load'
echo libm.so.6 >"$work/vendors/mock.icd"
expect_passed_over 'is not an OpenCL driver'
echo "$mock" >"$work/vendors/mock.icd"
SPOKE_TEST_BROKEN=clGetPlatformIDs expect_passed_over 'offers no platform' quietly
SPOKE_TEST_BROKEN=clGetPlatformInfo expect_passed_over 'the ICD loader passed it over'
SPOKE_TEST_BROKEN=clGetDeviceIDs expect_passed_over 'listing its devices failed with CL_OUT_OF_RESOURCES'
SPOKE_TEST_BROKEN=clGetDeviceInfo expect_passed_over 'does not answer queries'
SPOKE_TEST_BROKEN=clCreateContext expect_passed_over 'clCreateContext with CL_DEVICE_NOT_AVAILABLE'
SPOKE_TEST_BROKEN=clCreateCommandQueue expect_passed_over 'clCreateCommandQueue with CL_DEVICE_NOT_AVAILABLE'

expect 0 'Big GPU \(default\)' "$spoke" devices
SPOKE_TEST_BROKEN='clCreateContext of one' expect 0 'Small GPU \(default\)' "$spoke" devices

# The GPUs come first, and must not hide the good device.
SPOKE_TEST_BROKEN=clCreateContext expect 1 '^Result: [0-9]{2} passed, 2 failed' "$spoke" selftest --no-benchmark

# A container with NVIDIA's library and no .icd file for it.
rm "$work/vendors/mock.icd"
mkdir "$work/libraries" "$work/temporary"
cp "$mock" "$work/libraries/libnvidia-opencl.so.1"
export LD_LIBRARY_PATH=$work/libraries OPENCL_VENDOR_PATH=$work/vendors TMPDIR=$work/temporary
expect 0 'Big GPU \(default\)' env -u OCL_ICD_VENDORS "$spoke" devices
expect 0 'type +cpu' env -u OCL_ICD_VENDORS "$spoke" devices
rmdir "$work/temporary"
expect 0 'type +cpu' "$spoke" devices
expect_not 'Big GPU'
