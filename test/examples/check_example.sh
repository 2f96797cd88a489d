#!/usr/bin/env bash
# check_example.sh PROGRAM: the main example passes its own check on $GNOMON_BACKEND, and prints the
# same digits and draws the same picture as on the host backend, deferred or not.
set -euo pipefail
program=$1
# shellcheck source=test/examples/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

run() { # NAME, with the backend in the environment
  mkdir "$scratch/$1"
  (cd "$scratch/$1" && "$program" --grid 40 --end 60 --picture field >output 2>&1)
}

if ! run tested; then
  skip_or_fail "$scratch/tested/output"
fi
GNOMON_BACKEND=host OMP_NUM_THREADS=1 run reference
GNOMON_BACKEND=host GNOMON_DEFER=0 run eager
cat "$scratch/tested/output"

ran_on_backend "$scratch/tested/output"
grep -q PASSED "$scratch/tested/output"
diff --ignore-matching-lines='^Running on' "$scratch"/{tested,reference}/output
grep -q '^Kernel fusion is on' "$scratch/tested/output"
diff <(grep mean "$scratch/tested/output") <(grep mean "$scratch/eager/output")
test -s "$scratch/tested/field"
cmp "$scratch"/{tested,reference}/field

for bad in '--grid 3' '--grid 4.5' '--grid x' '--end -1' '--picture' '--colour red'; do
  # shellcheck disable=SC2086 # an option and its value
  refuses 2 usage: "$program" $bad
done
