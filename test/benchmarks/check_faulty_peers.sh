#!/usr/bin/env bash
# check_faulty_peers.sh NAME PROGRAM OPTION...: in a benchmark with the peers of faulty_peers.c, a
# peer that goes wrong is named and gets no time, and Gnomon keeps every row.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
program=("${@:2}")

# expect CASES ROWS PEERS NOTE...
expect() {
  local note
  "${program[@]}" --cases "$1" --csv results.csv >tables 2>errors || { cat errors; exit 1; }
  cat tables errors
  [[ $(grep -c ',gnomon,' results.csv) == "$2" ]]
  if grep -E ",($3)," results.csv; then exit 1; fi
  grep -qE '^\| 3000 \|.* \*\*(failed|wrong)\*\* \|' tables
  for note in "${@:4}"; do grep -qxF "skipped: $note" errors; done
}

case $1 in
blocks)
  expect . 28 faulty 'faulty in lu_setup_3 at length 100: failed' \
    'faulty in lu_solve_10 at length 3000: failed' 'faulty in lu_solve_22 at length 100: wrong'
  ;;
solves) expect '^(cvode|ida)$' 4 serial 'serial in cvode at length 100: failed' ;;
operations)
  expect '^(dot|max_norm)$' 4 'refusing|idle|limit' 'refusing in dot at length 100: failed' \
    'idle in dot at length 100: wrong' 'limit in max_norm at length 3000: failed'
  status=0
  timeout 60 "${program[@]}" --cases '^min$' --hang-seconds 1 || status=$?
  [[ $(kill -l "$status") == ALRM ]]
  ;;
*) exit 2 ;;
esac
