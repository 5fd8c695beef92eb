#!/usr/bin/env bash
# Checks `spoke inspect` and the command's own arguments.
# usage: inspect.sh SPOKE PROGRAM LIBRARY ARCHIVE
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=expect.sh
source "$(dirname "$0")/expect.sh"
spoke=$1 program=$2 library=$3 archive=$4

expect 0 '^Spoke [0-9]' "$spoke" --version
expect 0 'inspect' "$spoke" --help
expect 2 'devices' "$spoke"
expect 2 'frobnicate' "$spoke" frobnicate
expect 2 'FILE is required' "$spoke" inspect
expect 2 'excludes' "$spoke" inspect --spirv --source "$program"

ar p "$archive" kernels.cpp.o >"$work/kernels.o"
strip -o "$work/stripped" "$program"
for file in "$program" "$library" "$archive" "$work/kernels.o" "$work/stripped"; do
  expect 0 '^kernel .*scale_doubles' "$spoke" inspect "$file"
  expect 0 '^kernel .*call_triple' "$spoke" inspect "$file"
done
expect 0 '^function .*triple' "$spoke" inspect "$archive"
expect 0 'features +fp64' "$spoke" inspect "$program" --kernel scale
expect_not triple
expect 0 'pointer at closure byte 0, read, written' "$spoke" inspect "$program" --kernel '*sc?le*'
expect 0 'OpEntryPoint Kernel' "$spoke" inspect "$program" --spirv
expect 0 'kernel void' "$spoke" inspect "$archive" --source --kernel call_triple
expect 1 'triple' "$spoke" inspect "$work/kernels.o" --source
expect 1 "no kernel matches 'absent'" "$spoke" inspect "$program" --kernel absent

# No driver is needed.
export OCL_ICD_VENDORS=$work/no-drivers
expect 0 'cl_khr_fp64' "$spoke" inspect "$program" --for nvidia --kernel scale
expect 0 '^// built with .*-cl-std=CL1.2' "$spoke" inspect "$archive" --for cl12 --kernel call_triple
expect 0 'OpEntryPoint Kernel' "$spoke" inspect "$program" --for intel-laptop --kernel call_triple
expect_not OpFunctionCall
expect 0 'kernel void' "$spoke" inspect "$program" --for intel-laptop --source --portable
expect 0 'scale_doubles.* is left out: it needs double' "$spoke" inspect "$program" --for intel-laptop
expect 0 'written: 1; left out: 1' "$spoke" inspect "$program" --for intel-laptop --output "$work/new/folder"
expect 0 $'^[0-9a-f]+\\.spv\t-w.*\tkernel .*call_triple' cat "$work/new/folder/kernels.tsv"
expect 0 'spoke' cat "$work"/new/folder/*.spv
expect 1 'cannot make the folder' "$spoke" inspect "$program" --for amd --output "$program/folder"
expect 1 'triple' "$spoke" inspect "$work/kernels.o" --for amd
expect 2 'nvidia,amd' "$spoke" inspect "$program" --for arm
expect 2 'requires --for' "$spoke" inspect "$program" --output "$work/folder"

: >"$work/empty"
head -c 3000 "$program" >"$work/cut"
head -c 3000 "$archive" >"$work/cut.a"
cp "$program" "$work/damaged"
image=$(grep -abo SPOKEIMG "$program" | sed -n '1s/:.*//p')
printf 'damage' | dd of="$work/damaged" bs=1 seek=$((image + 60)) conv=notrunc status=none
expect 1 'missing: No such file' "$spoke" inspect "$work/missing"
expect 1 'not a regular file' "$spoke" inspect "$work"
expect 1 'it is empty' "$spoke" inspect "$work/empty"
expect 1 'not an executable' "$spoke" inspect "$0"
expect 1 'cut short' "$spoke" inspect "$work/cut"
expect 1 'cut short' "$spoke" inspect "$work/cut.a"
expect 1 'damaged: ' "$spoke" inspect "$work/damaged"
expect 1 'holds no kernels' "$spoke" inspect "$spoke"
