# shellcheck shell=bash
# Shared by the tests of installing, which take the source folder and the build folder.
# shellcheck source-path=SCRIPTDIR source=../cli/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/expect.sh"
source=$1
export build=$2
unset LD_LIBRARY_PATH CXX CXXFLAGS
cd "$work" || exit 1

# quietly COMMAND... shows the output only if it fails.
quietly() {
  "$@" >"$work/log" 2>&1 || { cat "$work/log" && echo "FAILED: $*" && exit 1; }
}

# snippet PAGE LANGUAGE PATTERN prints the first block of code that holds the pattern.
snippet() {
  awk -v fence="\`\`\`$2" -v pattern="$3" '
    /^```/ { if (inside && block ~ pattern) { printf "%s", block; exit } inside = $0 == fence; block = ""; next }
    inside { block = block $0 "\n" }' "$source/$1"
}

# A project as the docs give it. app.cpp is the README's program, and only g++ can compile other.cpp.
# write_project FOLDER PATTERN
write_project() {
  mkdir -p "$1"
  snippet docs/installing.md cmake "$2" >"$1/CMakeLists.txt"
  snippet README.md cpp main >"$1/app.cpp"
  printf '#include <sycl/sycl.hpp>\n#if defined(__clang__) && !defined(ALL_CLANG)\n#error\n#endif\nsycl::range<1> other(1);\n' >"$1/other.cpp"
}
