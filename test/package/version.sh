#!/usr/bin/env bash
# The release is the same wherever it is stated, programs can compare it, and the private exports
# are not those of release 0.1, whose other libraries would call them wrongly.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

library=$(realpath "$INSTALLED/$LIBDIR/libsundials_nveccuda.so")
release=${library##*.so.}
IFS=. read -r major minor patch <<<"$release"

# shellcheck disable=SC2086 # a list of words
"$CC" -fsyntax-only -Werror=undef -I"$INSTALLED/$INCLUDEDIR" -isystem "$SUNDIALS_INCLUDE" \
  -isystem "$CUDA_INCLUDE" $MPI_CFLAGS -x c - <<PROGRAM
#include <nvector/nvector_cuda.h>
#define AT_LEAST GNOMON_VERSION_AT_LEAST
#if !AT_LEAST($major, $minor, $patch) || !AT_LEAST(0, 2, 0) || !AT_LEAST(0, 1, 1000)
#error "this release or an earlier one counts as later"
#endif
#if AT_LEAST($major, $minor, $patch + 1) || AT_LEAST($major, $minor + 1, 0) || AT_LEAST($major + 1, 0, 0)
#error "a later release counts as earlier"
#endif
PROGRAM

grep -x "Version: $release" "$INSTALLED/$LIBDIR/pkgconfig/gnomon.pc"
grep -F "set(PACKAGE_VERSION \"$release\")" "$INSTALLED/$LIBDIR/cmake/Gnomon/GnomonConfigVersion.cmake"

prefixes=$("$NM" --dynamic "$INSTALLED/$LIBDIR"/lib*.so | grep -oE 'gnomon_internal(_[0-9]+){3}' | sort -u)
[[ $prefixes == "gnomon_internal_${release//./_}" ]] || fail "the private exports start with $prefixes"
