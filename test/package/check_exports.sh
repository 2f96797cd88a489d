#!/usr/bin/env bash
# check_exports.sh NM LIBRARY LIST...: the library's global symbols are exactly those listed.
# Programs link against these names, so the lists may only grow.
set -euo pipefail
export LC_ALL=C
table=--dynamic
[[ $2 == *.a ]] && table=--extern-only

# The classes of sundials::cuda are all inline, so which of their tables exist is up to the
# optimiser, and no program depends on them. Nor does any depend on the names that only Gnomon's
# other libraries call.
"$1" "$table" --defined-only --demangle "$2" | sed -nE 's/^[0-9a-f]+ . //p' |
  grep -vE '^(vtable|typeinfo|typeinfo name) for sundials::cuda::|^gnomon_internal_' | sort -u |
  diff <(sort "${@:3}") -
