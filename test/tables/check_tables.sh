#!/usr/bin/env bash
# Checks that an opcode table does not compile once a row has lost a trait, or a kind its row.
# Usage: check_tables.sh SOURCE_ROOT COMPILER 'INCLUDE_DIRECTORY;...'
set -euo pipefail

root=$1
compiler=$2
IFS=";" read -ra includes <<<"$3"
tables=nvector/cuda/ir
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/$tables"

# Compiles the tables after applying the sed command $1 to them.
compiles_after() {
  cp "$root/src/$tables"/*.h "$scratch/$tables"
  sed -i -E "$1" "$scratch/$tables"/*.h
  "$compiler" -I"$scratch" "${includes[@]/#/-I}" -Werror=switch -fsyntax-only -x c - \
    <<<"#include \"$tables/reduce_formulas.h\""
}

compiles_after ''
for edit in '/X\(GN_ABS,/s/GN_READS_X,//' '/X\(GN_MIN,/s/GN_MINIMUM,//' \
  '/X\(GN_MINIMUM,/s/SUN_BIG_REAL,//' '/X\(GNOMON_MIN,/d'; do
  if compiles_after "$edit" 2>/dev/null; then
    echo "The tables still compile after $edit"
    exit 1
  fi
done
