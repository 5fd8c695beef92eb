#!/usr/bin/env bash
# Checks `spoke ptx`, `spoke precompile` and `spoke run`.
# usage: ptx.sh SPOKE PTX_FILE CUDA_PROGRAM
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=expect.sh
source "$(dirname "$0")/expect.sh"
spoke=$1 kernels=$2 program=$3
export SPOKE_CACHE_DIR=$work/cache
cd "$work"

expect 0 '^tiled_gemm: 2048 bytes' "$spoke" ptx "$kernels" -o all.spv
spirv-val all.spv
expect 1 'absent.ptx' "$spoke" ptx absent.ptx
expect 1 'no kernel matches' "$spoke" ptx "$kernels" --kernel absent
mkdir folder
printf '.version 8.0\n.target sm_75\n.address_size 64\n.entry good() { ret; }\n.entry bad() { tex; }\n' >folder/mixed.ptx
expect 1 'would overwrite' "$spoke" ptx folder/mixed.ptx -o folder/mixed.ptx
expect 1 '^folder/mixed.ptx:5:16: .*textures' "$spoke" ptx folder/mixed.ptx
expect 0 'OpEntryPoint .*"good"' spirv-dis mixed.spv
printf '\x50\xED\x55\xBA\x01\x00\x10\x00\xFF\x00\x00\x00\x00\x00\x00\x00' >short.fatbin
expect 1 'short.fatbin: .*cut short' "$spoke" ptx short.fatbin

expect 1 '^1 of 2 kernels' "$spoke" precompile folder
expect 0 '^\[#+\] 5/5' "$spoke" precompile --no-build "$kernels"
# A copy of Spoke with no translator has only the cache.
mkdir bin lib
cp "$spoke" bin
cp -P "$(dirname "$spoke")"/../lib/libspoke.so* lib
expect 0 '^5 of 5 kernels' bin/spoke precompile --no-build "$kernels"
expect 1 'is not in the cache' env SPOKE_CACHE_DIR="$work/empty" bin/spoke precompile "$kernels"

expect 2 'PROGRAM' "$spoke" run
expect 1 'cannot run ./absent' "$spoke" run ./absent
# shellcheck disable=SC2016 # The inner shell expands it.
expect 7 '^--trace;a b;$' "$spoke" run sh -c 'printf "%s;" "$@"; echo; exit 7' - --trace 'a b'
expect 0 '^cudaMalloc\(pointer=0x[0-9a-f]+, bytes=256\) = cudaSuccess' "$spoke" run --trace "$program" -tc='a refused call*'
expect 0 '^Spoke: cudaMallocArray is not supported' "$spoke" run "$program" -tc='a refused call*,entry points*'
expect_not '^cudaMalloc'
expect 0 'cudart shared' "$spoke" run "$program" -tc='entry points*'
