#!/usr/bin/env bash
# The heat solver's field is the same on 1, 2 and 4 ranks, and one rank's failure ends the job with its message.
# usage: mpi.sh MPIRUN TEST_PROGRAM HEAT_PROGRAM
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=../cli/expect.sh
source "$(dirname "$0")/../cli/expect.sh"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_plm=isolated OMPI_MCA_odls_base_sigkill_timeout=0
mpirun=(timeout 200 "$1" -n)

for ranks in 1 2 4; do
  expect 0 'all is well' "${mpirun[@]}" $ranks "$2"
  expect 0 "on $ranks ranks.*correct" "${mpirun[@]}" $ranks "$3" 203 150
  grep '^field' "$work/output" >>"$work/fields"
done
expect 0 '^ *3 field' uniq -c "$work/fields"

expect 1 'rank 1 of 2 failed: the input is missing' "${mpirun[@]}" 2 "$2" throw
expect 3 'rank 1 of 2 failed: it returned 3' "${mpirun[@]}" 2 "$2" return
expect 1 'rank 1 of 2 failed' "${mpirun[@]}" 2 "$2" kernel
expect 1 'to is 99, but there are 2 ranks' "${mpirun[@]}" 2 "$2" peer
expect 1 'field is null' "${mpirun[@]}" 2 "$2" null
expect 1 'receive has 24 bytes, but rank 1 sent 8' "${mpirun[@]}" 2 "$2" short
