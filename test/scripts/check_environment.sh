#!/usr/bin/env bash
# check_environment.sh ROOT: what the scripts decide before they build. Every program that would
# change the system, or that describes it, is a stand-in.
set -euo pipefail
command -v script >/dev/null || { echo "skipped: there is no script to make a terminal"; exit 77; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch"/{bin,scripts}
cp "$1/scripts/environment.sh" "$scratch/scripts"
cd "$scratch"

stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"; }
stand_in id 'echo 1000'
stand_in sudo 'echo "sudo ran $*" >&2'
stand_in nvcc 'printf "compute_%s\n" 75 80 86 100 90'
for program in apt-get dpkg-query micromamba; do stand_in $program false; done
export PATH=$scratch/bin:$PATH CUDACXX=nvcc

run() { bash -c "set -euo pipefail; source scripts/environment.sh; $1" 2>&1 </dev/null || true; }
# at_terminal ANSWER COMMAND
at_terminal() {
  script --quiet --command "bash -c 'source scripts/environment.sh; $2'" /dev/null <<<"$1" || true
}
# expect OUTPUT PATTERN [ABSENT_PATTERN]
expect() {
  echo "$1"
  [[ $1 =~ $2 ]] || { echo "FAILED: that lacks $2"; exit 1; }
  [[ -z ${3:-} || ! $1 =~ $3 ]] || { echo "FAILED: that has $3"; exit 1; }
}

expect "$(at_terminal y 'apt_install thing')" 'y/N.*sudo ran .*install .*thing'
expect "$(at_terminal '' 'apt_install thing')" 'y/N.*Nothing was installed' 'sudo ran'
expect "$(run 'apt_install thing')" 'sudo ran .*install .*thing' 'y/N'

stand_in nvidia-smi 'echo "no driver"; exit 9'
expect "$(run local_architectures)" '^80$'
stand_in nvidia-smi 'printf "9.0\n8.6\n9.0\n"'
expect "$(run local_architectures)" '^86;90$'
stand_in nvidia-smi 'echo 12.0'
expect "$(run local_architectures)" '^100$'
stand_in nvidia-smi 'echo 6.1'
expect "$(run local_architectures)" 'cannot compile for a card of architecture 61'

# shellcheck disable=SC2016 # for the inner shell
need_thing='use() { conda_install thing-1 thing; found=1; }; has() { [[ ${found:-} ]]; }
  need Thing has thing-1 use thing; echo ready'
expect "$(run "$need_thing")" 'has no Thing' ready
mkdir -p .deps/thing-1
echo thing >.deps/thing-1/.complete
expect "$(run "$need_thing")" '^ready$'
