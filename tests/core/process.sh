#!/usr/bin/env bash
# Checks the program cache, the trace and exiting, each across whole runs of a program.
# usage: process.sh PROGRAM
set -euo pipefail
program=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SPOKE_CACHE_DIR=$work/cache SPOKE_TRACE=$work/trace.json

fail() {
  echo "FAILED: $1"
  exit 1
}
traced() { grep -q "\"name\":\"$1\"" "$SPOKE_TRACE"; }

# With the driver's own cache cold too, it is still compiling when main returns.
[[ $(POCL_CACHE_DIR=$work/pocl timeout 120 "$program" exit) == "the last task ran" ]] || fail "exit with work in flight"
traced build || fail "a cold cache builds"
if traced "probe"; then fail "a kernel without sub-groups needs no probe"; fi

"$program" run
if traced build || ! traced "load from cache"; then fail "a warm cache does not build"; fi

truncate -s -1 "$SPOKE_CACHE_DIR"/*
"$program" run
traced build || fail "a damaged entry is rebuilt"

env -u HOME -u XDG_CACHE_HOME -u SPOKE_CACHE_DIR POCL_CACHE_DIR="$work/pocl" "$program" run || fail "running with no home"

output=$(timeout 120 "$program" exit-blocked) || fail "exit with a blocked host task"
[[ -z $output ]] || fail "work behind a blocked host task is dropped at exit"

"$program" move
moved=$(sed -n 's/.*"move buffer".*"detail":"\([0-9]*\) bytes.*/\1/p' "$SPOKE_TRACE" | xargs)
[[ $moved == "400 40 400 40" ]] || fail "only what is needed is moved, but these were: $moved"
