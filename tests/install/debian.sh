#!/usr/bin/env bash
# The runtime's package needs no LLVM and is enough to run a program that the other package builds.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "$0")/common.sh"

quietly cpack --config "$build/CPackConfig.cmake" -B "$work"
expect 0 'libOpenCL|libopencl' dpkg-deb --field spoke-runtime_*.deb Depends
expect_not 'llvm|clang'
expect 0 'clang-22' dpkg-deb --field spoke_*.deb Depends

dpkg-deb --extract spoke-runtime_*.deb both
dpkg-deb --extract spoke_*.deb both
snippet README.md cpp main >app.cpp
both/usr/bin/spoke++ app.cpp -o app
rm -r both
dpkg-deb --extract spoke-runtime_*.deb runtime
expect 0 '^144$' env LD_LIBRARY_PATH=runtime/usr/lib ./app
expect 0 'measured peaks' env LD_LIBRARY_PATH=runtime/usr/lib runtime/usr/bin/spoke profile ./app
