#!/usr/bin/env bash
# The docs' table is the code's, and the tests use each instruction in it.
# usage: support_table.sh BUILD_FOLDER
# shellcheck disable=SC2016 # The backquotes are Markdown's.
set -euo pipefail
cd "$(dirname "$0")/../.."
runtime/cuda/support_table "$1" | diff docs/cuda-support.md -

# The tests put a video instruction's number of lanes after its name.
grep -oP '^\| [\w ]+ \| `\K(v\w+(?=[24]`)|\w+)' docs/cuda-support.md | while read -r name; do
  grep -qw -- "$name" tests/ptx/*.cpp || { echo "no test uses $name" && exit 1; }
done
