#!/usr/bin/env bash
# A g++ project fetches Spoke from a git URL and builds it.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "$0")/common.sh"

git init --quiet --initial-branch=main origin
cp -r "$source"/{CMakeLists.txt,frontend,runtime,spirv} origin
git -C origin add .
git -C origin -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet --message Spoke

write_project project FetchContent
quietly cmake -S project -B project/build -DSPOKE_URL="file://$work/origin" -DCMAKE_CXX_COMPILER=g++ -DSPOKE_OPTIMISE=OFF
quietly cmake --build project/build --parallel "$(nproc)"
expect 0 '^144$' project/build/app
