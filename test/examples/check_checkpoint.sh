#!/usr/bin/env bash
# check_checkpoint.sh PROGRAM: a solve resumes to the bit, deferred or not and on the host backend
# too, and a file that is missing or damaged is refused by name.
set -euo pipefail
program=$1
# shellcheck source=test/examples/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

cd "$scratch"

GNOMON_DEFER=0 succeeds "$program" save state
ran_on_backend output
GNOMON_DEFER=1 succeeds "$program" save deferred
cmp state deferred
GNOMON_DEFER=0 succeeds "$program" resume state
GNOMON_DEFER=1 succeeds "$program" resume state
GNOMON_BACKEND=host succeeds "$program" resume state

refuses 2 usage: "$program"
refuses 2 usage: "$program" load state
refuses 1 'missing: No such file' "$program" resume missing
refuses 1 'missing/state: No such file' "$program" save missing/state
for bytes in 0 20 -1; do
  head --bytes="$bytes" state >short
  refuses 1 'short: the checkpoint is cut short' "$program" resume short
done

# The header has 8 bytes each of signature, length, size and time.
refuses_overwritten() { # OFFSET BYTES MESSAGE
  cp state damaged
  printf %b "$2" | dd of=damaged bs=1 seek="$1" conv=notrunc status=none
  refuses 1 "$3" "$program" resume damaged
}
refuses_overwritten 0 x 'damaged: not a checkpoint'
refuses_overwritten 8 x 'damaged: the checkpoint has another length'
refuses_overwritten 30 '\xff\xff' 'is outside the solve'
# A change far below the allowed error must fail the comparison of bits, and a NaN the other check.
refuses_overwritten 33 xx 'without a stop: FAILED'
refuses_overwritten 38 '\xff\xff' 'in y: FAILED'
