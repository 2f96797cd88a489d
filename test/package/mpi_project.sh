#!/usr/bin/env bash
# A C project uses the installed MPI vector.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

run_c_project "$here/outside_mpi" build -DCMAKE_PREFIX_PATH="$INSTALLED"
