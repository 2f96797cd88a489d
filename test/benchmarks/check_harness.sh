#!/usr/bin/env bash
# check_harness.sh PROGRAM MPI_PROGRAM: after a failure of any kind in faulty_suite.c, the suite's
# other tests still run. On MPI ranks, where they cannot, they are named.
set -euo pipefail
export GNOMON_TEST_SECONDS=3

# expect STATUS COMMAND...: its outcomes, without their details, are those on standard input.
expect() {
  local status=0 output
  output=$("${@:2}" </dev/null) || status=$?
  echo "$output"
  [[ $status == "$1" ]]
  diff - <(grep -E '^(ok|FAILED|not run:|skipped:|  the process|  it hung) ?' <<<"$output")
}

LC_ALL=C expect 1 "$1" faulty_suite <<'END'
ok faulty_suite.passes_first
FAILED faulty_suite.fails_a_check
FAILED faulty_suite.crashes
  the process was killed: Killed
ok faulty_suite.passes_in_between
FAILED faulty_suite.exits_as_if_all_were_well
  the process ended with status 0
FAILED faulty_suite.hangs
  it hung: GNOMON_TEST_SECONDS ran out
ok faulty_suite.passes_last_but_spoils_the_exit
FAILED faulty_suite.shut-down
  the process ended with status 23
END

expect 3 "$2" faulty_suite <<'END'
ok faulty_suite.passes_first
FAILED faulty_suite.fails_a_check
not run: faulty_suite.crashes
not run: faulty_suite.passes_in_between
not run: faulty_suite.exits_as_if_all_were_well
not run: faulty_suite.hangs
not run: faulty_suite.passes_last_but_spoils_the_exit
END

expect 0 "$1" faulty_suite passes_first <<<'ok faulty_suite.passes_first'
expect 3 "$1" absent <<<'FAILED absent.start-up'
GNOMON_BACKEND=cuda CUDA_VISIBLE_DEVICES="" expect 77 "$1" faulty_suite <<<'skipped: no CUDA device'
