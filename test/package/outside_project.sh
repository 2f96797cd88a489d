#!/usr/bin/env bash
# outside_project.sh FOLDER: the C project in that folder works with the installed package.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

run_c_project "$here/$1" build -DCMAKE_PREFIX_PATH="$INSTALLED"
