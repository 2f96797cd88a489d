#!/usr/bin/env bash
# check_ranks.sh PROGRAM MPIEXEC...: the reacting flow passes its own check, and prints and draws the
# same on one rank of the host backend as on two and three of this backend, deferred or not. The last
# word of the launcher is its option for the count.
set -euo pipefail
program=$1 launcher=("${@:2}")
# shellcheck source=test/examples/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

solve_on() { # RANKS
  succeeds "${launcher[@]}" "$1" "$program" 5 0.005 "$scratch/picture"
  ran_on_backend "$scratch/output"
  grep -v '^Running on' "$scratch/output" | cat - "$scratch/picture" >"$scratch/on-$1"
}

GNOMON_DEFER=0 solve_on 2
GNOMON_DEFER=1 solve_on 3
GNOMON_BACKEND=host solve_on 1
cmp "$scratch"/on-{1,2}
cmp "$scratch"/on-{1,3}
refuses 1 "usage:" "${launcher[@]}" 1 "$program" many
