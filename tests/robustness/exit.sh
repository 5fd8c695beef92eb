#!/usr/bin/env bash
# A program may exit with work in flight from any thread, whether or not the driver is still compiling.
# usage: exit.sh STRESS_PROGRAM
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for way in return exit-in-thread exit-in-bystander exit-in-task; do
  for cache in cold warm; do
    SPOKE_CACHE_DIR=$work/$way POCL_CACHE_DIR=$work/pocl-$way timeout 100 "$1" $way ||
      { echo "FAILED: $way with a $cache cache ended with status $?" && exit 1; }
  done
done
