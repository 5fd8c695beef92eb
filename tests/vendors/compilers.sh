# shellcheck shell=bash disable=SC2034,SC2154
# How each GPU's compiler is found and run. The variables are those of the script `compile`.
drivers=${SPOKE_DRIVERS_DIR:-${XDG_DATA_HOME:-$HOME/.local/share}/spoke/drivers}

fail() {
  echo "compile: $*" >&2
  exit 1
}

# find_root FOLDER PACKAGE FILE sets `root` to where the Debian package is unpacked, or to nothing if it is installed.
find_root() {
  for root in "$drivers/$1" ""; do [[ -e $root/$3 ]] && return; done
  echo "skipped: $2 is not installed (.ci/run unpacks it)"
  [[ -n ${SPOKE_REQUIRE_DRIVERS:-} ]] && exit 1
  exit 77
}

# Sets `vendor`; `lacks`, a pattern for what kernels may be left out for; and `incomplete`, if a last stage is missing.
choose_compiler() {
  incomplete=
  case $gpu in
    tgllp | dg2)
      vendor=intel-laptop lacks='double|sub-groups of (4|64)\b'
      find_root ocloc intel-opencl-icd usr/bin/ocloc
      ;;
    gfx90a | gfx1030)
      vendor=amd lacks='sub-groups of (4|8|16)\b'
      find_root rocm-device-libs rocm-device-libs usr/lib/x86_64-linux-gnu/amdgcn/bitcode/opencl.bc
      ;;
    sm_80)
      vendor=nvidia lacks='sub-groups of (4|8|16|64)\b'
      find_root libclc-22 libclc-22 usr/lib/clc/nvptx64--nvidiacl.bc
      ptxas=$(PATH=$PATH:/usr/local/cuda/bin command -v ptxas) || true
      libdevice=$(dirname "$(realpath -m "${ptxas:-.}")")/../nvvm/libdevice/libdevice.10.bc
      [[ -f $libdevice ]] || libdevice=/usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc
      [[ -n $ptxas && -f $libdevice ]] || incomplete="ptxas, as NVIDIA's toolkit is not installed"
      ;;
    *) fail "no GPU is named '$gpu'" ;;
  esac
}

# compile_kernel FILE OPTIONS
compile_kernel() {
  local options
  read -ra options <<<"$2"
  "compile_for_${vendor%-*}" "$1" "${options[@]}"
}

compile_for_intel() {
  rm -f "$work/out"
  LD_LIBRARY_PATH=$root/usr/lib/x86_64-linux-gnu "$root/usr/bin/ocloc" compile -q -spirv_input -file "$1" \
    -device "$gpu" -options "${*:2}" -out_dir "$work" -output out -output_no_suffix && [[ -s $work/out ]]
}

symbols_of() { llvm-nm-22 --format=just-symbols "$@" | sed -E 's/U3AS0//g; s/S[0-9]_/S_/g'; }

compile_for_amd() {
  local libraries=$root/usr/lib/x86_64-linux-gnu/amdgcn/bitcode
  clang-22 -x cl --target=amdgcn-amd-amdhsa -mcpu="$gpu" -mcode-object-version=5 -O2 -c "$@" -o "$work/out.o" \
    --rocm-device-lib-path="$libraries" || return
  # Debian's libraries are older than Clang 22, which mangles generic pointers otherwise and links one file fewer.
  [[ -f $work/offered ]] || symbols_of --defined-only "$libraries"/{opencl,oclc_daz_opt_off}.bc >"$work/offered"
  ! symbols_of --undefined-only "$work/out.o" | grep -vxFf "$work/offered"
}

compile_for_nvidia() {
  local libraries=(-Xclang -mlink-builtin-bitcode -Xclang "$root/usr/lib/clc/nvptx64--nvidiacl.bc")
  [[ -n $incomplete ]] || libraries+=(-Xclang -mlink-builtin-bitcode -Xclang "$libdevice")
  clang-22 -x cl --target=nvptx64-unknown-nvidiacl -march="$gpu" -O2 -S -include "$here/nvptx_supplement.cl" \
    "${libraries[@]}" "$@" -o "$work/out.ptx" || return
  [[ -n $incomplete ]] || "$ptxas" -arch="$gpu" "$work/out.ptx" -o "$work/out.cubin"
}
