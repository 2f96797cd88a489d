#!/usr/bin/env bash
# check_targets.sh FOLDER: the targets script judges made-up rows as worked out by hand.
set -euo pipefail
table=$("$PYTHON" "$1/targets" /dev/stdin <<'ROWS'
processor,case,length,contender,median_s,low_s,high_s,least_bytes,in_cache
gpu,dot,100000000,gnomon,1.0,0.99,1.01,200,no
gpu,dot,100000000,copy,1.0,0.99,1.01,200,no
gpu,min,100000000,gnomon,1.0,0.99,1.01,100,no
gpu,min,100000000,copy,1.0,0.99,1.01,200,no
gpu,min,100000000,cub,0.98,0.9,1.1,100,no
ROWS
)
echo "$table"
grep -qF 'at 1e8 | 0.95 | 1 | 0 | 1 | 0.50, min at 100000000 |' <<<"$table"
grep -qF 'cuBLAS and CUB, at 1e8 | 1.00 | 0 | 1 | 0 | 0.98' <<<"$table"
grep -qF "at 1e3 to 1e5 | 2.00 | not measured" <<<"$table"
grep -qxF 'Of 13 targets: 0 met, 1 within noise, 1 missed, 11 not judged.' <<<"$table"

# The target of 3 times is judged on Gnomon's GMRES.
"$PYTHON" "$1/targets" /dev/stdin <<'ROWS' | grep -F 'low-sync GMRES | 3.00 | 1 | 0 | 0 | 4.00, cvode'
processor,case,length,contender,median_s,low_s,high_s,least_bytes,in_cache
gpu,cvode,10000,gnomon-deferred,2,2,2,8,no
gpu,cvode,10000,gnomon-low-sync,1,1,1,8,no
gpu,cvode,10000,sundials,4,4,4,8,no
ROWS

"$PYTHON" "$1/targets" --processor gpu /dev/null | grep -F '0 missed, 13 not judged.'

refusal=$("$PYTHON" "$1/targets" /dev/stdin <<<$'a,b\n1,2' 2>&1) && exit 1
grep -F 'holds no benchmark results' <<<"$refusal"
