#!/usr/bin/env bash
# check_report.sh FOLDER: the GPU report's verdict, in a bundle whose programs are stand-ins.
# shellcheck disable=SC2016 # the stand-ins expand their own variables
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$1"/{report,sweeps,targets,results.py} "$scratch"
cd "$scratch"
touch commit toolkit
echo 'import sys; open(sys.argv[1], "w")' >plot
stand_in() { printf '#!/usr/bin/env bash\n%s\n' "$2" >"$1" && chmod +x "$1"; }
stand_in python3 "exec '$PYTHON' \"\$@\""
stand_in compute-sanitizer 'echo "sanitized ${*: -2}"'
export PATH=$scratch:$PATH

# Rows that meet every target. A stand-in writes those that --without leaves.
for length in 10000 10000000 100000000; do
  for name in dot dot_multi cvode fused_axpy_dot lu_solve_3; do
    for time in gnomon{,-deferred,-low-sync,-binned,-binned-deferred}=1 {copy,cub,cublas,launch+wait,sundials,sundials-fused}=99; do
      echo "gpu,$name,$length,${time%=*},${time#*=},${time#*=},${time#*=},8,no"
    done
  done
done >rows
benchmark='
while (($#)); do case $1 in --csv) csv=$2 ;; --without) without=$2 ;; esac; shift; done
[[ $csv ]] || exit 0
echo "| ${0##*/} table |"
echo processor,case,length,contender,median_s,low_s,high_s,least_bytes,in_cache >"$csv"
awk -F, -v without="$without" "\$4 !~ without" rows >>"$csv"'
mend_benchmarks() {
  for program in operations round_trip solves scatter blocks host_cost; do stand_in $program "$benchmark"; done
}

# run_report STATUS OPTION...: a new report ends with that status.
run_report() {
  local status=0
  rm -rf out
  ./report --output out "${@:2}" >printed || status=$?
  cat printed
  [[ $status == "$1" ]]
}
has() { for text in "${@:2}"; do grep -qF -- "$text" "$1" || { echo "$1 lacks $text"; exit 1; }; done; }
lacks() { if grep -F -- "$2" "$1"; then exit 1; fi; }
verdict_has() { tail -n 1 printed >verdict && has verdict "$@"; }

echo "==== All is well"
mend_benchmarks
stand_in gnomon_tests 'echo "$1: ${GNOMON_TEST_REDUCTIONS:-all} reductions, $GNOMON_TEST_SECONDS s"'
printf 'gpu.%s @/gnomon_tests %s\n' stress stress streams streams >tests.txt
GNOMON_TEST_REDUCTIONS=1 run_report 0 --seconds 300
verdict_has 'Verdict: Every check in the bundle passed. Of 13 targets: 13 met'
has out/report.md '| Verdict | Every check in the bundle passed.'
has printed '| cuBLAS and CUB, at 1e8 | 1.00 | 2 |' '| round_trip table |'
[[ $(echo out/*) == 'out/log.txt out/plot.svg out/report.md out/results.csv' ]]
has out/log.txt 'stress: all reductions, 100 s' 'streams: all reductions, 30 s'
[[ $(grep ^sanitized out/log.txt | uniq) == 'sanitized ./gnomon_tests every_kernel' ]]

echo "==== A trial"
run_report 0 --tiny
verdict_has Incomplete 'a trial with --tiny'
has out/log.txt 'stress: 200 reductions'

echo "==== Each part alone"
run_report 0 --only checks
verdict_has 'Every check in the bundle passed. The timings were not run.'
lacks out/log.txt benchmark:
run_report 0 --only timings
verdict_has 'Every size was timed.' 'The checks were not run.'
lacks out/log.txt gpu.
run_report 2 --only both

echo "==== Targets that are not judged, or missed"
run_report 0 --without 'cub|sundials'
verdict_has Incomplete '7 met' '6 not judged'
sed -i 's/,copy,99,99,99,/,copy,0.5,0.5,0.5,/' rows
run_report 0
verdict_has '11 met, 0 within noise, 2 missed'
mv targets targets.away
run_report 0
verdict_has Incomplete 'No target was judged'
has out/report.md 'benchmarks/targets can make it'
mv targets.away targets

echo "==== Skips"
stand_in solves 'echo "skipped: cvode at length 5: not enough memory on the card" >&2'
echo gpu.absent >tests.txt
run_report 0
verdict_has Incomplete
has out/report.md '| cvode at length 5 | skipped: not enough memory on the card |' '| gpu.absent | skipped'

echo "==== A peer that ends its benchmark"
mend_benchmarks
stand_in blocks '[[ $* == *"(cub|"* ]] || kill -KILL $$'"$benchmark"
run_report 1 --only timings
verdict_has FAILED
has out/report.md '| benchmark: The block solver, again without peers | passed |'

echo "==== Hangs"
stand_in blocks '[[ $* == *--hang-seconds* ]] && kill -ALRM $$'
run_report 1 --only timings
has printed '| benchmark: The block solver | **FAILED**: it hung |'
printf 'gpu.hangs sleep 600\ngpu.good true\n' >tests.txt
run_report 1 --only checks --seconds 30
verdict_has FAILED
has out/report.md '| gpu.hangs | **FAILED**: it hung for 3 s |' '| gpu.good | passed |'

echo "==== No time left"
run_report 1 --only checks --seconds 1
verdict_has Incomplete 'Cut short'

echo "==== Failures"
stand_in gnomon_tests 'printf "FAILED a.first\n  why\n"; for k in {1..99}; do echo "ok a.$k"; done; exit 1'
echo 'gpu.a @/gnomon_tests a' >tests.txt
run_report 1 --only checks
verdict_has FAILED
has printed '| a.first | **FAILED** |'
has out/report.md '| Verdict | **FAILED' '  why'
stand_in gnomon_tests 'echo FAILED a.first; exit 77'
run_report 1 --only checks
has out/report.md '| gpu.a | **FAILED**, and skipped |'
