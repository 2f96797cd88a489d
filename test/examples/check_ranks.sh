#!/usr/bin/env bash
# check_ranks.sh PROGRAM MPIEXEC...: the MPI example passes its own check, and prints the same sum on
# one rank and on five, deferred or not. The last word of the launcher is its option for the count.
set -euo pipefail
program=$1
# shellcheck source=test/examples/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

GNOMON_DEFER=0 succeeds "${@:2}" 1 "$program"
grep 'total heat' "$scratch/output" >"$scratch/alone"
GNOMON_DEFER=1 succeeds "${@:2}" 5 "$program"
grep 'total heat' "$scratch/output" | diff "$scratch/alone" -
ran_on_backend "$scratch/output"
