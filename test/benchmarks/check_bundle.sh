#!/usr/bin/env bash
# Packs the GPU report's bundle, and checks all that can be checked without a GPU: that after a move
# its programs find their libraries in it and run, and that it says so if there is no card.
# Its arguments are build options of scripts/gpu-report.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$(dirname "${BASH_SOURCE[0]}")/../../scripts/gpu-report" --pack "$scratch/bundle.tar.gz" "$@"
cd "$scratch"
tar xf bundle.tar.gz

status=0
CUDA_VISIBLE_DEVICES="" gnomon-report/run 2>errors || status=$?
[[ $status == 2 ]] && grep 'cannot use a GPU' errors || exit 1

cd ./gnomon-report
# A test that names a file by its path on this machine would pass here and fail on another.
if grep -F ' /' tests.txt; then exit 1; fi
export LD_LIBRARY_PATH=$PWD/lib GNOMON_BACKEND=host
if ldd gnomon_*tests solves | grep -E 'sundials|cudart' | grep -vF "$PWD/lib/"; then exit 1; fi
if ldd gnomon_*tests | grep -E 'cusparse|cusolver'; then exit 1; fi
grep '^gpu\.sparse_names ' tests.txt
grep -E '^gpu\.(solvers|sparse_names|example.*) .' tests.txt >chosen
while read -r -a words; do
  echo "${words[0]}, on the host backend"
  words=("${words[@]/#@/"$PWD"}")
  "${words[@]:1}" >log 2>&1 </dev/null || { cat log; exit 1; }
done <chosen
for program in solves round_trip; do ./$program --lengths 100 --rounds 1 --sample-ms 0 >/dev/null; done
