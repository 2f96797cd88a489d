#!/usr/bin/env bash
# check_answer.sh PROGRAM: an example passes its own check, and prints the same with kernel fusion.
set -euo pipefail
program=$1
# shellcheck source=test/examples/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

GNOMON_DEFER=0 succeeds "$program"
mv "$scratch/output" "$scratch/eager"
GNOMON_DEFER=1 succeeds "$program"
diff "$scratch"/{eager,output}
# The first program has no room to say where it runs.
[[ $program == *first_program ]] || ran_on_backend "$scratch/output"
