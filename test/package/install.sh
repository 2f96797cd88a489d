#!/usr/bin/env bash
# Makes the installation that other tests use, afresh, so that no stale file can serve them.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

rm -rf "$INSTALLED"
install_to "$INSTALLED"

library=$INSTALLED/$LIBDIR/libsundials_nveccuda
[[ -f $library.a && $(readlink "$library.so") == libsundials_nveccuda.so.0 ]] ||
  fail "a library is missing, or the soname has changed"
