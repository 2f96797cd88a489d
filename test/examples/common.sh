# shellcheck shell=bash
# What the checks of the examples share. They get their backend from $GNOMON_BACKEND.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

skip_or_fail() { # OUTPUT of a run that failed
  cat "$1"
  if grep -q 'no usable CUDA device' "$1"; then exit 77; fi
  exit 1
}

ran_on_backend() { # OUTPUT
  local processor=CPU
  if [[ $GNOMON_BACKEND == cuda ]]; then processor=GPU; fi
  grep -q "^Running on the $processor" "$1"
}

succeeds() { # COMMAND...; leaves what it printed in $scratch/output
  "$@" >"$scratch/output" 2>&1 || skip_or_fail "$scratch/output"
  cat "$scratch/output"
}

refuses() { # STATUS MESSAGE COMMAND...
  local status=0
  "${@:3}" >"$scratch/refusal" 2>&1 || status=$?
  # A sanitizer's report also ends in status 1.
  if [[ $status == "$1" ]] && grep -qF -- "$2" "$scratch/refusal" &&
    ! grep -q Sanitizer "$scratch/refusal"; then return; fi
  cat "$scratch/refusal"
  echo "${*:3} gave status $status; expected $1 and \"$2\""
  exit 1
}
