#!/usr/bin/env bash
# Configuring says which SUNDIALS it took, and takes the named one or none.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

package=$LIBDIR/cmake/sundials
for name in first second old extended; do copy_sundials $name; done
mkdir empty
# Any search that strays from the named folder finds the first.
configure() {
  cmake -S "$SOURCE_DIR/cmake/locate_sundials" -B build -DCMAKE_PREFIX_PATH="$scratch/first" "$@"
}
forget() { configure -U SUNDIALS_DIR -U SUNDIALS_ROOT >/dev/null; }

# takes NAME CMAKE_OPTION...
takes() {
  configure "${@:2}" | tee log
  grep -qE "uses SUNDIALS [0-9.]+ with (32|64)-bit indices in (double|single) precision, from $scratch/$1/" log ||
    fail "$1 was not taken"
}

takes first
takes second -DSUNDIALS_ROOT="$scratch/second" # though the folder remembers the first
forget
takes second -DSUNDIALS_DIR="$scratch/second" # a prefix will do
forget
SUNDIALS_ROOT=$scratch/second takes second

for variable in SUNDIALS_DIR SUNDIALS_ROOT; do
  forget
  fails_with "There is no SUNDIALS in $scratch/empty" configure -D$variable="$scratch/empty"
  fails_with "There is no SUNDIALS in $scratch/empty" configure
done
forget

# The package of 7.0.0 turns down a request for any other major version.
cat >"second/$package/SUNDIALSConfigVersion.cmake" <<CMAKE
include("$SUNDIALS_DIR/SUNDIALSConfigVersion.cmake")
if(PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE FALSE)
endif()
CMAKE
takes second -DSUNDIALS_DIR="$scratch/second/$package"

echo 'set(PACKAGE_VERSION 6.3.0)' >"old/$package/SUNDIALSConfigVersion.cmake"
fails_with 'is release 6.3.0. Gnomon needs 6.4' configure -DSUNDIALS_DIR="$scratch/old/$package"

sed -Ei 's/(DOUBLE|SINGLE)_PRECISION/EXTENDED_PRECISION/' "extended/$INCLUDEDIR/sundials/sundials_config.h"
fails_with 'uses extended precision' configure -DSUNDIALS_DIR="$scratch/extended/$package"

# The installed package does not fall back on the SUNDIALS that it was built with either.
fails_with "There is no SUNDIALS in $scratch/empty" cmake -S "$here/outside" -B outside \
  -DCMAKE_PREFIX_PATH="$INSTALLED" -DSUNDIALS_ROOT="$scratch/empty"
