#!/usr/bin/env bash
# A SUNDIALS of another release, index size or precision stops a program's build, both in the CMake
# package and in the installed header.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

copy_sundials other
config=other/$INCLUDEDIR/sundials/sundials_config.h
cp "$config" original.h

configure() {
  cmake -S "$here/outside" -B build -DCMAKE_PREFIX_PATH="$INSTALLED" \
    -DSUNDIALS_DIR="$scratch/other/$LIBDIR/cmake/sundials"
}
compile() {
  # shellcheck disable=SC2086 # a list of words
  "$CC" -fsyntax-only -I"$INSTALLED/$INCLUDEDIR" -I"other/$INCLUDEDIR" -isystem "$CUDA_INCLUDE" $MPI_CFLAGS \
    -x c - <<<"#include <$1>"
}
configure
compile nvector/nvector_cuda.h

# refused FACT EDIT: EDIT is a sed script that changes that fact.
refused() {
  local header
  sed -E "$2" original.h >"$config"
  fails_with 'Gnomon was built for SUNDIALS .* but this project has SUNDIALS .*/other/' configure
  for header in nvector/nvector_cuda.h sunmemory/sunmemory_cuda.h gnomon/blocks.h; do
    fails_with "Gnomon was built for SUNDIALS .* another $1" compile "$header"
  done
}
refused release 's/(VERSION_MINOR) .*/\1 99/; s/(SUNDIALS_VERSION "[0-9]+)\.[0-9]+/\1.99/'
refused "index size" 's/INT32_T/INT64_T/; t; s/INT64_T/INT32_T/'
refused precision 's/DOUBLE_PRECISION/SINGLE_PRECISION/; t; s/SINGLE_PRECISION/DOUBLE_PRECISION/'
