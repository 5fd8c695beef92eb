# shellcheck shell=bash
# Shared by the tests of the spoke command.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect STATUS PATTERN COMMAND... fails unless the command exits with that status and prints a line that matches.
expect() {
  local want=$1 pattern=$2 status=0
  shift 2
  "$@" >"$work/output" 2>&1 || status=$?
  if [[ $status != "$want" ]] || ! grep -Eq -- "$pattern" "$work/output"; then
    echo "FAILED: wanted status $want and /$pattern/ from: $*"
    echo "got status $status and:"
    cat "$work/output"
    exit 1
  fi
}

# expect_not PATTERN fails if the last command printed a line that matches.
expect_not() {
  if grep -E -- "$1" "$work/output"; then
    echo "FAILED: /$1/ should not have been printed"
    exit 1
  fi
}
