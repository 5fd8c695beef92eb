#!/usr/bin/env bash
# usage: tuner.sh TEST_PROGRAM
set -euo pipefail
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
export SPOKE_CACHE_DIR=$work/cache
unset SPOKE_TUNE

SPOKE_TRACE=$work/trace "$1" --test-case='first run'
SPOKE_TRACE=$work/trace "$1" --test-case='later run'
"$SPOKE_CLI" inspect "$1" --kernel product | tee "$work/report"
grep -q 'may merge *yes' "$work/report"
grep -E 'last run +up to \{256, 256\} on ' "$work/report" | grep -qv 'still on trial'
SPOKE_TRACE=$work/trace "$1" --test-case='unaligned run'

if SPOKE_TUNE=fastest "$1" --test-case='many launches' >"$work/refusal" 2>&1; then exit 1; fi
grep -q "SPOKE_TUNE has 'fastest'" "$work/refusal"
