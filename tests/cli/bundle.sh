#!/usr/bin/env bash
# Packs the bundle, unpacks it elsewhere, and checks that it runs there on its own files.
# usage: on_driver intel spirv bundle.sh PACK BUILD_FOLDER USELESS_LIBRARY
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=expect.sh
source "$(dirname "$0")/expect.sh"
build=$2 useless=$3

expect 0 'tar.gz: [0-9.]+MB' "$1" "$build" "$work"
root="$work/some place"
mkdir "$root"
tar --extract --file "$work"/spoke-*.tar.gz --directory "$root" --strip-components 1
cd /

# This driver needs a newer libstdc++ than the bundle's, and is absent if that is hidden.
mkdir "$work/new"
cp "$LD_PRELOAD" "$work/new"
unset LD_PRELOAD
export LD_LIBRARY_PATH=$work/new

expect 0 '^Result: [0-9]{2} passed, 0 failed' "$root/bin/spoke" selftest --no-benchmark
for source in "$root"/samples/*.cpp; do "${source%.cpp}" >/dev/null; done
ln -s "$root/bin/spoke" "$work/link"
expect 0 '\(default\)' "$work/link" devices

# Prints each library that a sample tries or loads.
traced() { LD_DEBUG=libs "$root/samples/buffers"; }

expect 0 'calling init: .*/some place/.*/libspoke.so.0' traced
expect_not "(trying file=|calling init: )$build/"
expect_not 'lib/fallback'
expect 0 'RUNPATH +[$]ORIGIN' objdump -p "$root"/libexec/* "$root"/lib/{libspoke.so.0,spoke-checks}
expect_not 'R(UN)?PATH.*[ :]/'

# A library of the right name that defines nothing stands for one that is too old.
mkdir "$work/old"
cp "$useless" "$work/old/libOpenCL.so.1"
LD_LIBRARY_PATH=$work/old:$work/new expect 0 'calling init: .*/fallback/opencl/libOpenCL.so.1' traced
expect_not 'fallback/c\+\+'
cp "$useless" "$work/old/libstdc++.so.6"
unset OCL_ICD_VENDORS SPOKE_ROUTE
LD_LIBRARY_PATH=$work/old expect 0 'calling init: .*/fallback/c\+\+/libstdc\+\+.so.6' traced

rm -r "$root/lib/fallback"
LD_LIBRARY_PATH=$work/old expect 127 'this system lacks the above' "$root/bin/spoke" devices
