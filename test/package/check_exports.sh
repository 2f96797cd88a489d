#!/usr/bin/env bash
# check_exports.sh NM LIBRARY LIST: the library's C symbols are exactly those listed.
# Programs link against these names, so the list may only grow.
set -euo pipefail
"$1" --dynamic --defined-only "$2" | awk '$3 !~ /^_/ { print $3 }' | LC_ALL=C sort | diff "$3" -
