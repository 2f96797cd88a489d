#!/usr/bin/env bash
# check_output.sh FOLDER PROGRAM OPTION...: a benchmark writes tables and CSV rows that can be drawn,
# and refuses bad options. FOLDER holds the plot script.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"${@:2}" --csv "$scratch/results.csv" >"$scratch/tables"
grep -q '^| 3000 |.*s ±' "$scratch/tables"
awk -F, 'NF != 9 || (NR > 1 && !($5 > 0 && $6 <= $5 && $5 <= $7)) { bad = 1 } END { exit bad || NR < 3 }' \
  "$scratch/results.csv"

for bad in '--lengths 0' '--lengths 1e3,' '--rounds 2.5' '--cases (' '--library x' '--colour' 'word'; do
  status=0
  # shellcheck disable=SC2086 # an option and its value
  "$2" $bad >/dev/null 2>&1 || status=$?
  [[ $status == 2 ]] || { echo "$bad gave status $status"; exit 1; }
done

"$PYTHON" -c 'import matplotlib' || { echo "skipped: there is no Matplotlib for the plot"; exit 77; }
"$PYTHON" "$1/plot" "$scratch/plot.svg" "$scratch/results.csv"
grep -q 'ns per element' "$scratch/plot.svg"
