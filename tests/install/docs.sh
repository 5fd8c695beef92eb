#!/usr/bin/env bash
# Builds and runs each C++ block in the docs, and parses each shell block. The other tests here build the CMake blocks.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "$0")/common.sh"

awk '/^```/ { file = (inside = !inside) ? sprintf("%s-%d.%s", page, FNR, substr($0, 4)) : ""; next }
     FNR == 1 { page = FILENAME; sub(/.*\//, "", page) }
     inside { print > file }' "$source/README.md" "$source"/docs/*.md

# The module that docs/porting.md loads.
echo 'extern "C" __attribute__((global)) void scale(float* data, float factor) { data[__nvvm_read_ptx_sreg_tid_x()] *= factor; }' |
  clang++-22 -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 -O2 -S - -o kernels.ptx -w

for block in *.md-*; do
  case $block in
    mpi.md-*.cpp)
      command -v mpicc >/dev/null || { echo "$block is left out, as MPI is not installed" && continue; }
      OMPI_CXX=$build/bin/spoke++ quietly mpicxx -Wall -Werror "$block" -o program
      ;;
    *.cpp) quietly "$build/bin/spoke++" -Wall -Werror "$block" -lOpenCL -o program && quietly ./program ;;
    *.c) quietly cc -Wall -Werror "$block" -I"$build/include" -L"$build/lib" -lspoke -Wl,-rpath,"$build/lib" -o program && quietly ./program ;;
    # The test rust_outside builds these.
    rust.md-*.rust | rust.md-*.toml) expect 0 '^1$' sh -c "ls ./*.${block##*.} | wc -l" ;;
    *.sh) bash -n "$block" ;;
    *.cmake) expect 0 'find_package|FetchContent' cat "$block" ;;
    # What a program prints, or a diagram.
    *.) ;;
    *) echo "FAILED: no test builds $block" && exit 1 ;;
  esac
done
expect 0 '^2$' sh -c 'ls ./*.cmake | wc -l'
