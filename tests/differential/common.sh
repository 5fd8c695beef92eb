# shellcheck shell=bash
# What the scripts `run` and `shrink` share: building generated kernels outside CMake, and running them.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(realpath -m "${SPOKE_BUILD_DIR:-$root/build}")
export SPOKE_BUILD_DIR=$build
tools=$build/tests/differential
work=$build/differential

# Prints the comment at the top of the calling script, and exits.
usage() {
  sed -n '2,/^[^#]/s/^# \?//p' "$0" >&2
  exit 2
}

prepare() {
  if [[ ! -f $build/CMakeCache.txt ]]; then
    echo "$build is not a build folder: run ./dev build first" >&2
    exit 2
  fi
  mkdir -p "$work"
  cmake --build "$build" --target differential_generator differential_harness spoke_driver spoke_plugin spoke_strict \
    >"$work/build.log" || { cat "$work/build.log" >&2; exit 2; }
}

# compile PROGRAM FLAGS FIRST COUNT [GENERATOR_OPTION...] leaves PROGRAM, PROGRAM.cpp and the messages in PROGRAM.log.
compile() {
  local program=$1 arguments
  read -ra arguments <<<"$2"
  "$tools/differential_generator" "$3" "$4" "$program.cpp" "${@:5}" || exit 2
  "$build/bin/spoke++" -std=c++20 -ffp-contract=off "${arguments[@]}" -I"$root" "$program.cpp" \
    "$tools/libdifferential_harness.a" -o "$program" >"$program.log" 2>&1
}

# execute PROGRAM DRIVER/ROUTE. No kernel is seen twice, so the user's caches are kept out of it.
execute() {
  local status=0
  SPOKE_CACHE_DIR=$1.cache POCL_CACHE_DIR=$1.cache/pocl \
    "$root/tests/support/on_driver" "${2%/*}" "${2#*/}" "$1" 2>&1 || status=$?
  rm -rf "$1.cache"
  return $status
}
