#!/usr/bin/env bash
# check_sweeps.sh FOLDER: the sweeps script compares made-up rows as worked out by hand.
set -euo pipefail
table=$("$PYTHON" "$1/sweeps" /dev/stdin <<'ROWS'
processor,case,length,contender,median_s,low_s,high_s,least_bytes,in_cache
gpu,cvode,1000,gnomon,2,2,2,0,yes
gpu,cvode,1000,gnomon-deferred,1,1,1,0,yes
gpu,cvode,1000,GN_A:0,2,2,2,0,yes
gpu,cvode,1000,GN_A:0-deferred,4,4,4,0,yes
gpu,cvode,9000,gnomon-deferred,4,4,4,0,yes
gpu,cvode,9000,GN_A:0-deferred,1,1,1,0,yes
gpu,lu_setup_13,1000,gnomon,4,4,4,0,yes
gpu,lu_setup_13,1000,GN_LU_B:16,4,4,4,0,yes
gpu,lu_setup_13,9000,gnomon,4,4,4,0,yes
gpu,lu_setup_13,9000,GN_LU_B:16,1,1,1,0,yes
ROWS
)
echo "$table"
grep -qxF '| 1000 | 2.00 | the default |' <<<"$table"
grep -qxF '| 9000 | 0.25 | GN_A:0 |' <<<"$table"
grep -qxF '| Rows of a block | GN_LU_B:16 | Fastest |' <<<"$table"
grep -qxF '| 13 | 0.50 | GN_LU_B:16 |' <<<"$table"
