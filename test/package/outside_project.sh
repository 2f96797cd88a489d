#!/usr/bin/env bash
# A C project solves with the installed package.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

run_c_project "$here/outside" build -DCMAKE_PREFIX_PATH="$INSTALLED"
