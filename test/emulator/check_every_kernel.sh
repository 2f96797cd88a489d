#!/usr/bin/env bash
# check_every_kernel.sh PROGRAM SUITE: the suite of this emulated test program launches every kernel
# that the library has.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
GNOMON_EMULATOR_LAUNCHES=$scratch/launches "$@"

nm --demangle --radix=d --defined-only "$1" >"$scratch/symbols"
origin=$(awk '$3 == "emulator_state" { print $1 + 0 }' "$scratch/symbols")
kernel='^[0-9]+ t (void )?gn::\(anonymous namespace\)::[a-z_]+_kernel(<.*>)?\([^{]*\)$'

kernels=0 missed=0
while read -r address _ name; do
  kernels=$((kernels + 1))
  grep -qx -- $((10#$address - origin)) "$scratch/launches" && continue
  echo "never launched: $name"
  missed=$((missed + 1))
done < <(grep -E "$kernel" "$scratch/symbols")

echo "$((kernels - missed)) of $kernels kernels were launched"
((kernels > 0 && missed == 0))
