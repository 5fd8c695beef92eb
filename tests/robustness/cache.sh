#!/usr/bin/env bash
# Whatever happens to the cache or the home, a program gives the same result.
# usage: cache.sh PROGRAM WRITE_FAULTS_LIBRARY
# shellcheck disable=SC2016
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../cli/expect.sh
source "$(dirname "$0")/../cli/expect.sh"
program=$1 faults=$2${LD_PRELOAD:+:$LD_PRELOAD}
right='^60000 of 60000 values correct$'
export SPOKE_CACHE_DIR=$work/cache SPOKE_TRACE=$work/trace.json TMPDIR=$work

builds() { expect 0 "$right" "$program" && expect 0 build grep '"name":"build"' "$SPOKE_TRACE"; }
loads() { expect 0 "$right" "$program" && expect 1 '^0$' grep -c '"name":"build"' "$SPOKE_TRACE"; }

# Eight at once, with the driver's own cache cold too.
processes=()
for process in {1..8}; do
  POCL_CACHE_DIR=$work/pocl SPOKE_TRACE='' "$program" >"$work/$process.txt" 2>&1 &
  processes+=($!)
done
for process in {1..8}; do
  wait "${processes[process - 1]}" || { cat "$work/$process.txt" && exit 1; }
  expect 0 "$right" cat "$work/$process.txt"
done
loads
expect 0 '^700$' stat -c %a "$SPOKE_CACHE_DIR"
expect 0 '^ *600$' sh -c "stat -c %a '$SPOKE_CACHE_DIR'/* | sort -u | xargs"

truncate -s 100 "$SPOKE_CACHE_DIR"/*
builds
for entry in "$SPOKE_CACHE_DIR"/*; do
  printf 'scrambled' | dd of="$entry" bs=1 seek=$(($(stat -c %s "$entry") / 2)) conv=notrunc status=none
done
builds
loads

chmod o+w "$SPOKE_CACHE_DIR"/*
builds
for mode in 777 1777 770; do
  chmod $mode "$SPOKE_CACHE_DIR"
  expect 0 'not using the cache.*other users can write' "$program"
  builds
  expect 1 'other users can write' "$SPOKE_CLI" cache
done
chmod 700 "$SPOKE_CACHE_DIR"
loads

rm -r "$SPOKE_CACHE_DIR"
expect 0 "$right" env LD_PRELOAD="$faults" WRITE_FAULT=full "$program"
expect 0 '^entries +0$' "$SPOKE_CLI" cache
expect 0 '^status 137$' sh -c 'env "$@"; echo status $?' - LD_PRELOAD="$faults" WRITE_FAULT=kill "$program"
builds
loads

echo mine >"$SPOKE_CACHE_DIR/notes.txt"
expect 0 '^true$' sh -c '"$0" cache --json | jq ".entries > 0 and .bytes > 0 and .usable"' "$SPOKE_CLI"
expect 0 '^Removed [1-9]' "$SPOKE_CLI" cache clear
expect 0 '^ *notes.txt$' sh -c "ls '$SPOKE_CACHE_DIR' | xargs"

# Not even root can write in /proc.
unset SPOKE_CACHE_DIR XDG_CACHE_HOME POCL_CACHE_DIR
for home in HOME=/proc HOME=/proc/missing HOME=/dev/null '-u HOME'; do
  # shellcheck disable=SC2086
  expect 0 "$right" env $home "$program"
done
