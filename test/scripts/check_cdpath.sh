#!/usr/bin/env bash
# check_cdpath.sh ROOT: scripts that are given relative paths do the same whatever CDPATH is.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{start,decoy/project/{scripts,src,test/package}}
ln -s "$(realpath "$1")" "$scratch/start/project"
cd "$scratch/start"

status=0
# shellcheck disable=SC2016 # for the inner shell
for command in \
  'source project/scripts/environment.sh; echo "$root"' \
  'source project/test/package/common.sh; echo "$here"' \
  'project/test/docs/check_docs.sh project' \
  'project/test/layers/check_layers.sh project/src'; do
  diff <(CDPATH='' bash -c "$command" 2>&1) <(CDPATH=$scratch/decoy bash -c "$command" 2>&1) ||
    { echo "FAILED: CDPATH changes: $command"; status=1; }
done
exit "$status"
