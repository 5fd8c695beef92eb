#!/usr/bin/env bash
# An installation still works after it is moved to a path with a space, in each way that a project can use it.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "$0")/common.sh"

quietly cmake --install "$build" --prefix "$work/first"
prefix="$work/moved here"
mv first "$prefix"
expect 1 '^0$' bash -c "readelf -d '$prefix'/bin/spoke '$prefix'/lib/{libspoke*,spoke-*,spoke-cuda/*} 2>/dev/null | grep -cF '$build'"
expect 0 'default' "$prefix/bin/spoke" devices
expect 0 'moved here/lib/spoke-cuda' "$prefix/bin/spoke" run printenv LD_LIBRARY_PATH
expect 2 . ls "$prefix"/lib/libcuda*

for library in "$prefix"/lib/{libspoke.so.0,libspoke-cuda.so.0,spoke-cuda/libcuda.so.1,spoke-cuda/libcudart.so.13,spoke-cuda/libcublas.so.13}; do
  expect 0 "soname: .${library##*/}" readelf -d "$library"
  expect_not 'NEEDED.*(LLVM|clang)'
  expect 0 . nm -DC --defined-only "$library"
  sed -Ei '/^[0-9a-f]+ . (A )?(.* for )?(.+ )?(sycl::|spoke::|spoke_|cu[A-Zbd]|__cuda|SPOKE_|libcu)/d' "$work/output"
  expect_not .
done

write_project 'my project' find_package
quietly cmake -S 'my project' -B gcc -DCMAKE_CXX_COMPILER=g++ -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
  -DCMAKE_CXX_FLAGS='-Wall -Wlogical-op -Werror' -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON -G 'Unix Makefiles'
quietly cmake --build gcc
expect 0 '^144$' gcc/app
expect 0 '0 errors' clangd-22 --check='my project/app.cpp' --compile-commands-dir=gcc --check-lines=1

# A change to a header is noticed, and a file that has not changed comes from ccache.
export CCACHE_DIR=$work/ccache
echo '#define INDEX 12' >'my project/index.hpp'
sed -i '1i #include "index.hpp"
s/\[12\]/[INDEX]/' 'my project/app.cpp'
quietly cmake gcc -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
quietly cmake --build gcc --clean-first
echo '#define INDEX 11' >'my project/index.hpp'
quietly cmake --build gcc
expect 0 '^121$' gcc/app
ccache --zero-stats >/dev/null
quietly cmake --build gcc --clean-first
expect 0 '^121$' gcc/app
expect 0 $'^cache_miss\t0$' ccache --print-stats

export PATH=$prefix/bin:$PATH
mkdir plain
cp 'my project'/{app.cpp,index.hpp} plain
printf 'cmake_minimum_required(VERSION 3.20)\nproject(app CXX)\nadd_executable(app app.cpp)\n' >plain/CMakeLists.txt
CXX=spoke++ quietly cmake -S plain -B plain/build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
quietly cmake --build plain/build
expect 0 '^121$' plain/build/app
expect 0 '0 errors' clangd-22 --check=plain/app.cpp --compile-commands-dir=plain/build --check-lines=1

cd plain
ccache --zero-stats >/dev/null
for _ in 1 2; do ccache spoke++ -MD -c app.cpp; done
expect 0 $'^(direct|preprocessed)_cache_hit\t1$' ccache --print-stats
expect 0 'index.hpp' cat app.d

export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
eval "g++ app.o '../my project/other.cpp' $(pkg-config --cflags --libs spoke) -o linked"
expect 0 '^121$' ./linked
eval "clang++-22 app.cpp $(pkg-config --cflags --libs spoke-clang) -o direct"
expect 0 '^121$' ./direct
