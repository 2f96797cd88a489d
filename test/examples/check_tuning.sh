#!/usr/bin/env bash
# check_tuning.sh PROGRAM: the tuning example passes its own check, and its counts show the choices
# at work, whatever GNOMON_DEFER says. Nothing is asked of its times.
set -euo pipefail
program=$1
# shellcheck source=test/examples/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

launches() { # CHOICE
  awk -v choice="$1" 'index($0, choice) == 1 { print $(NF - 5) }' "$scratch/output"
}

GNOMON_DEFER=1 succeeds "$program"
echo "These times are not measurements: the device of a test may be emulated."
ran_on_backend "$scratch/output"
test "$(launches 'kernel fusion')" -lt "$(launches defaults)"
test "$(launches defaults)" -lt "$(launches 'fused operations off')"

for bad in 0 -5 1.5 x '' 99999999999999999999; do refuses 2 usage: "$program" "$bad"; done
