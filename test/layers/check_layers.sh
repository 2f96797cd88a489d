#!/usr/bin/env bash
# check_layers.sh SRC: every file under SRC includes only from its own folder or from a lower layer.
set -euo pipefail
CDPATH='' cd "$1"

# Folders that share a layer may not include from each other.
declare -A layer=(
  [common]=0
  [runtime]=1
  [sunmemory]=2
  [nvector/cuda/ir]=2
  [nvector/cuda/device/kernels]=3
  [nvector/cuda/host]=3
  [nvector/cuda/device]=4
  [nvector/cuda/context]=5
  [nvector/cuda]=6
  [nvector/cuda/gmres]=7
  [nvector/mpi]=7
  [sunmatrix]=7
  [sunmatrix/dense]=8
  [sunmatrix/sparse]=8
  [sunmatrix/jacobian]=9
  [sunlinsol/lu]=9
  [sunlinsol/preconditioned]=10
  [sunlinsol/sparse_lu]=10
  [compat]=11
)

status=0
complain() { echo "$*"; status=1; }

includes=0
while IFS=: read -r file header; do
  # A header that is not under SRC belongs to the system or is one of the public headers.
  [[ -f ${header:1} || $header == \"* ]] || continue
  header=${header:1}
  includes=$((includes + 1))
  from=$(dirname "$file") to=$(dirname "$header")
  if [[ ! -v layer[$from] ]]; then
    complain "$file: its folder has no layer; give it one in $0"
  elif [[ ! -v layer[$to] ]]; then
    complain "$file includes $header, which is not a path from src/ to a folder with a layer"
  elif [[ $from != "$to" ]] && ((${layer[$to]} >= ${layer[$from]})); then
    complain "$file (layer ${layer[$from]}) includes $header (layer ${layer[$to]})"
  fi
done < <(grep -rHoP '^\s*#\s*include\s*\K["<][^">]+' -- *)
((includes > 0)) || complain "found no includes under $1"
exit "$status"
