#!/usr/bin/env bash
# Plain compiler lines solve with a moved installation, shared and static.
# shellcheck source=test/package/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
need pkg-config

cp -a "$INSTALLED" moved
cp "$here/outside/main.c" .
export PKG_CONFIG_PATH=$scratch/moved/$LIBDIR/pkgconfig
# shellcheck disable=SC2086 # a list of words
cc() { command "$CC" "$@" $LDFLAGS; }

# shellcheck disable=SC2046 # lists of words
cc main.c -o solve -lsundials_cvode $(pkg-config --cflags --libs gnomon) \
  -Wl,-rpath,"$(pkg-config --variable=runpath gnomon)"
./solve
[[ $(ldd solve) == *"$scratch/moved/"* ]] || fail "the moved library was not loaded"

libs=$(pkg-config --static --libs gnomon | sed 's/-lsundials_nveccuda/-l:libsundials_nveccuda.a/')
# shellcheck disable=SC2046,SC2086 # lists of words
cc main.c -o solve -lsundials_cvode $(pkg-config --cflags gnomon) $libs \
  -Wl,-rpath,"$(pkg-config --variable=runpath gnomon)"
./solve
[[ $(ldd solve) != *nveccuda* ]] || fail "the shared library was linked"

# The same flags, where the SUNDIALS that they name has a CUDA vector.
make_mock_sundials mock
real=$(pkg-config --cflags --libs gnomon)
flags=$(pkg-config --define-variable=sundials_includedir="$scratch/mock/$INCLUDEDIR" \
  --define-variable=sundials_libdir="$scratch/mock/$LIBDIR" --cflags --libs gnomon)
[[ $flags == *mock* ]] || fail "SUNDIALS's folders cannot be redefined"
# shellcheck disable=SC2086 # lists of words
cc main.c -o solve -lsundials_cvode $flags $real \
  -Wl,-rpath,"$(pkg-config --variable=runpath gnomon)"
./solve
