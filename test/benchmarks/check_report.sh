#!/usr/bin/env bash
# check_report.sh FOLDER: the GPU report's verdict, in a bundle whose programs are stand-ins.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$1"/{report,plot,sweeps,targets,results.py} "$scratch"
cd "$scratch"
touch commit toolkit
stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }
for program in operations solves scatter blocks host_cost compute-sanitizer; do stand_in $program true; done
export PATH=$scratch:$PATH

# expect STATUS TEXT...: a new report ends with that status, and has each text.
expect() {
  local status=0 text
  rm -rf out
  ./report --output out --seconds 20 || status=$?
  cat out/report.md
  [[ $status == "$1" ]]
  for text in "${@:2}"; do grep -qF -- "$text" out/report.md; done
}

echo 'gpu.good true' >tests.txt
expect 0 '| Verdict | Every check passed' 'benchmarks/targets can make it'

stand_in solves 'echo "skipped: cvode at length 5: not enough memory on the card" >&2'
expect 0 '| Verdict | **Incomplete' '| cvode at length 5 | skipped: not enough memory on the card |'

printf 'gpu.hangs sleep 60\ngpu.good true\n' >tests.txt
expect 1 '| Verdict | **Incomplete' '| gpu.hangs | unfinished' '| gpu.good | passed |'

echo 'gpu.bad false' >tests.txt
expect 1 '| Verdict | **FAILED'
